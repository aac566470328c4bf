"""The last resort for proofs about a `do` block: its definition keeps the old elaborator, and with
it the loop states and join points that those proofs name. It is debt, and listed as such."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from leanwright.editing.draft import Draft
from leanwright.lean.driver_process import Stopped
from leanwright.repair.upgrade.backward import option_above
from leanwright.search.words import last_component
from leanwright.source.text import Edit

OPTION = "backward.do.legacy true"
SECONDS = 300.0


@dataclass(frozen=True)
class OldLoops:
    definition: Draft
    edit: Edit
    affected: list[Draft]
    """The failing declarations that mention it. A patch made for its new form is of no use."""


def old_loops(
    definition: Draft, failing: Sequence[Draft], stuck: Container[int]
) -> OldLoops | None:
    """If that leaves fewer stuck. `stuck` holds the starts of those that found no patch."""
    name = last_component(definition.name)
    affected = [d for d in failing if d.start >= definition.start and name in d.words]
    stuck_before = sum(draft.start in stuck for draft in affected)
    if not stuck_before or not _is_do_definition(definition):
        return None
    edit = option_above(definition, OPTION)
    source = definition.source.edited([edit])
    begin = source.offset(definition.command.begin)
    text = source.text[begin : affected[-1].stop + len(edit.text)]
    try:
        commands = definition.document.elaborate(definition.command, text, SECONDS)
    except Stopped:
        return None
    errors = [(source.offset(e.start) - len(edit.text), e) for c in commands for e in c.errors]

    def stays_stuck(draft: Draft) -> bool:
        now = [error.summary for at, error in errors if draft.start <= at <= draft.stop]
        before = [message.summary for message in draft.messages if message.is_error]
        return bool(now) and (draft.start in stuck or now != before)

    is_better = sum(map(stays_stuck, affected)) < stuck_before
    return OldLoops(definition, edit, affected) if is_better else None


def _is_do_definition(draft: Draft) -> bool:
    if draft.tree is None or OPTION in draft.text or any(map(draft.is_theorem, draft.bodies)):
        return False
    return any(draft.tree.find("do", within=body) for body in draft.bodies)
