"""Finds the Lean that a project pins."""

import os
import re
import shutil
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from platformdirs import user_cache_path

from leanwright.errors import EnvironmentFailure, LeanMissing
from leanwright.lean.elan import installed_name
from leanwright.lean.process import lean_environment, run
from leanwright.lean.toolchain_cache import identity

SETUP_VERSION = "4.33.0"
VERSION = re.compile(r"(?:^|:|version )v?(\d+\.\d+\.\d+(?:-rc\d+)?)(?=$|,)")


def setup_prefix() -> Path:
    """Where `leanwright setup` installs Lean."""
    return user_cache_path("leanwright") / f"lean-{SETUP_VERSION}"


def setup_marker() -> Path:
    """Exists once the installation is whole."""
    return setup_prefix() / ".installed"


@dataclass(frozen=True)
class Toolchain:
    prefix: Path
    description: str

    @property
    def version(self) -> tuple[int, int]:
        """Major and minor. A build that names none is taken for a new one."""
        found = re.search(r"version (\d+)\.(\d+)", self.description)
        return (int(found[1]), int(found[2])) if found else (4, sys.maxsize)

    @property
    def name(self) -> str:
        found = re.search(r"version ([^\s,)]+)", self.description)
        return f"Lean {found[1]}" if found else self.description

    def program(self, name: str) -> Path:
        return self.prefix / "bin" / name

    @staticmethod
    def ships(module: str) -> bool:
        return module.partition(".")[0] in ("Init", "Std", "Lean", "Lake")

    def environment(self) -> dict[str, str]:
        env = lean_environment()
        return {**env, "PATH": os.pathsep.join([str(self.prefix / "bin"), env.get("PATH", "")])}


def find_toolchain(root: Path, pin: str | None = None) -> Toolchain:
    """The Lean on PATH, or else the one from `setup`, whichever is the pinned one."""
    pin = pin or _pin(root)
    on_path = shutil.which("lean")
    programs = [Path(on_path)] if on_path else []
    if setup_marker().exists():
        programs.append(setup_prefix() / "bin" / "lean")
    wanted = _version(pin)
    if not programs and (not pin or wanted == SETUP_VERSION):
        raise LeanMissing(
            "no Lean found on PATH; install one with `leanwright setup`, or with elan"
        )
    seen = []
    for program in programs:
        elan = program.with_name("elan")
        choice = []
        if pin and elan.exists():
            if not (name := installed_name(pin, _output(root, elan, "toolchain", "list"))):
                continue
            choice = [f"+{name}"]
        prefix, description = identity(program, choice, partial(_output, root, program, *choice))
        if not pin or choice or (wanted and _version(description) == wanted):
            return Toolchain(prefix, description)
        seen.append(_version(description) or description)
    cure = "leanwright setup" if wanted == SETUP_VERSION else f"elan toolchain install {pin}"
    found = (
        f"the Lean here is {' and '.join(dict.fromkeys(seen))}" if seen else "it is not installed"
    )
    raise EnvironmentFailure(f"lean-toolchain pins {pin}, but {found}; run `{cure}`")


def _pin(root: Path) -> str:
    for folder in (root, *root.parents):
        if (file := folder / "lean-toolchain").is_file():
            return file.read_text(encoding="utf-8-sig", errors="replace").strip()
    return ""


def _version(text: str) -> str | None:
    match = VERSION.search(text)
    return match.group(1) if match else None


def _output(root: Path, program: Path, *words: str) -> str:
    finished = run([program, *words], root, lean_environment())
    if finished.code:
        raise EnvironmentFailure(
            f"`{program} {' '.join(words)}` failed: {finished.stderr.strip()}; reinstall Lean"
        )
    return finished.stdout.strip()
