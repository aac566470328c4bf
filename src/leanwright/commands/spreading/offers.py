"""What a node offers for a file. It is a stranger's text: parsed and screened before any use."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, replace

from leanwright.commands.repair_result import DeclarationResult
from leanwright.commands.screened_snippet import command_refusal
from leanwright.commands.spreading.order import Claims
from leanwright.commands.try_tactics import MAX_CHARACTERS
from leanwright.editing.draft import Draft
from leanwright.editing.tree import kind_of
from leanwright.lean.refusal import refusal
from leanwright.lean.syntax import Syntax
from leanwright.source.text import Edit

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")


class _Refused(Exception):
    """Says why a patch is not to be elaborated."""


@dataclass(frozen=True)
class Offer:
    edits: tuple[Edit, ...]
    lemmas: tuple[str, ...]


def lines_of(draft: Draft) -> tuple[int, int]:
    return draft.source.position(draft.start).line, draft.source.position(draft.stop).line


def replacement_diff(name: str, line: int, old: str, new: str) -> str:
    """Replaces a declaration's every line, so that it is known by its text wherever it moves."""
    was, now = old.split("\n"), new.split("\n")
    head = f"--- a/{name}\n+++ b/{name}\n@@ -{line},{len(was)} +{line},{len(now)} @@\n"
    return head + "".join([*(f"-{text}\n" for text in was), *(f"+{text}\n" for text in now)])


class Offers:
    def __init__(
        self, notes: list[str], diffs: Iterable[str] = (), claims: Claims | None = None
    ) -> None:
        self.claims, self._notes = claims or Claims(), notes
        self._repairs = {(claim.declaration, claim.error): claim for claim in self.claims.repairs}
        self._texts = defaultdict[str, deque[str]](deque)
        for lines in (diff.split("\n")[3:] for diff in diffs):
            old, new = ("\n".join(x[1:] for x in lines if x.startswith(sign)) for sign in "-+")
            self._texts[old].append(new)

    def repair_claim(self, draft: Draft) -> DeclarationResult | None:
        """Only if the node saw the error that the parent sees."""
        return self._repairs.get((draft.name, draft.problems[0].message.summary))

    def take(self, draft: Draft, allow_native: bool) -> Offer | None:
        if texts := self._texts.get(old := draft.source.lines(*lines_of(draft))):
            try:
                return _screened(draft, old, texts.popleft(), allow_native)
            except _Refused as reason:
                self.turn_down(draft.name, str(reason))
        return None

    def turn_down(self, declaration: str, reason: str) -> None:
        self._notes.append(f"a node's patch for {declaration} was turned down: {reason}")


def _screened(draft: Draft, old: str, new: str, allow_native: bool) -> Offer:
    """It may change proofs, and add private theorems above. `old` and `new` are whole lines."""
    column = draft.source.position(draft.start).column
    head, tail = old[:column], old[column + len(draft.text) :]
    if not (new.startswith(head) and new.endswith(tail)):
        raise _Refused("it changes text beside the declaration")
    text = new[column : len(new) - len(tail)]
    if len(text) > MAX_CHARACTERS or CONTROL.search(text):
        raise _Refused("it is too long, or has control characters")
    whole = _reworded(draft, text)
    if whole.tree is None or not whole.tree.root.children:
        raise _Refused("it does not parse")
    *lemmas, declaration = whole.tree.root.children
    above = text[: declaration.start - draft.start]
    reworded = _reworded(draft, text[len(above) :])
    if not draft.bodies or _frame(reworded) != _frame(draft) or (above and not lemmas):
        raise _Refused("it changes more than the proof")
    for body in reworded.bodies:
        if reason := refusal(body, allow_native):
            raise _Refused(reason)
    names = tuple(_lemma_name(lemma, allow_native) for lemma in lemmas)
    inserted = (Edit(draft.start, draft.start, above),) if above else ()
    return Offer((*inserted, *draft.edits_to(reworded.source)), names)


def _reworded(draft: Draft, text: str) -> Draft:
    """To be parsed only: its messages are still those of the old text."""
    source = draft.source.edited([Edit(draft.start, draft.stop, text)])
    return replace(draft, source=source, stop=draft.start + len(text))


def _frame(draft: Draft) -> tuple[str, str] | None:
    """All but the bodies. Of a proof that does not parse, the end is not known."""
    if not draft.bodies:
        return None
    return draft.header, draft.source.text[draft.bodies[-1].stop : draft.stop] if draft.tree else ""


def _lemma_name(lemma: Syntax, allow_native: bool) -> str:
    if reason := command_refusal(lemma, allow_native):
        raise _Refused(reason)
    is_theorem = kind_of(lemma) == "declaration" and kind_of(lemma.children[-1]) == "theorem"
    if not is_theorem or lemma.children[0].text != "private":
        raise _Refused("it adds something other than a private theorem")
    return next(lemma.outermost("Lean.Parser.Command.declId")).children[0].text
