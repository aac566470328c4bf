"""The bracketed list of a tactic such as `simp [a, b] at h`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from leanwright.search.words import split_top_level

SIMPLIFIERS = ("simp", "simp_all", "simpa", "dsimp", "norm_num", "field_simp", "push_cast")
REWRITERS = ("rw", "rwa", "erw", "rewrite", "simp_rw")
SOLVERS = ("grind", "linarith", "nlinarith", "solve_by_elim")
_CALL = re.compile(
    rf"({'|'.join(SIMPLIFIERS + REWRITERS + SOLVERS)})(?![\w?!'])"
    r"((?:\s+(?:[+-]\w+|\(\w+ := [^()]*\)|only\b))*)\s*"
)


@dataclass(frozen=True)
class LemmaList:
    before: str
    tactic: str
    options: str
    lemmas: tuple[str, ...]
    after: str

    @classmethod
    def all_in(cls, text: str) -> list[Self]:
        found = []
        for call in _CALL.finditer(text):
            if call.start() and (
                text[call.start() - 1].isalnum() or text[call.start() - 1] in "._"
            ):
                continue
            rest, lemmas = text[call.end(2) :], []
            if text.startswith("[", call.end()):
                inside = split_top_level(text[call.end() :], "]")[0][1:]
                rest = text[call.end() + len(inside) + 2 :]
                lemmas = [" ".join(item.split()) for item in split_top_level(inside, ",")]
            found.append(
                cls(text[: call.start()], call[1], call[2], tuple(filter(None, lemmas)), rest)
            )
        return found

    @classmethod
    def leading(cls, text: str) -> Self | None:
        return next((found for found in cls.all_in(text)[:1] if not found.before), None)

    def render(self, lemmas: Iterable[str]) -> str:
        listed = ", ".join(lemmas if self.tactic in REWRITERS else dict.fromkeys(lemmas))
        brackets = f" [{listed}]" if listed else ""
        return f"{self.before}{self.tactic}{self.options}{brackets}{self.after}"
