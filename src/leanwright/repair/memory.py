"""The fixes that have worked in this run. A bump breaks many proofs in the same way."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from leanwright.editing.draft import Problem
from leanwright.source.text import Edit


def _kind(problem: Problem) -> str:
    return re.sub(r"\d+", "", problem.message.summary)


def _written(edits: Sequence[Edit]) -> str:
    return " ".join(word for edit in edits for word in edit.text.split())


@dataclass
class Memory:
    _fixes: set[tuple[str, str, str]] = field(default_factory=set)
    _closers: dict[str, None] = field(default_factory=dict)

    def learn(self, problem: Problem, rule: str, edits: Sequence[Edit]) -> None:
        self._fixes.add((_kind(problem), rule, _written(edits)))

    def favours(self, problem: Problem, rule: str) -> bool:
        return any(fix[:2] == (_kind(problem), rule) for fix in self._fixes.copy())

    def knows(self, problem: Problem, rule: str, edits: Sequence[Edit]) -> bool:
        return (_kind(problem), rule, _written(edits)) in self._fixes

    def learn_closer(self, tactics: str) -> None:
        self._closers[tactics] = None

    @property
    def closers(self) -> list[str]:
        """What the search found at other holes, the latest first."""
        return list(self._closers)[::-1][:8]
