"""Defaults for flags, from `leanwright.toml` and then `LEANWRIGHT_*` variables."""

import os
import tomllib
from pathlib import Path

from leanwright.errors import BadInput

# A project file arrives with a clone, so it may tune a run but never widen trust or reach out.
PROJECT_FLAGS = frozenset(
    {"hole-time", "jobs", "commit", "checkpoint", "deep", "max-cycles", "max-stuck-cycles"}
    | {"max-total-runtime", "max-runtime"}
)
USER_FLAGS = (
    PROJECT_FLAGS
    | {"allow-native", "cluster", "model", "fast-model"}
    | {"model-tokens", "model-jobs", "model-timeout", "model-cache"}
)


def variable_for(flag: str) -> str:
    return "LEANWRIGHT_" + flag.removeprefix("--").upper().replace("-", "_")


def flag_defaults(root: Path) -> dict[str, str]:
    defaults = {f"--{name}": value for name, value in _project_settings(root).items()}
    for name in USER_FLAGS:
        if value := os.environ.get(variable_for(name)):
            defaults[f"--{name}"] = value
    return defaults


def _project_settings(root: Path) -> dict[str, str]:
    path = root / "leanwright.toml"
    if not path.is_file():
        return {}
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise BadInput(f"{path} is not valid TOML: {error}") from error
    if unknown := sorted(settings.keys() - PROJECT_FLAGS):
        allowed = ", ".join(sorted(PROJECT_FLAGS))
        raise BadInput(f"{path} cannot set {', '.join(unknown)}; it takes {allowed}")
    return {name: str(value).lower() for name, value in settings.items()}
