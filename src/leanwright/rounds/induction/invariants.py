"""A loop's invariant, from a goal about how it starts.

From `total a 0 0 = a.sum` comes `total a i n = n + (a.toList.drop i).toArray.sum`.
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
    subterms,
    variables,
    with_argument,
    written,
)
from leanwright.rounds.induction.testing import Tests

RELATIONS = ("Eq", "Iff", "LE.le", "LT.lt")
SUFFIXES = {"List": "a.drop i", "Array": "(a.toList.drop i).toArray"}
STEPS = ("List.drop_eq_getElem_cons", "List.drop_of_length_le")
Starts = dict[Term, Term]
"""For each variable of a loop, its value in the goal."""


def hints(bench: Bench) -> Sequence[str]:
    """What `grind` needs for one turn of a loop over a sequence."""
    has_suffix = any(symbol.head == "List.drop" for symbol in bench.signature.symbols)
    return STEPS if has_suffix and bench.unguarded else ()


def conjectures(
    bench: Bench, tests: Tests, goal: Term, familiar: Sequence[Symbol]
) -> Iterator[Conjecture]:
    """One side of the goal runs the loop, and the other says what that means."""
    for at, side in enumerate(arguments_of(goal) if head_of(goal) in RELATIONS else ()):
        for call in applications(side):
            loop, starts = _under_way(call, goal)
            general = with_argument(goal, at, replaced(side, {call: loop}))
            meanings = _meanings(bench, call, arguments_of(goal)[1 - at], starts, familiar)
            laws = (with_argument(general, 1 - at, meaning) for meaning in meanings if starts)
            if law := next((law for law in laws if tests.holds([], law)), None):
                yield Conjecture.of([], law, starts)


def _under_way(call: Application, goal: Term) -> tuple[Term, Starts]:
    starts: Starts = {}
    for at in sorted(call.symbol.recursion.growing):
        if not variables(start := call.arguments[at]):
            state = unused_variable(start.sort, variables(goal, *starts))
            call, starts[state] = with_argument(call, at, state), start
    return call, starts


def _meanings(
    bench: Bench, call: Application, meaning: Term, starts: Starts, familiar: Sequence[Symbol]
) -> Iterator[Term]:
    counters = [state for state, start in starts.items() if written(start) == "0"]
    for counter, sequence in product(counters, variables(call)):
        if rest := _about_the_rest(bench, meaning, sequence, counter):
            others = {state: start for state, start in starts.items() if state != counter}
            yield rest
            yield from _resumed(rest, others, familiar)
    yield from _resumed(meaning, starts, familiar, variables(call))


def _resumed(
    meaning: Term, starts: Starts, familiar: Sequence[Symbol], factors: Sequence[Term] = ()
) -> Iterator[Term]:
    """The ways to count in what the loop has gathered so far."""
    sort = meaning.sort
    joins = [s for s in familiar if s.arguments == (sort, sort) and s.result is sort]
    for state, start in starts.items():
        for occurrence in range(list(subterms(meaning)).count(start)):
            yield from replaced_at([meaning], start, state, [occurrence])
        scaled = (
            Application(join, (state, factor))
            for join, factor in product(joins, factors)
            if join.head == "HMul.hMul" and factor.sort is sort
        )
        for gathered, join in product([state, *scaled] if state.sort is sort else [], joins):
            yield from (Application(join, p) for p in [(gathered, meaning), (meaning, gathered)])


def _about_the_rest(bench: Bench, meaning: Term, sequence: Variable, index: Term) -> Term | None:
    """The same, said of the sequence from the index on."""
    formula = SUFFIXES.get(sequence.sort.text.split()[0])
    if not (formula and (found := bench.read(f"{formula} = a", sequence.sort))):
        return None
    names = {Variable("a", sequence.sort): sequence, Variable("i", index.sort): index}
    suffix = replaced(arguments_of(found)[0], dict[Term, Term](names.items()))
    lists = (t for t in applications(meaning) if head_of(t) == "Array.toList")
    changes: dict[Term, Term] = {
        t: arguments_of(suffix)[0] for t in lists if sequence in t.arguments
    }
    return replaced(meaning, changes | {sequence: suffix})
