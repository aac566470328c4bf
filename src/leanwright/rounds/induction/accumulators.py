"""What a call with an accumulator may equal, where no small term does."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product

from leanwright.rounds.induction.bank import Bank
from leanwright.rounds.induction.terms import (
    Application,
    Symbol,
    Term,
    Variable,
    arguments_of,
    with_argument,
)

MOST_STATE_SIZE = 5
MOST_STATES = 150


def _accumulators(call: Term) -> list[tuple[int, Variable]]:
    growing = call.symbol.recursion.growing if isinstance(call, Application) else ()
    return [
        (at, argument)
        for at, argument in enumerate(arguments_of(call))
        if at in growing and isinstance(argument, Variable)
    ]


def resumed(call: Term, bank: Callable[[], Bank]) -> Iterator[Term]:
    """The same call part of the way through: `run (compile e ++ p) s` is `run p (eval e :: s)`."""
    for (place, state), (at, input) in product(_accumulators(call), enumerate(arguments_of(call))):
        for rest in arguments_of(input)[-1:]:
            if isinstance(rest, Variable) and rest.sort is input.sort:
                for later in islice(bank().distinct(state.sort, MOST_STATE_SIZE), MOST_STATES):
                    yield with_argument(with_argument(call, at, rest), place, later)


def restarted(call: Term, among: Sequence[Symbol]) -> Iterator[Term]:
    """The accumulator taken out of the call: `go xs n` is `n + go xs 0`."""
    for at, state in _accumulators(call):
        sort = state.sort
        joins = [s for s in among if s.arguments == (sort, sort) and s.result is sort is call.sort]
        units = [s for s in among if not s.arguments and s.result is sort]
        for join, unit in product(dict.fromkeys(joins), dict.fromkeys(units)):
            afresh = with_argument(call, at, Application(unit))
            yield from (Application(join, pair) for pair in ((state, afresh), (afresh, state)))
