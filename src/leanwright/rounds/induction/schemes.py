"""Tactics that take a goal apart: introductions and case splits."""

from collections.abc import Iterator
from itertools import chain, filterfalse

from leanwright.refute.datatypes import Constructor
from leanwright.refute.primitives import Unevaluable
from leanwright.rounds.induction.bench import Bench
from leanwright.rounds.induction.conjecture import fresh, names_for, numbered
from leanwright.rounds.induction.signature import PROP, View
from leanwright.rounds.induction.terms import (
    Term,
    Variable,
    applications,
    arguments_of,
    head_of,
    is_built,
    sides,
    variables,
    written,
)

MOST_CONSTRUCTORS = 16


class Names:
    def __init__(self, bench: Bench, view: View) -> None:
        self._taken, self._is_reserved = view.names, bench.definitions.exists

    def new(self, wanted: Iterator[str]) -> str:
        self._taken.add(name := fresh(filterfalse(self._is_reserved, wanted), self._taken))
        return name


def opening(bench: Bench, view: View) -> str | None:
    """Names what is hidden, or introduces the target's binders."""
    names = Names(bench, view)
    hidden = [entry for entry in view.context if entry.is_hidden]
    if any(entry.variable or entry.clauses for entry in hidden):
        chosen = [
            "_"
            if entry.is_instance
            else names.new(
                names_for(entry.variable.sort.text)
                if entry.variable
                else numbered("ih" if "ih" in entry.name else "h")
            )
            for entry in hidden
        ]
        return "rename_i " + " ".join(chosen).lstrip("_ ")
    if view.target and view.target.binders:
        chosen = [names.new(numbered(name or "h")) for name in view.target.binders]
        return "intro " + " ".join(chosen)
    return None


def constructors_of(bench: Bench, term: Term) -> list[Constructor]:
    type = term.sort.type
    if type is None or type[0] in (("Int",), ("String",), ("Function",), ("Prop",)):
        return []
    if any(
        entry.parameter and entry.name == term.sort.text for entry in bench.view(bench.root).context
    ):
        return []
    try:
        constructors = bench.program.values.constructors(type)
    except Unevaluable:
        return []
    return constructors if len(constructors) <= MOST_CONSTRUCTORS else []


def arms_for(bench: Bench, view: View, term: Term, with_hypotheses: bool) -> str:
    arms = []
    for constructor in constructors_of(bench, term):
        names, own = Names(bench, view), [term.name] if isinstance(term, Variable) else []
        fields = []
        for slot in (slot for slot in constructor.slots if slot.is_explicit):
            if slot.is_recursive:
                fields.append(own.pop() if own else names.new(names_for(term.sort.text)))
            else:
                usual = "h" if slot.kind == "premise" else "abcde"
                fields.append(names.new(chain(usual, numbered(usual[0]))))
        if with_hypotheses:
            fields += [names.new(numbered("ih")) for _ in range(constructor.recursions)]
        arms.append(f"\n| {' '.join([constructor.name, *fields])} => ?_")
    return "".join(arms)


def splits(bench: Bench, view: View, term: Term) -> Iterator[str]:
    """Wordings of a case split on the term."""
    label = Names(bench, view).new(numbered("h"))
    if term.sort is PROP and head_of(term) != "Eq":
        # `simp` would turn the hypothesis `¬ a < b` into `b ≤ a`, and miss `if a < b`.
        yield "split"
        yield from (f"split at {entry.name}" for entry in view.context if entry.clauses)
    for text in dict.fromkeys([written(term), written(term, ascribed=True)]):
        subject = text if isinstance(term, Variable) else f"{label} : {text}"
        if term.sort is PROP:
            yield f"by_cases {label} : {text}"
        elif term.sort.text == "Bool":
            yield f"cases {subject}"
        elif arms := arms_for(bench, view, term, with_hypotheses=False):
            yield f"cases {subject} with{arms}"


def _awaited(term: Term) -> Iterator[Variable]:
    """The variables whose constructors would let the term be evaluated further."""
    if isinstance(term, Variable):
        yield term
    else:
        for at in sorted(term.symbol.recursion.inspected):
            yield from _awaited(term.arguments[at])


def blockers(view: View) -> Iterator[Term]:
    """What keeps a function from unfolding, where another of its arguments is ready."""
    goal = [view.target.conclusion] if view.target else []
    for term in applications(*goal, *view.facts):
        inspected = [term.arguments[at] for at in sorted(term.symbol.recursion.inspected)]
        if any(map(is_built, inspected)):
            waiting = [part for part in inspected if not is_built(part)]
            # With every argument built, a pattern must be looking one level deeper.
            deeper = [part for built in inspected for part in arguments_of(built)]
            yield from (part for part in waiting if isinstance(part, Variable))
            if not waiting:
                opened = term.symbol.recursion.opened
                for part in sorted(deeper, key=lambda part: part.sort is inspected[0].sort):
                    if part.sort.type and part.sort.type[0] in opened:
                        yield from _awaited(part)
        elif term.symbol.head == "HSub.hSub" and head_of(term.arguments[-1]) == "OfNat.ofNat":
            yield from (part for part in term.arguments if isinstance(part, Variable))
        elif term.symbol.is_own and not term.symbol.recursion.shrinking:
            yield from (part for part in inspected if isinstance(part, Variable))


def unrollings(bench: Bench, view: View) -> Iterator[str]:
    """One step of a definition that `simp` would unfold for ever, where an argument is ready."""
    for term in applications(*([view.target.conclusion] if view.target else [])):
        for constant in bench.unguarded:
            if constant.name == term.symbol.head and any(map(is_built, term.arguments)):
                yield f"rw [{constant.spelling}]"


def boolean_tests(view: View) -> Iterator[Term]:
    goal = [view.target.conclusion] if view.target else []
    for term in applications(*goal):
        if term.symbol.head in ("Bool.or", "Bool.and"):
            yield term.arguments[0]


def solved_variable(view: View) -> str | None:
    """A hypothesis that says what a variable is."""
    for entry in view.context:
        for clause in entry.clauses if len(entry.clauses) == 1 else ():
            pair = sides(clause.conclusion)
            if pair and not clause.binders and head_of(clause.conclusion) == "Eq":
                for one, other in (pair, pair[::-1]):
                    if isinstance(one, Variable) and one not in variables(other):
                        return entry.name
    return None
