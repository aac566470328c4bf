"""The quick test that comes before any search of a hole."""

from leanwright.commands.file_work import Task
from leanwright.lean.document import Document
from leanwright.lean.holes import Hole
from leanwright.sketch.steps import falsity

SHARE = 0.01
"""Of the hole's time."""
MOST_SECONDS = 0.3


def shown_false(document: Document, hole: Hole, task: Task, hole_time: float) -> bool:
    """If so, the task's result says why."""
    if task.is_tested:
        return False
    task.is_tested, clock = True, document.clock()
    found = falsity(document, hole, min(MOST_SECONDS, SHARE * hole_time))
    task.prover.seconds_spent += clock()
    if found:
        task.result.outcome = "false"
        task.result.witness, task.result.note = found
    return found is not None
