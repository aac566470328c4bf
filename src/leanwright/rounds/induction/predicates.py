"""Steps by the rules of an inductive predicate."""

from collections.abc import Iterator

from leanwright.lean.goal import Constant
from leanwright.rounds.induction.bench import Bench
from leanwright.rounds.induction.signature import View
from leanwright.rounds.induction.terms import (
    Term,
    arguments_of,
    is_built,
)


def derivations(bench: Bench, view: View) -> Iterator[tuple[str, Term, Constant]]:
    """The hypotheses that apply an inductive predicate of the user's."""
    for entry in view.context:
        match entry.clauses:
            case [clause] if not clause.binders and not entry.is_hidden:
                if predicate := bench.predicate(clause.conclusion):
                    yield entry.name, clause.conclusion, predicate


def inversions(bench: Bench, view: View) -> Iterator[str]:
    """Case splits on a hypothesis that only some rules could have derived."""
    for name, formula, _ in derivations(bench, view):
        if any(map(is_built, arguments_of(formula))):
            yield f"cases {name}"


def introductions(bench: Bench, view: View) -> Iterator[str]:
    """The rules that might derive the target."""
    if view.target and (predicate := bench.predicate(view.target.conclusion)):
        yield from (f"apply {predicate.spelling}.{rule.name}" for rule in predicate.constructors)
