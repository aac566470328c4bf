"""What a proving run reports."""

from typing import Literal

from pydantic import BaseModel

from leanwright.commands.each_file import FileFailure, exit_code
from leanwright.commands.repair_result import DeclarationResult
from leanwright.commands.reviewing.blockers import Blocker, StuckReview
from leanwright.commands.reviewing.exchange import Suggestion
from leanwright.contract.handoff import NextAction
from leanwright.models import Usage
from leanwright.state.counters import StopReason
from leanwright.state.run_record import TreeLink

Outcome = Literal["proved", "conditional", "open", "data", "false"]


class HoleResult(BaseModel):
    file: str
    line: int
    """In the file as the run leaves it."""
    column: int
    declaration: str
    goal: str
    outcome: Outcome = "open"
    proof: str | None = None
    diff: str = ""
    rests_on: list[str] = []
    """For a conditional proof: the declarations that still have a hole or an error."""
    native: bool = False
    axioms: list[str] = []
    """Those beyond the standard three, all of which the original file or its imports had."""
    lemmas: list[str] = []
    """Those that deep mode wrote for it."""
    model: str | None = None
    """The one that proposed the proof, if any did."""
    tree: TreeLink | None = None
    """Where its plans are in `.leanwright/memory/`."""
    witness: dict[str, str] | None = None
    """For a false goal: values at which Lean's kernel has checked that it fails."""
    note: str | None = None
    tried: dict[str, int] = {}
    seconds: float = 0

    @property
    def is_filled(self) -> bool:
        return self.outcome in ("proved", "conditional")


class Plan(BaseModel):
    cycle: int
    steps: list[str]
    is_forced: bool
    """By a stuck review. Its steps are for a person or an agent."""


class CycleReview(BaseModel):
    cycle: int
    files: list[str]
    suggestions: list[Suggestion] = []
    stuck: StuckReview | None = None
    error: str | None = None
    """An outside reviewer's."""


class Summary(BaseModel):
    stop_reason: StopReason | None = None
    sorries_before: int = 0
    sorries_after: int = 0
    cycles: int = 0
    stuck_cycles: int = 0
    deep_runs: int = 0
    seconds: float = 0
    holes: list[HoleResult] = []
    repairs: list[DeclarationResult] = []
    errors: list[str] = []
    failures: list[FileFailure] = []
    files_touched: list[str] = []
    scratch_files_created: list[str] = []
    commits: list[str] = []
    usage: Usage | None = None
    """Of the models, if one was named."""
    notes: list[str] = []
    diff: str = ""
    plans: list[Plan] = []
    reviews: list[CycleReview] = []
    stuck: list[Blocker] = []
    """The targets on which nothing is left to try, the worst first."""
    counterexamples: list[str] = []
    salvaged: list[str] = []
    next_action: NextAction | None = None
    """What the worst blocker calls for. `None` if no work remains."""
    next_step: str = ""

    @property
    def work_remains(self) -> bool:
        unproved = any(hole.outcome != "proved" for hole in self.holes)
        return unproved or bool(self.errors or self.failures) or self.stop_reason == "user-stop"

    @property
    def exit_code(self) -> int:
        return exit_code(self.failures, self.work_remains)


class Progress:
    """Hears how a run is going, from any thread. This one says nothing."""

    def cycle_began(self, number: int, files: int) -> None: ...

    def planned(self, plan: Plan) -> None: ...

    def reviewed(self, review: CycleReview) -> None: ...

    def working_on(self, hole: HoleResult) -> None: ...

    def hole_filled(self, hole: HoleResult) -> None: ...

    def file_ended(self, file: str) -> None: ...
