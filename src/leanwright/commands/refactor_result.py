"""What `refactor` is asked, whom it asks, and what it reports."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from leanwright.commands.each_file import FileFailure, exit_code
from leanwright.commands.golf_result import Skip
from leanwright.errors import BadInput
from leanwright.golf.items import Kind
from leanwright.models import Models, Usage

Answer = Literal["yes", "skip", "stop"]


@dataclass(frozen=True)
class RefactorOptions:
    scope: Literal["file", "changed"] | None = None
    """By default `file` with a target, and `changed` without one."""
    search: Literal["quick", "full"] = "quick"
    extract_helpers: bool = True
    dry_run: bool = False
    models: Models | None = None


class PlannedChange(BaseModel):
    id: str
    """`File.lean:LINE:COLUMN` of the first text that it replaces."""
    file: str
    kind: Kind
    declarations: list[str]
    description: str
    helpers: list[str]
    line_difference: int
    diff: str
    outcome: Literal["planned", "applied", "skipped", "undone"] = "planned"
    reason: str | None = None
    """Why it was undone."""


class RefactorResult(BaseModel):
    plan: list[PlannedChange] = []
    refused: list[Skip] = []
    """The files that have an error or a sorry. With any, nothing is planned."""
    failures: list[FileFailure] = []
    files_touched: list[str] = []
    notes: list[str] = []
    usage: Usage | None = None

    @property
    def applied(self) -> list[PlannedChange]:
        return [change for change in self.plan if change.outcome == "applied"]

    @property
    def exit_code(self) -> int:
        is_undone = any(change.outcome == "undone" for change in self.plan)
        return exit_code(self.failures, bool(self.refused) or is_undone)


class Consent:
    """Whoever decides what is done. This one agrees to everything."""

    def to_plan(self, plan: list[PlannedChange], is_large: bool) -> bool:
        return True

    def to_change(self, change: PlannedChange) -> Answer:
        return "yes"


class Chosen(Consent):
    """Agrees to the changes of an earlier plan that these ids name."""

    def __init__(self, ids: Collection[str]) -> None:
        self._ids = ids

    def to_plan(self, plan: list[PlannedChange], is_large: bool) -> bool:
        if unknown := set(self._ids) - {change.id for change in plan}:
            raise BadInput(f"the plan has no change {min(unknown)} now; ask for the plan again")
        return True

    def to_change(self, change: PlannedChange) -> Answer:
        return "yes" if change.id in self._ids else "skip"
