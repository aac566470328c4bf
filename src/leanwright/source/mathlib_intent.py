"""Whether a project's work is meant for Mathlib, whose file conventions then apply."""

import os
import re
from pathlib import Path
from typing import Literal, NamedTuple

from leanwright.errors import EnvironmentFailure
from leanwright.source.git import Repository
from leanwright.source.scan import LAKEFILES

VARIABLE = "LEAN4_MATHLIB_INTENT"
UPSTREAM = re.compile(
    r"(^|[/@])github\.com(:\d+)?[:/]leanprover-community/mathlib4(\.git)?/?$", re.I
)


class MathlibIntent(NamedTuple):
    answer: Literal["yes", "no", "unknown"]
    reason: str
    """What decided it, for Resolved Inputs."""


def mathlib_intent(root: Path) -> MathlibIntent:
    """`root` is the project's."""
    if stated := os.environ.get(VARIABLE):
        return MathlibIntent(
            "yes" if stated == "yes" else "no" if stated == "no" else "unknown",
            f"{VARIABLE} is {stated}",
        )
    repository = Repository.holding(root / "lakefile")
    try:
        remotes = repository.remote_urls() if repository else []
    except EnvironmentFailure as failure:
        return MathlibIntent("unknown", str(failure))
    if any(UPSTREAM.search(url) for url in remotes):
        return MathlibIntent("yes", "a git remote is Mathlib's repository")
    if is_mathlib(root):
        return MathlibIntent("unknown", "this is a copy of Mathlib, but no git remote is Mathlib's")
    if any((root / name).is_file() for name in (*LAKEFILES, "lean-toolchain")):
        return MathlibIntent("no", "this project is not Mathlib, and no git remote is Mathlib's")
    return MathlibIntent("unknown", "this folder is no Lean project")


def is_mathlib(root: Path) -> bool:
    return (root / "Mathlib.lean").is_file() and (root / "Mathlib").is_dir()
