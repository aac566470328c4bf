"""What `repair` is asked, and what it reports."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from leanwright.commands.each_file import FileFailure, exit_code
from leanwright.commands.options import ProvingOptions
from leanwright.contract.handoff import BlockerKind
from leanwright.models import Usage
from leanwright.repair.advice import Advisers


@dataclass(frozen=True)
class RepairOptions:
    proving: ProvingOptions = field(default_factory=ProvingOptions)
    """Its `hole_time` is what each broken declaration gets."""
    upgrade: bool = False
    advisers: Advisers | None = None
    """By default, the models of `proving`."""


class DeclarationResult(BaseModel):
    file: str
    line: int
    """In the file as the run leaves it."""
    declaration: str
    outcome: Literal["repaired", "conditional", "removed", "cleared", "updated", "stuck"] = "stuck"
    """`cleared` needed no patch of its own; `updated` had deprecated names and no error."""
    error: str | None = None
    """The first that it had."""
    in_proof: bool = False
    """Its errors were all inside proofs."""
    methods: list[str] = []
    diff: str = ""
    rests_on: list[str] = []
    """If conditional: the declarations that still have a hole or an error."""
    debt: str | None = None
    """The `backward.*` option that it now needs."""
    reason: str | None = None
    """Why it is stuck."""
    blocker_kind: BlockerKind | None = None
    seconds: float = 0


class RepairResult(BaseModel):
    declarations: list[DeclarationResult] = []
    failures: list[FileFailure] = []
    holes_left: int = 0
    """Repair fills no `sorry`, but one that stands is work that remains."""
    files_checked: int = 0
    files_touched: list[str] = []
    notes: list[str] = []
    usage: Usage | None = None
    """Of the models, if one was named."""
    diff: str = ""
    interrupted: bool = False

    @property
    def remaining(self) -> list[DeclarationResult]:
        return [result for result in self.declarations if result.outcome == "stuck"]

    @property
    def exit_code(self) -> int:
        return exit_code(self.failures, bool(self.remaining or self.holes_left or self.interrupted))


class RepairProgress:
    """Hears how a run is going, from any thread. This one says nothing."""

    def file_ended(self, file: str, results: list[DeclarationResult]) -> None: ...
