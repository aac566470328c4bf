"""Terms evaluated on fixed random values, one column of results for each term."""

from collections.abc import Sequence
from zlib import crc32

from leanwright.refute.primitives import Unevaluable, Value
from leanwright.refute.program import COSTLY, Program
from leanwright.refute.sampling import Sampler
from leanwright.rounds.induction.terms import Symbol, Term, Variable

ROWS = 360
STEPS = 400
LEAST_EVIDENCE = 0.3
"""The share of rows that must give an answer before a statement is believed."""
UNKNOWN = object()
"""Stands for a result that cost too much, or could not be computed."""
Column = tuple[Value, ...]


class Tests:
    def __init__(self, program: Program, rows: int = ROWS) -> None:
        self._program, self._rows = program, rows
        self._columns: dict[Term, Column] = {}
        self._results: dict[Symbol, dict[tuple[Value, ...], Value]] = {}

    def column(self, term: Term) -> Column:
        if term not in self._columns:
            if isinstance(term, Variable):
                self._columns[term] = self._drawn(term)
            else:
                self._columns[term] = self.applied(term.symbol, [*map(self.column, term.arguments)])
        return self._columns[term]

    def applied(self, symbol: Symbol, columns: Sequence[Column]) -> Column:
        known = self._results.setdefault(symbol, {})
        results = []
        for row in zip(*columns, strict=True) if columns else [()] * self._rows:
            if (result := known.get(row)) is None:
                result = known[row] = self._result(symbol, row)
            results.append(result)
        return tuple(results)

    def _result(self, symbol: Symbol, row: tuple[Value, ...]) -> Value:
        if UNKNOWN in row:
            return UNKNOWN
        self._program.refuel(STEPS)
        try:
            result = symbol.run(*row)
        except (Unevaluable, *COSTLY):
            return UNKNOWN
        return UNKNOWN if self._program.guessed else result

    def _drawn(self, variable: Variable) -> Column:
        seed = crc32(f"{variable.name}:{variable.sort.text}".encode())
        sampler = Sampler(self._program.values, seed)

        def value(row: int) -> Value:
            if variable.sort.type is None:
                return UNKNOWN
            self._program.refuel()
            try:
                # Rows of small values meet premises; rows of large ones tell functions apart.
                size, inner = ((3, 3), (2, 1), (5, 4), (3, 2), (4, 1), (3, 6))[row % 6]
                return sampler.value(variable.sort.type, sampler.below(size + 1), inner)
            except (Unevaluable, *COSTLY):
                return UNKNOWN

        return tuple(map(value, range(self._rows)))

    def holds(self, premises: Sequence[Term], conclusion: Term) -> bool:
        results = self.column(conclusion)
        rows = [row for row, result in enumerate(results) if result is not True]
        for premise in premises:
            if rows:
                truths = self.column(premise)
                rows = [row for row in rows if truths[row] is not False]
        if len(rows) > (1 - LEAST_EVIDENCE) * self._rows:
            return False
        return not any(
            results[row] is False and all(self.column(p)[row] is True for p in premises)
            for row in rows
        )

    def is_silent_on(self, term: Term) -> bool:
        return all(result is UNKNOWN for result in self.column(term))

    def meeting(self, premises: Sequence[Term]) -> int:
        """How many rows meet all the premises."""
        columns = [self.column(premise) for premise in premises]
        return sum(all(column[row] is True for column in columns) for row in range(self._rows))
