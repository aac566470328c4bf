"""Puts screened tactics in a hole, and hears what Lean says of them there."""

from dataclasses import dataclass

from leanwright.editing.draft import Draft, drafts_of
from leanwright.lean.document import Document
from leanwright.lean.driver_process import Stopped
from leanwright.lean.holes import Hole
from leanwright.lean.refusal import refusal
from leanwright.lean.syntax import UnparsableText
from leanwright.search.placement import layouts
from leanwright.search.proof import bullet
from leanwright.sketch.setback import Unusable
from leanwright.source.text import Edit


@dataclass(frozen=True)
class Placed:
    edit: Edit
    """To the document's text."""
    draft: Draft
    """The declaration with that edit."""

    @property
    def span(self) -> range:
        return range(self.edit.start, self.edit.start + len(self.edit.text))

    @property
    def holes(self) -> list[Hole]:
        return self.draft.holes_in(self.span.start, self.span.stop)

    @property
    def errors(self) -> list[str]:
        return [message.text for message in self.draft.messages if message.is_error]


def placed(
    document: Document, hole: Hole, tactics: str, allow_native: bool, timeout: float
) -> Placed:
    """In the first layout that gives no error, or else in the first. Raises `Unusable`."""
    tactics = _with_holes_for_what_is_left(document, hole, tactics, timeout)
    original = next(d for d in drafts_of(document) if d.command.index == hole.command)
    faulty: list[Placed] = []
    for edit in layouts(document.source, hole, tactics):
        if _reads_harmlessly(original, edit, allow_native):
            try:
                result = Placed(edit, original.edited([edit], timeout))
            except Stopped as stopped:
                raise Unusable(stopped.outcome, str(stopped)) from stopped
            if not result.errors:
                return result
            faulty.append(result)
    if not faulty:
        raise Unusable("error", "it does not parse in the hole's place")
    return faulty[0]


def _with_holes_for_what_is_left(
    document: Document, hole: Hole, tactics: str, timeout: float
) -> str:
    if len(hole.states) > 1:
        return tactics
    left = document.attempt(hole.states[0], tactics, timeout, explain=True)
    if left.status in ("timeout", "crashed"):
        raise Unusable(left.status, *left.messages)
    count = len(left.goals) if left.status == "open" else 0
    return "\n".join([tactics, *(["sorry"] if count == 1 else [bullet("sorry")] * count)])


def _reads_harmlessly(original: Draft, edit: Edit, allow_native: bool) -> bool:
    """Laying text out can change how it parses, so what Lean will run is screened too."""
    text, begin = original.source.text, original.source.offset(original.command.begin)
    whole = text[begin : edit.start] + edit.text + text[edit.stop : original.stop]
    try:
        tree = original.document.parse(whole, "commands", original.command)
    except UnparsableText:
        return False
    span = range(edit.start - begin, edit.start - begin + len(edit.text))
    return len(tree.children) == 1 and not refusal(tree.within(span), allow_native)
