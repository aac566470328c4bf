"""What `solve` reports."""

from typing import Literal

from pydantic import BaseModel

from leanwright.models import Usage
from leanwright.state.run_record import TreeLink

Outcome = Literal["model-verified", "unverified", "unsolved"]
MEANINGS: dict[Outcome, str] = {
    "model-verified": "a model, as verifier, accepted the proof; Lean has not checked it",
    "unverified": "there is a draft, but the verifier gave no verdict on it",
    "unsolved": "the verifier has accepted no proof",
}


class Solution(BaseModel):
    """Paths start at the folder that the run was made in, which holds `.leanwright/runs/`."""

    outcome: Outcome = "unsolved"
    problem: str
    problem_id: str
    blueprint: str | None = None
    """The accepted blueprint, or else the latest draft."""
    memory: str
    """The folder that holds `meta.json` and the channels."""
    stop_reason: Literal["completion", "max-iterations", "fault", "user-stop"] | None = None
    iterations: int = 0
    seconds: float = 0
    findings: list[str] = []
    """What the verifier held against the latest draft."""
    stuck_points: list[str] = []
    faults: list[str] = []
    """Each cost one attempt."""
    notes: list[str] = []
    next_step: str = ""
    usage: Usage | None = None
    tree: TreeLink | None = None

    @property
    def exit_code(self) -> int:
        return 0 if self.outcome == "model-verified" else 4 if self.stop_reason == "fault" else 1
