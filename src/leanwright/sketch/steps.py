"""The holes of a sketch: what stands in the way of one, whether it is false, and its proof."""

from pydantic import BaseModel

from leanwright.lean.document import Document
from leanwright.lean.driver_process import NeedsDriver
from leanwright.lean.holes import Hole
from leanwright.refute.quick import quick_refutation


class Step(BaseModel):
    goal: str
    proof: str | None = None
    """What search found, if anything."""
    witness: dict[str, str] | None = None
    """Set if the goal is false."""
    note: str | None = None

    @property
    def is_false(self) -> bool:
        return self.witness is not None

    @property
    def complaint(self) -> str:
        return f"{self.note}:\n{self.goal}"


def goal_text(document: Document, hole: Hole) -> str:
    return "\n\n".join(dict.fromkeys(document.show(state) for state in hole.states))


def obstacle(document: Document, hole: Hole) -> str | None:
    """Why we may not fill this hole, if we may not."""
    if not hole.is_proof:
        return "this hole is data, not a proof, so it is yours to write"
    if errors := document.commands[hole.command].errors:
        return f"its declaration has an error at line {errors[0].start.line}"
    if hole.form == "macro":
        return "a macro writes this sorry; put a plain `sorry` in its place"
    return None


def falsity(document: Document, hole: Hole, seconds: float) -> tuple[dict[str, str], str] | None:
    """The values at which the kernel has checked that the goal fails, and a note that says so."""
    share = seconds / len(hole.states)
    refutations = (quick_refutation(document, state, share) for state in hole.states)
    try:
        found = next(filter(None, refutations), None)
    except NeedsDriver:
        return None  # the test only saves time
    if found is None:
        return None
    witness = dict(found.witness.bindings) if found.witness else {}
    return witness, "this goal is false" + (f" at {found.witness}" if witness else "")
