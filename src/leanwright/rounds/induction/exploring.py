"""Theory exploration: small terms grouped by their test values, and the equations among them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product

from leanwright.refute.program import Program
from leanwright.rounds.induction.conjecture import Conjecture, unused_variable
from leanwright.rounds.induction.ordering import is_greater, rank
from leanwright.rounds.induction.signature import PROP, Signature
from leanwright.rounds.induction.terms import (
    Application,
    Sort,
    Symbol,
    Term,
    Variable,
    applications,
    match,
    replaced,
    sides,
    size,
    symbols,
    variables,
)
from leanwright.rounds.induction.testing import UNKNOWN, Column, Tests

ROWS = 24
MOST_TERMS = 900
MOST_SIZE = 7
MOST_SYMBOLS_IN_A_PATTERN = 3


class Bank:
    """The terms over some variables and symbols, grown one size at a time."""

    def __init__(self, tests: Tests, leaves: Sequence[Variable], among: Sequence[Symbol]) -> None:
        self._tests, self._symbols = tests, among
        self._classes: dict[tuple[Sort, Column], list[Term]] = {}
        self._leaders: dict[tuple[Sort, int], list[tuple[Term, Column]]] = {}
        self._size = self._count = 0
        for leaf in leaves:
            self._add(leaf, tests.column(leaf), 1)

    def equal_to(self, term: Term, most_size: int) -> list[Term]:
        while self._size < most_size and self._count < MOST_TERMS:
            self._size += 1
            self._grow()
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


class Explorer:
    def __init__(self, program: Program, signature: Signature, tests: Tests) -> None:
        self._signature, self._tests, self._quick = signature, tests, Tests(program, ROWS)
        self._banks: dict[tuple[frozenset[Variable], frozenset[Symbol]], Bank] = {}
        self.familiar: list[Symbol] = []
        self._found: dict[tuple[Term, frozenset[Symbol]], Conjecture | None] = {}

    def conjectures(self, terms: Sequence[Term], around: Sequence[Symbol]) -> Iterator[Conjecture]:
        """Equations that would rewrite a part of the terms, smallest first."""
        parts = [t for t in applications(*terms) if t.sort is not PROP or t.symbol.is_own]
        parts = [part for part in parts if not part.symbol.is_constructor and part.arguments]
        patterns = dict.fromkeys(pattern for part in parts for pattern in _patterns(part))
        settled: list[Conjecture] = []
        for pattern in sorted(patterns, key=lambda p: (len(applications(p)), size(p))):
            is_covered = any(_rewrites(general, pattern) for general in settled)
            if is_covered or not any(symbol.is_own for symbol in symbols(pattern)):
                continue
            found = self.equation_for(pattern, around)
            if not found or _is_about_the_library(found):
                continue
            if all(
                match(law.conclusion, found.conclusion, law.variables) is None for law in settled
            ):
                settled.append(found)
                yield found

    def theory(
        self,
        around: Sequence[Symbol],
        known: Callable[[], Sequence[Conjecture]],
        seconds_left: Callable[[], float],
    ) -> Iterator[Conjecture]:
        """Equations for each function, alone and then applied to another, that are not known."""
        usable = [symbol for symbol in self._usable(around) if symbol.head != "OfNat.ofNat"]
        outer = [_blank(symbol) for symbol in usable if symbol.is_own and symbol.arguments]
        nested = [
            Application(
                term.symbol, (*term.arguments[:at], _blank(inner), *term.arguments[at + 1 :])
            )
            for inner in usable
            for term in outer
            for at, argument in enumerate(term.arguments)
            if inner.result is argument.sort
            and not (inner.is_constructor and at in term.symbol.recursion.inspected)
        ]
        for term in sorted([*outer, *nested], key=size):
            pattern = _abstracted(max(_tops(term, 2), key=lambda top: -top[1])[0], shares=False)
            if seconds_left() > 0 and not any(_rewrites(law, pattern) for law in known()):
                yield from filter(None, [self.equation_for(pattern, around)])

    def widenings(self, term: Term, around: Sequence[Symbol]) -> Iterator[Conjecture]:
        """Equations for `term` with something joined to an argument that recursion changes."""
        usable = self._usable(around)
        for part in applications(term):
            for at in part.symbol.recursion.growing:
                argument = part.arguments[at]
                sort, new = argument.sort, unused_variable(argument.sort, variables(term))
                joins = [s for s in usable if s.arguments == (sort, sort) and s.result is sort]
                units = [s for s in usable if not s.arguments and s.result is sort]
                for join, unit in product(joins, units):
                    joined = Application(join, (argument, new))
                    wider = (*part.arguments[:at], joined, *part.arguments[at + 1 :])
                    pattern = replaced(term, {part: Application(part.symbol, wider)})
                    if right := self._equal_term(pattern, usable):
                        equation = self._signature.equation(pattern, right)
                        yield Conjecture.of([], equation, {new: Application(unit)})

    def equation_for(self, pattern: Term, around: Sequence[Symbol]) -> Conjecture | None:
        usable = self._usable(around)
        key = (pattern, frozenset(usable))
        if key not in self._found:
            self._found[key] = self._equation(pattern, usable)
        return self._found[key]

    def _usable(self, around: Sequence[Symbol]) -> list[Symbol]:
        """With the constructors of their sorts, simplest first."""
        sorts = {sort for symbol in around for sort in (symbol.result, *symbol.arguments)}
        constructors = [
            s for s in self._signature.symbols if s.is_constructor and s.result in sorts
        ]
        usable = (s for s in dict.fromkeys([*around, *constructors]) if s.result is not PROP)
        return sorted((s for s in usable if s.head != "ite"), key=rank)

    def _equation(self, pattern: Term, usable: Sequence[Symbol]) -> Conjecture | None:
        equation, holds = self._signature.equation, self._tests.holds
        if 2 * self._quick.column(pattern).count(UNKNOWN) > ROWS:
            return None
        leaves = variables(pattern)
        pairs = [(one, other) for one, other in combinations(leaves, 2) if one.sort is other.sort]
        if pattern.sort.text == "Bool" and pairs and size(pattern) == 3:
            true = next(Application(s) for s in usable if s.head == "Bool.true")
            if holds([], law := equation(equation(pattern, true), equation(*pairs[0]))):
                return Conjecture.of([], law)
        if right := self._equal_term(pattern, usable):
            return Conjecture.of([], equation(pattern, right))
        for one, other in pairs:
            swap: dict[Term, Term] = {one: other, other: one}
            laws = [
                equation(part, replaced(part, swap))
                for part in applications(pattern)
                if {one, other} <= set(variables(part))
            ]
            # A law of some part of the pattern is that part's to propose.
            if holds([], laws[0]) and not any(holds([], law) for law in laws[1:]):
                return Conjecture.of([], laws[0])
        return None

    def _equal_term(self, pattern: Term, usable: Sequence[Symbol]) -> Term | None:
        leaves = variables(pattern)
        top = max(map(rank, symbols(pattern)))
        lower = [symbol for symbol in usable if rank(symbol) <= top]
        own = [symbol for symbol in lower if symbol in symbols(pattern) and symbol.arguments]
        # What an accumulator computes may have a name only in the library.
        is_accumulator = isinstance(pattern, Application) and pattern.symbol.recursion.growing
        familiar = [s for s in self.familiar if s.result is pattern.sort and is_accumulator]
        wider = list(dict.fromkeys([*lower, *familiar]))
        for among in (lower, own, *[wider] * (len(wider) > len(lower))):
            key = (frozenset(leaves), frozenset(among))
            if key not in self._banks:
                self._banks[key] = Bank(self._quick, leaves, among)
            for most in range(1, min(MOST_SIZE, size(pattern) + 2) + 1):
                for term in self._banks[key].equal_to(pattern, most):
                    is_simpler = size(term) == most and is_greater(pattern, term)
                    if is_simpler and self._tests.holds(
                        [], self._signature.equation(pattern, term)
                    ):
                        return term
        return None


def _is_about_the_library(law: Conjecture) -> bool:
    """Whether it only moves the same calls of the user's functions about."""
    pair = sides(law.conclusion) or (law.conclusion, law.conclusion)
    left, right = ({t for t in applications(side) if t.symbol.is_own} for side in pair)
    return left == right and not any(isinstance(s, Application) and s.symbol.is_own for s in pair)


def _blank(symbol: Symbol) -> Application:
    return Application(symbol, tuple(Variable("_", sort) for sort in symbol.arguments))


def _rewrites(law: Conjecture, pattern: Term) -> bool:
    pair = sides(law.conclusion)
    return (
        law.is_rule
        and pair is not None
        and any(match(pair[0], part, law.variables) is not None for part in applications(pattern))
    )


def _patterns(term: Application) -> Iterator[Term]:
    """The ways to keep the top of a term, with variables for what is cut off."""
    for kept, _ in _tops(term, MOST_SYMBOLS_IN_A_PATTERN):
        for shares in (False, True):
            pattern = _abstracted(kept, shares)
            if len(variables(pattern)) <= 3 + (size(pattern) <= 6):
                yield pattern


Top = tuple[Term, "tuple[Top, ...] | None"]
"""A term with the tops of its arguments, or None where it is cut off."""


def _tops(term: Application, allowance: int) -> Iterator[tuple[Top, int]]:
    def fillings(parts: Sequence[Term], left: int) -> Iterator[tuple[tuple[Top, ...], int]]:
        if not parts:
            yield (), left
            return
        choices: list[tuple[Top, int]] = [((parts[0], None), left)]
        if isinstance(parts[0], Application) and left and parts[0].symbol.head != "ite":
            choices += _tops(parts[0], left)
        for first, after in choices:
            yield from (((first, *rest), end) for rest, end in fillings(parts[1:], after))

    for arguments, left in fillings(term.arguments, allowance - 1):
        yield (term, arguments), left


def _abstracted(top: Top, shares: bool) -> Term:
    """With `shares`, equal terms that are cut off get the same variable."""
    made: dict[object, Variable] = {}

    def visit(top: Top) -> Term:
        term, parts = top
        if parts is not None and isinstance(term, Application):
            return Application(term.symbol, tuple(map(visit, parts)))
        key = term if shares else len(made)
        if key not in made:
            made[key] = unused_variable(term.sort, made.values())
        return made[key]

    return visit(top)
