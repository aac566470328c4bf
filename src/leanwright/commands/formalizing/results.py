"""What the commands that state claims report."""

from typing import Literal

from pydantic import BaseModel, Field

from leanwright.commands.summary import Summary
from leanwright.literature.claims import Claim
from leanwright.models import Usage
from leanwright.state.counters import StopReason

CAVEAT = "Lean checks the proof, not that the statement matches the prose. Compare them yourself."
Status = Literal["refused", "ill-formed", "false", "vacuous", "stated"]
Outcome = Literal["not-drafted", Status, "conditional", "proved"]
SUSPECT = ("false", "vacuous")


class Statement(BaseModel):
    status: Status
    """`refused` was never elaborated; `vacuous` has hypotheses that cannot all hold."""
    name: str = ""
    imports: list[str] = []
    code: str
    """Any definitions, then the theorem with `sorry` for its proof."""
    goal: str = ""
    problems: list[str] = []
    warnings: list[str] = []
    reading: str = ""
    """The model's own account of what it wrote."""
    caveats: list[str] = []
    theorem_offset: int = Field(default=0, exclude=True)

    @property
    def elaborates(self) -> bool:
        return self.status not in ("refused", "ill-formed")


class Assumption(BaseModel):
    name: str
    statement: str = Field(description="A closed Lean proposition.")
    justification: str


class ClaimResult(BaseModel):
    claim: Claim
    outcome: Outcome = "not-drafted"
    name: str = ""
    statement: Statement | None = None
    """If this run drafted it."""
    earlier: list[Statement] = []
    """Drafts of this claim that a redraft replaced."""
    salvaged: "ClaimResult | None" = None
    rests_on: list[str] = []
    axioms: list[str] = []
    """Those beyond the standard three."""
    diagnostics: list[str] = []
    note: str | None = None

    def take(self, statement: Statement) -> None:
        self.earlier += [self.statement] if self.statement else []
        self.statement, self.name, self.outcome = statement, statement.name, statement.status
        self.note = "; ".join(statement.problems) or None


class Formalized(BaseModel):
    claims: list[ClaimResult] = []
    claims_attempted: int = 0
    caveat: str = CAVEAT
    verdict: Literal["passed", "failed"] | None = None
    """For `--rigor`."""
    stop_reason: StopReason | None = None
    sorries_before: int = 0
    sorries_after: int = 0
    cycles: int = 0
    stuck_cycles: int = 0
    deep_runs: int = 0
    drafts: int = 0
    redrafts: int = 0
    seconds: float = 0
    code: str = ""
    """The whole Lean file."""
    diff: str = ""
    files_touched: list[str] = []
    commits: list[str] = []
    usage: Usage | None = None
    notes: list[str] = []
    next_step: str = ""
    exit_code: int = 1

    def count(self, summary: Summary) -> None:
        self.cycles += summary.cycles
        self.stuck_cycles += summary.stuck_cycles
        self.deep_runs += summary.deep_runs
        self.commits += summary.commits
        self.note(*summary.notes, *(failure.message for failure in summary.failures))

    def note(self, *notes: str) -> None:
        self.notes = list(dict.fromkeys([*self.notes, *notes]))
