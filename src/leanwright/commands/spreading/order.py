"""What passes between a parent and a node, besides the `run-contract` records that carry it."""

import re
from importlib.metadata import version
from typing import Literal

from pydantic import BaseModel

from leanwright.commands.options import DeepOptions
from leanwright.commands.repair_result import DeclarationResult
from leanwright.commands.summary import HoleResult
from leanwright.lean.project import Project
from leanwright.state.counters import Limits

PATCH, CLAIMS = "unified-diff", "leanwright-claims/v1"
"""The kinds of artifact: a patch for each declaration that changed, and one account."""


class Order(BaseModel):
    """All of the parent's settings that a node is told. No model is among them."""

    command: Literal["autoprove", "repair"]
    root: str
    """The real path of the parent's project."""
    hole_time: float
    allow_native: bool
    upgrade: bool
    deep: DeepOptions
    limits: Limits


class Claims(BaseModel):
    """A node's own word. It can spare the parent a search, but never a check."""

    holes: list[HoleResult] = []
    repairs: list[DeclarationResult] = []


def capabilities(project: Project) -> tuple[str, ...]:
    """What parent and node must have alike. Their platforms may differ."""
    lean = re.sub(r", \w+-\w+-[\w.-]+", "", project.toolchain.description)
    return f"leanwright {version('leanwright')}", lean
