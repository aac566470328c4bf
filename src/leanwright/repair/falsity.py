"""Asks whether a statement is true at all, before more time goes into its proof."""

from leanwright.editing.draft import Draft
from leanwright.lean.driver_process import NeedsDriver, RequestFailed, Stopped
from leanwright.refute.quick import quick_refutation
from leanwright.source.text import Edit

STATEMENT_SECONDS = 5.0


def counterexample(draft: Draft, seconds: float) -> str | None:
    """Where the statement fails, if the kernel accepts a refutation of it."""
    if len(draft.bodies) != 1 or not draft.is_theorem(body := draft.bodies[0]):
        return None
    try:
        holes = draft.edited([Edit(body.start, draft.stop, ":= sorry")], STATEMENT_SECONDS).holes
        found = len(holes) == 1 and quick_refutation(draft.document, holes[0].states[0], seconds)
    except (Stopped, RequestFailed, NeedsDriver):
        return None
    if not found:
        return None
    return f"it fails at {found.witness}" if found.witness else f"`{found.tactics}` refutes it"
