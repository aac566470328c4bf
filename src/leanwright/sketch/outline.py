"""A proof in the making: text in a hole, and lemmas above its declaration. Both may have holes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from leanwright.editing.above import LEMMA_KEYWORD, place_above
from leanwright.editing.edits import without_by
from leanwright.lean.document import Document
from leanwright.lean.holes import Hole
from leanwright.source.text import Edit, Source


@dataclass(frozen=True)
class Sketch:
    base: Source
    """The file as far as the end of the hole's declaration. The edits are to this."""
    lemmas: Edit
    proof: Edit

    @classmethod
    def at(cls, document: Document, hole: Hole) -> Self:
        """The sketch that changes nothing, whose one hole is this one."""
        source, command = document.source, document.commands[hole.command]
        above, start, stop = (
            place_above(source, command),
            *map(source.offset, (hole.start, hole.stop)),
        )
        base = Source(source.path, source.text[: source.offset(command.stop)])
        return cls(base, Edit(above, above, ""), Edit(start, stop, source.text[start:stop]))

    @property
    def edits(self) -> tuple[Edit, ...]:
        return (self.lemmas, self.proof) if self.lemmas.text else (self.proof,)

    @cached_property
    def source(self) -> Source:
        return self.base.edited(self.edits)

    @property
    def lemma_span(self) -> range:
        return range(self.lemmas.start, self.lemmas.start + len(self.lemmas.text))

    @property
    def tactics(self) -> str:
        start = self.proof.start + len(self.lemmas.text)
        return without_by(" " * self.source.position(start).column + self.proof.text)

    @property
    def lemma_names(self) -> list[str]:
        return re.findall(rf"^{LEMMA_KEYWORD} ([^\s({{:]*[^\s({{:.])", self.lemmas.text, re.M)

    def owns(self, offset: int) -> bool:
        into_proof = offset - self.proof.start - len(self.lemmas.text)
        return offset in self.lemma_span or 0 <= into_proof < len(self.proof.text)

    def edited(self, edits: Sequence[Edit]) -> Self:
        """By edits to `source`. One may take in the blanks before the proof."""
        text, above = self.source.edited(edits).text, self.lemma_span
        among_lemmas = [edit for edit in edits if edit.start <= above.stop]
        size = len(above) + sum(len(e.text) - (e.stop - e.start) for e in among_lemmas)
        starts = (edit.start - len(above) for edit in edits if edit not in among_lemmas)
        start, tail = min([self.proof.start, *starts]), len(self.base.text) - self.proof.stop
        return replace(
            self,
            lemmas=replace(self.lemmas, text=text[above.start : above.start + size]),
            proof=Edit(start, self.proof.stop, text[start + size : len(text) - tail]),
        )
