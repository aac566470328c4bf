"""The inductions to try on a goal."""

from collections import Counter
from collections.abc import Iterator, Sequence

from leanwright.refute.program import dotted
from leanwright.refute.spelling import bracketed
from leanwright.rounds.induction.bench import Bench
from leanwright.rounds.induction.conjecture import numbered
from leanwright.rounds.induction.predicates import derivations
from leanwright.rounds.induction.schemes import Names, arms_for, constructors_of
from leanwright.rounds.induction.signature import View
from leanwright.rounds.induction.terms import (
    Variable,
    applications,
    arguments_of,
    head_of,
    variables,
    written,
)


def inductions(bench: Bench, view: View, is_wide: bool) -> list[str]:
    """The likeliest first: on a variable that the goal's functions recurse on."""
    goal = [view.target.conclusion] if view.target else []
    calls = applications(*goal, *view.facts)
    votes, changing = Counter[Variable](), set[Variable]()
    for call in calls:
        recursion = call.symbol.recursion
        for at, argument in enumerate(call.arguments):
            if at in recursion.growing:
                changing.update(variables(argument))
            if isinstance(argument, Variable) and at in recursion.shrinking:
                changing.add(argument)
                votes[argument] += 4 if at == min(recursion.shrinking) else 3
    free = variables(*goal, *view.facts)
    tactics = list(_rule_inductions(bench, view))
    for subject in [variable for variable, _ in votes.most_common(3)]:
        arms = arms_for(bench, view, subject, with_hypotheses=True)
        for varied in [changing, *[set(free)] * is_wide] if "ih" in arms else []:
            others = [v for v in free if v in varied and v != subject]
            using, more = _through_lists(bench, view, subject, others)
            tactics.append(f"induction {subject.name}{using}{_varying(others)} with{arms}{more}")
    arrays = [v.name for v in free if v.sort.text.startswith("Array ") and bench.folds]
    tactics += [f"rcases {name} with ⟨{name}⟩" for name in arrays]
    for call in calls:
        recursion = call.symbol.recursion
        is_unusual = is_wide or not tactics or not recursion.is_structural
        function = next((c for c in bench.unfolded if c.name == call.symbol.head), None)
        if not function or not all(isinstance(a, Variable) for a in call.arguments):
            continue
        applied = " ".join([function.spelling, *(variable.name for variable in variables(call))])
        if function.recursive and is_unusual:
            at = len(tactics) if recursion.is_structural else 0
            tactics.insert(at, f"fun_induction {applied}")
        elif not function.recursive and bench.definitions.patterns(function.name) > 1:
            tactics.insert(0, f"fun_cases {applied}")
    return list(dict.fromkeys(tactics))


def _varying(others: Sequence[Variable]) -> str:
    return " ".join([" generalizing", *(v.name for v in others)]) if others else ""


def _through_lists(
    bench: Bench, view: View, subject: Variable, others: Sequence[Variable]
) -> tuple[str, str]:
    """For a tree with a list of children: the recursor, and its arms for that list.

    What it shows of a list is that each member has the goal's property.
    """
    assert subject.sort.type
    tree = next(iter(bench.scope.constants([dotted(subject.sort.type[0])])), None)
    if not (tree and view.target) or not any(
        slot.is_recursive and field.type == "List" != tree.name
        for built, declared in zip(constructors_of(bench, subject), tree.constructors, strict=True)
        for slot, field in zip(built.slots, declared.fields, strict=True)
    ):
        return "", ""
    children = Names(bench, view).new(numbered("children"))
    premises = [fact for fact in view.facts if {subject, *others} & set(variables(fact))]
    claim = " → ".join(bracketed(written(term)) for term in [*premises, view.target.conclusion])
    binders = "".join(f"∀ {v.name} : {v.sort.text}, " for v in others)
    motive = f"fun {children} => ∀ {subject.name} ∈ {children}, {binders}{claim}"
    return f" using {tree.spelling}.rec (motive_2 := {motive})", "\n| nil => ?_\n| cons => ?_"


def over_members(bench: Bench, view: View) -> Iterator[str]:
    """Inductions on a list, where an induction hypothesis is about each of its members."""
    for clause in (c for entry in view.context if "ih" in entry.name for c in entry.clauses):
        for premise in (p for p in clause.premises if head_of(p) == "Membership.mem"):
            if isinstance(members := arguments_of(premise)[0], Variable):
                start = f"induction {members.name} "
                yield from (t for t in inductions(bench, view, True) if t.startswith(start))
                yield f"{start}with{arms_for(bench, view, members, with_hypotheses=True)}"


def _rule_inductions(bench: Bench, view: View) -> Iterator[str]:
    for name, formula, predicate in derivations(bench, view):
        fields = [field for rule in predicate.constructors for field in rule.fields]
        if any(field.type == predicate.name for field in fields):
            free = variables(*([view.target.conclusion] if view.target else []), *view.facts)
            yield f"induction {name}{_varying([v for v in free if v not in variables(formula)])}"
