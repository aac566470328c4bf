"""One entry of a refactoring plan."""

from dataclasses import dataclass
from typing import Literal

from leanwright.golf.style import line_count
from leanwright.golf.tails import LastSteps, Tails
from leanwright.golf.theorem import Theorem, steps_of, tree_of
from leanwright.source.text import Edit

Kind = Literal["library", "repeated", "long", "model"]
LEAST_LINES, LEAST_TOKENS = 3, 12
"""A smaller argument is easier to read in place than to look up."""


@dataclass(frozen=True)
class Item:
    """Its edits, to the open file, stand or fall together. Lean has accepted them in place."""

    kind: Kind
    theorems: tuple[Theorem, ...]
    description: str
    edits: tuple[Edit, ...]
    helpers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Argument(LastSteps):
    """The last steps of a block, known by their syntax alone."""

    theorem: Theorem
    is_block: bool
    """They are all of it."""

    @property
    def words(self) -> list[str]:
        return [token.text for token in self.tokens]


class Plan:
    """Keeps items from overlapping, and finds each theorem's goals only once."""

    def __init__(self, theorems: list[Theorem]) -> None:
        self.theorems = theorems
        self.items: list[Item] = []
        self.arguments = [found for theorem in theorems for found in _arguments(theorem)]
        self._tails: dict[Theorem, Tails] = {}

    def tails(self, theorem: Theorem) -> Tails:
        if theorem not in self._tails:
            self._tails[theorem] = Tails(theorem, theorem.draft)
        return self._tails[theorem]

    def is_free(self, start: int, stop: int) -> bool:
        edits = (edit for item in self.items for edit in item.edits)
        return not any(start < edit.stop and edit.start < stop for edit in edits)

    def is_new_name(self, name: str, theorem: Theorem) -> bool:
        taken = {helper for item in self.items for helper in item.helpers}
        return name not in taken and f" {name} " not in theorem.draft.source.text


def _arguments(theorem: Theorem) -> list[Argument]:
    tree, found = tree_of(theorem.draft), []
    for step in steps_of(theorem.draft):
        siblings = tree.siblings(step)
        if tree.is_closing_step(step):
            argument = Argument(
                tuple(siblings[siblings.index(step) :]), theorem, step is siblings[0]
            )
            if line_count(argument.text) >= LEAST_LINES and len(argument.words) >= LEAST_TOKENS:
                found.append(argument)
    return found
