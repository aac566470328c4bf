"""Any Lake command fetches, moves or deletes a dependency that does not match the manifest."""

import json
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from leanwright.errors import EnvironmentFailure
from leanwright.lean.process import run


def require_dependencies(root: Path, lakefile: str, env: Mapping[str, str]) -> None:
    """Passes only if Lake will leave them alone, since only the user may ask for more."""
    manifest = root / "lake-manifest.json"
    if not manifest.is_file():
        required = len(re.findall(r"^\s*(?:\[\[require\]\]|require\s)", lakefile, re.M))
        if required > len(re.findall(r'^\s*path\s*=|\sfrom\s+"', lakefile, re.M)):
            raise EnvironmentFailure(
                "the project's dependencies are not downloaded; run `lake build` once"
            )
        return
    try:
        revisions = _revisions(root, json.loads(manifest.read_bytes()))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise EnvironmentFailure(f"{manifest} is malformed; run `lake update`") from error
    if missing := [folder.name for folder in revisions if not folder.is_dir()]:
        raise EnvironmentFailure(
            f"the project's dependencies are not downloaded ({', '.join(missing)}); "
            "run `lake build` once"
        )
    if moved := [
        folder.name for folder, wanted in revisions.items() if _head(folder, env) != wanted
    ]:
        raise EnvironmentFailure(
            f"git does not show the project's dependencies at the commits in {manifest.name} "
            f"({', '.join(moved)}); run `lake build` once, which replaces them"
        )


def _head(folder: Path, env: Mapping[str, str]) -> str:
    """As git will tell Lake. It refuses another user's repository, so only ours can be read."""
    head = folder / ".git/HEAD"
    is_ours = head.is_file() and {folder.stat().st_uid, head.parent.stat().st_uid} == {os.geteuid()}
    if is_ours and shutil.which("git") and not (text := head.read_text()).startswith("ref:"):
        return text.strip()
    return run(["git", "rev-parse", "--verify", "HEAD"], folder, env).stdout.strip()


def _revisions(root: Path, manifest: dict[str, Any]) -> dict[Path, str]:
    """The folder of each dependency that comes from git, and the commit that it should be at."""
    entries = manifest["packages"]
    overrides = root / ".lake/package-overrides.json"
    if overrides.is_file():
        entries = entries + json.loads(overrides.read_bytes()).get("packages", [])
    latest = {re.sub("[«»]", "", entry["name"]): entry for entry in entries}
    folder = root / (manifest.get("packagesDir") or ".lake/packages")
    return {folder / name: entry["rev"] for name, entry in latest.items() if entry["type"] == "git"}
