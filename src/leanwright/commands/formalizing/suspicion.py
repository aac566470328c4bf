"""Two signs that a statement is not the one meant: it is false, or its hypotheses cannot hold."""

from contextlib import suppress
from typing import Literal, NamedTuple

from leanwright.lean.document import Document
from leanwright.lean.driver_process import RequestFailed, Stopped
from leanwright.lean.holes import State
from leanwright.lean.statements import negation, printed
from leanwright.refute.quick import quick_refutation

TESTING_SECONDS = 1.0
TACTIC_SECONDS = 2.0
# One that the file does not import fails to parse, at no cost.
CONTRADICTORS = ("contradiction", "omega", "simp_all", "grind", "linarith", "nlinarith")


class Suspicion(NamedTuple):
    status: Literal["false", "vacuous"]
    reason: str


def suspicion(document: Document, state: State) -> Suspicion | None:
    """Only what the kernel has checked. None is no evidence that the statement is right."""
    if found := quick_refutation(document, state, TESTING_SECONDS):
        has_values = found.witness and found.witness.bindings
        return Suspicion("false", "it is false" + (f" at {found.witness}" if has_values else ""))
    with suppress(RequestFailed, Stopped):
        if tactic := _closer(document, negation(document, state), ("decide", "omega", "simp")):
            return Suspicion("false", f"it is false, as `{tactic}` shows")
        for goal in document.attempt(state, "intros", TACTIC_SECONDS, keep=True).subgoals:
            if printed(document, goal.state)["text"] == "False":
                return None  # the contradiction is what it claims
        if tactic := _closer(document, state, CONTRADICTORS, "intros\nexfalso\n"):
            return Suspicion("vacuous", f"its hypotheses cannot all hold, as `{tactic}` shows")
    return None


def _closer(document: Document, state: State, tactics: tuple[str, ...], first: str = "") -> str:
    for tactic in tactics:
        attempt = document.attempt(state, first + tactic, TACTIC_SECONDS, kernel=True, audit=True)
        if attempt.status == "closed" and not (attempt.unfinished or attempt.recursive):
            return tactic
    return ""
