"""Invariants of a loop that counts up through an array or a list.

From the goal `total a 0 0 = a.sum` comes `total a i n = n + (a.toList.drop i).toArray.sum`.
"""

from collections.abc import Iterator, Sequence
from itertools import product

from leanwright.rounds.induction.bench import Bench
from leanwright.rounds.induction.conjecture import Conjecture, unused_variable
from leanwright.rounds.induction.terms import (
    Application,
    Symbol,
    Term,
    Variable,
    applications,
    arguments_of,
    head_of,
    replaced,
    replaced_at,
    sides,
    subterms,
    variables,
    with_argument,
    written,
)
from leanwright.rounds.induction.testing import Tests

SUFFIXES = {"List": "a.drop i", "Array": "(a.toList.drop i).toArray"}
STEPS = ("List.drop_eq_getElem_cons", "List.drop_of_length_le")


def hints(bench: Bench) -> Sequence[str]:
    """What `grind` needs for one turn of such a loop."""
    has_suffix = any(symbol.head == "List.drop" for symbol in bench.signature.symbols)
    return STEPS if has_suffix and bench.unguarded else ()


def invariants(
    bench: Bench, tests: Tests, goal: Term, familiar: Sequence[Symbol]
) -> Iterator[Conjecture]:
    for call in applications(goal):
        if not call.symbol.is_own or not sides(goal):
            continue
        growing = sorted(call.symbol.recursion.growing)
        counters = [at for at in growing if written(call.arguments[at]) == "0"]
        for counter, sequence in product(counters, call.arguments):
            found = (
                Conjecture.of([], law, origin)
                for law, origin in _guesses(bench, goal, call, counter, sequence, familiar)
                if tests.holds([], law)
            )
            if guess := next(found, None):
                yield guess


def _guesses(
    bench: Bench,
    goal: Term,
    call: Application,
    counter: int,
    sequence: Term,
    familiar: Sequence[Symbol],
) -> Iterator[tuple[Term, dict[Term, Term]]]:
    """Each with the values that its new variables have in the goal."""
    general, origin, states = call, dict[Term, Term](), list[Variable]()
    for at in sorted(call.symbol.recursion.growing, key=lambda at: at != counter):
        start = call.arguments[at]
        states.append(unused_variable(start.sort, variables(goal, *origin)))
        general, origin[states[-1]] = with_argument(general, at, states[-1]), start
    if not (suffix := _suffix(bench, sequence, states.pop(0))):
        return
    loop, meaning = sorted(arguments_of(goal), key=lambda side: call not in applications(side))
    loop, meaning = replaced(loop, {call: general}), _without_round_trips(meaning, sequence, suffix)
    meanings = [meaning]
    for state in states:
        for occurrence in range(list(subterms(meaning)).count(origin[state])):
            meanings += replaced_at([meaning], origin[state], state, [occurrence])
        joins = [s for s in familiar if s.arguments == (state.sort, meaning.sort)]
        for join, pair in product(joins, [(state, meaning), (meaning, state)]):
            if join.result is meaning.sort is state.sort:
                meanings.append(Application(join, pair))
    yield from ((bench.signature.equation(loop, each), origin) for each in meanings)


def _suffix(bench: Bench, sequence: Term, index: Variable) -> Term | None:
    formula = SUFFIXES.get(sequence.sort.text.split()[0])
    if not (formula and isinstance(sequence, Variable)):
        return None
    found = bench.read(f"{formula} = a", sequence.sort)
    changes: dict[Term, Term] = {Variable("a", sequence.sort): sequence}
    return found and replaced(arguments_of(found)[0], changes | {index._replace(name="i"): index})


def _without_round_trips(term: Term, sequence: Term, suffix: Term) -> Term:
    """With the suffix for the sequence, and no `.toArray.toList`."""
    lists = [t for t in applications(term) if head_of(t) == "Array.toList"]
    changes: dict[Term, Term] = {
        each: arguments_of(suffix)[0] for each in lists if each.arguments == (sequence,)
    }
    return replaced(term, changes | {sequence: suffix})
