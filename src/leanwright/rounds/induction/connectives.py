"""A test of a function's result, as a formula in tests of its arguments.

For example, `a ∈ insert x xs` is `a = x ∨ a ∈ xs`. A set of rows is held as the bits of a number.
"""

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import combinations, permutations

from leanwright.rounds.induction.signature import PROP, Signature
from leanwright.rounds.induction.terms import (
    Application,
    Symbol,
    Term,
    applications,
    replaced,
    size,
    variables,
)
from leanwright.rounds.induction.testing import Tests

MOST_OPERANDS = 3
LEAST_ROWS = 6
"""On which an atom must be true, and on which it must be false, for the tests to say much of it."""
LOGIC = ("Eq", "Ne", "Iff", "And", "Or", "Not", "ite", "Decidable.decide")
LOGIC_OF_BOOL = ("Bool.and", "Bool.or", "Bool.not", "BEq.beq")


def formula_for(
    pattern: Term, around: Sequence[Symbol], signature: Signature, tests: Tests
) -> Term | None:
    if not _is_test(pattern) or len(applications(pattern)) < 2:
        return None
    rows = {}
    for atom in [pattern, *sorted(_atoms(pattern, around, signature), key=size)]:
        true, false = (_rows(tests, atom, value) for value in (True, False))
        if min(true.bit_count(), false.bit_count()) >= LEAST_ROWS:
            rows[signature.as_sort(pattern.sort, atom)] = true, false
    if pattern not in rows:
        return None
    true, false = rows.pop(pattern)
    literals = rows | {signature.connected("not", atom): (f, t) for atom, (t, f) in rows.items()}
    sufficient = {atom: t for atom, (t, _) in literals.items() if not t & false}
    necessary = {atom: f for atom, (_, f) in literals.items() if not f & true}
    for word, operands in (("or", _cover(true, sufficient)), ("and", _cover(false, necessary))):
        if operands:
            return reduce(
                lambda rest, first: signature.connected(word, first, rest), operands[::-1]
            )
    agreements = (signature.connected("iff", *pair) for pair in combinations(rows, 2))
    equals = partial(signature.equation, pattern)
    return next((guess for guess in agreements if tests.holds([], equals(guess))), None)


def _is_test(term: Term) -> bool:
    return term.sort is PROP or term.sort.text == "Bool"


def _rows(tests: Tests, atom: Term, value: bool) -> int:
    return sum(1 << row for row, result in enumerate(tests.column(atom)) if result is value)


def _atoms(pattern: Term, around: Sequence[Symbol], signature: Signature) -> Iterator[Term]:
    leaves = variables(pattern)
    yield from filter(_is_test, leaves)
    for inner in applications(pattern)[1:]:
        if inner.arguments:
            yield from (replaced(pattern, {inner: v}) for v in leaves if v.sort is inner.sort)
    for one, other in combinations(leaves, 2):
        if one.sort is other.sort and not _is_test(one):
            yield signature.equation(one, other)
    for symbol in around:
        if symbol.head not in (*LOGIC, *LOGIC_OF_BOOL) and _is_test(Application(symbol)):
            for chosen in permutations(leaves, len(symbol.arguments)):
                if chosen and tuple(leaf.sort for leaf in chosen) == symbol.arguments:
                    yield Application(symbol, chosen)


def _cover(wanted: int, offered: dict[Term, int]) -> tuple[Term, ...]:
    """The fewest of the offered sets of rows that between them hold the wanted."""
    for number in range(1, MOST_OPERANDS + 1):
        for chosen in combinations(offered, number):
            if not wanted & ~reduce(int.__or__, map(offered.__getitem__, chosen)):
                return chosen
    return ()
