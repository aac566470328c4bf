"""The quick test that comes before any search of a hole."""

from leanwright.commands.file_work import Task
from leanwright.lean.document import Document
from leanwright.lean.holes import Hole
from leanwright.refute.quick import quick_refutation

SHARE = 0.01
"""Of the hole's time."""
MOST_SECONDS = 0.3


def shown_false(document: Document, hole: Hole, task: Task, hole_time: float) -> bool:
    """If so, the task's result says why."""
    if task.is_tested:
        return False
    task.is_tested, clock = True, document.clock()
    seconds = min(MOST_SECONDS, SHARE * hole_time) / len(hole.states)
    found = next(filter(None, (quick_refutation(document, s, seconds) for s in hole.states)), None)
    task.prover.seconds_spent += clock()
    if found:
        result = task.result
        result.outcome = "false"
        result.witness = dict(found.witness.bindings) if found.witness else {}
        result.note = "this goal is false" + (f" at {found.witness}" if result.witness else "")
    return found is not None
