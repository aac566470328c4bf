"""Our own caches and state, and settings that nothing reads."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from platformdirs import user_cache_path
from pydantic import BaseModel

from leanwright.invocation.suggest import did_you_mean
from leanwright.lean.toolchain import setup_prefix
from leanwright.source import mathlib_intent
from leanwright.state.settings import USER_FLAGS, variable_for

HOLDS = {
    "runs": "records of past runs, which `leanwright report` shows",
    "memory": "what deep mode and `solve` have learned",
    "stuck": "holes that a rerun would not search again",
    "cycles": "counters of an agent's runs",
    "replies": "a model's replies, which a rerun need not pay for",
    "repair-attempts.jsonl": "the log of the last repair",
    "drivers": "compiled drivers; one is compiled again when next needed",
}
READ_ELSEWHERE = ("LEAN4_GUARDRAILS_", mathlib_intent.VARIABLE)


class Leftover(BaseModel):
    path: str
    bytes: int
    holds: str
    deleted: bool = False

    @classmethod
    def at(cls, path: Path, holds: str) -> "Leftover":
        inside = () if path.is_symlink() else os.walk(path)
        files = [Path(folder, name) for folder, _, names in inside for name in names]
        return cls(
            path=str(path), bytes=sum(f.lstat().st_size for f in files or [path]), holds=holds
        )

    def delete(self) -> None:
        path = Path(self.path)
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
        self.deleted = True


def project_leftovers(root: Path) -> Iterator[Leftover]:
    for path in _entries(root, ".leanwright"):
        if path.name != ".gitignore":
            yield Leftover.at(path, HOLDS.get(path.name, "run state"))
    for path in _entries(root, ".scratch/lean4"):
        yield Leftover.at(path, "what --output=scratch wrote; it may be your only copy")


def cache_leftovers() -> Iterator[Leftover]:
    """Not the Lean in use, nor the locks, which a running command may hold."""
    yield from old_installs()
    for path in _entries(user_cache_path("leanwright"), "."):
        if path.name == "drivers":
            yield Leftover.at(path, HOLDS["drivers"])
        elif path.name.startswith("index-"):
            yield Leftover.at(path, "the index of theorems; it is built again when next needed")


def old_installs() -> Iterator[Leftover]:
    for path in _entries(user_cache_path("leanwright"), "."):
        if path.name.startswith("lean-") and path.name != setup_prefix().name:
            yield Leftover.at(path, "a Lean that another version of `leanwright setup` installed")


def stale_variables() -> Iterator[tuple[str, str]]:
    """Each with the name that may have been meant."""
    known = [variable_for(flag) for flag in USER_FLAGS]
    for name in sorted(os.environ):
        is_ours = name.startswith(("LEANWRIGHT_", "LEAN4_"))
        if is_ours and name not in known and not name.startswith(READ_ELSEWHERE):
            guess = did_you_mean(name, map(str.lower, known))
            yield name, re.sub(r"leanwright_\w+", lambda meant: meant[0].upper(), guess)


def _entries(root: Path, below: str) -> list[Path]:
    """None behind a link, which a cloned project could aim anywhere."""
    folder = root / below
    is_own = folder.is_dir() and folder.resolve() == root.resolve() / below
    return sorted(folder.iterdir()) if is_own else []
