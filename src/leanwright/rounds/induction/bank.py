"""Small terms, grouped by their test values."""

from collections.abc import Iterator, Sequence
from itertools import product

from leanwright.rounds.induction.terms import Application, Sort, Symbol, Term, Variable
from leanwright.rounds.induction.testing import UNKNOWN, Column, Tests

ROWS = 24
MOST_TERMS = 900


class Bank:
    """The terms over some variables and symbols, grown one size at a time."""

    def __init__(self, tests: Tests, leaves: Sequence[Variable], among: Sequence[Symbol]) -> None:
        self._tests, self._symbols = tests, among
        self._classes: dict[tuple[Sort, Column], list[Term]] = {}
        self._leaders: dict[tuple[Sort, int], list[tuple[Term, Column]]] = {}
        self._size = self._count = 0
        for leaf in leaves:
            self._add(leaf, tests.column(leaf), 1)

    def distinct(self, sort: Sort, most_size: int) -> Iterator[Term]:
        """One of each class, smallest first."""
        for size in range(1, most_size + 1):
            self._grow_to(size)
            yield from (term for term, _ in self._leaders.get((sort, size), []))

    def equal_to(self, term: Term, most_size: int) -> list[Term]:
        self._grow_to(most_size)
        column = self._tests.column(term)
        if UNKNOWN not in column:
            return self._classes.get((term.sort, column), [])
        known = [row for row, value in enumerate(column) if value is not UNKNOWN]
        return [
            member
            for (sort, values), members in self._classes.items()
            if sort is term.sort and all(values[row] in (column[row], UNKNOWN) for row in known)
            for member in members
            if 2 * values.count(UNKNOWN) < ROWS
        ]

    def _grow_to(self, size: int) -> None:
        while self._size < size and self._count < MOST_TERMS:
            self._size += 1
            self._grow()

    def _grow(self) -> None:
        for symbol in self._symbols:
            for sizes in _compositions(self._size - 1, len(symbol.arguments)):
                pools = (
                    self._leaders.get(k, []) for k in zip(symbol.arguments, sizes, strict=True)
                )
                for chosen in product(*pools):
                    if self._count >= 2 * MOST_TERMS:
                        return
                    term = Application(symbol, tuple(part for part, _ in chosen))
                    self._add(term, self._tests.applied(symbol, [c for _, c in chosen]), self._size)

    def _add(self, term: Term, column: Column, size: int) -> None:
        self._count += 1
        members = self._classes.setdefault((term.sort, column), [])
        # Larger terms are built from one member of each class only.
        if not members and 2 * column.count(UNKNOWN) < ROWS:
            self._leaders.setdefault((term.sort, size), []).append((term, column))
        members.append(term)


def _compositions(total: int, parts: int) -> Iterator[tuple[int, ...]]:
    if parts == 0:
        yield from [()] * (total == 0)
        return
    for first in range(1, total - parts + 2):
        yield from ((first, *rest) for rest in _compositions(total - first, parts - 1))
