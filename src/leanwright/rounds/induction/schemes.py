"""Tactics that take a goal apart: introductions, case splits and induction schemes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, filterfalse

from leanwright.lean.goal import Constant
from leanwright.refute.datatypes import Constructor
from leanwright.refute.primitives import Unevaluable
from leanwright.refute.program import dotted
from leanwright.refute.spelling import bracketed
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


def _constructors(bench: Bench, term: Term) -> list[Constructor]:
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


def _arms(bench: Bench, view: View, term: Term, with_hypotheses: bool) -> str:
    arms = []
    for constructor in _constructors(bench, term):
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
        elif arms := _arms(bench, view, term, with_hypotheses=False):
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
        arms = _arms(bench, view, subject, with_hypotheses=True)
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
        for built, declared in zip(_constructors(bench, subject), tree.constructors, strict=True)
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
                yield f"{start}with{_arms(bench, view, members, with_hypotheses=True)}"


def _derivations(bench: Bench, view: View) -> Iterator[tuple[str, Term, Constant]]:
    """The hypotheses that apply an inductive predicate of the user's."""
    for entry in view.context:
        match entry.clauses:
            case [clause] if not clause.binders and not entry.is_hidden:
                if predicate := bench.predicate(clause.conclusion):
                    yield entry.name, clause.conclusion, predicate


def _rule_inductions(bench: Bench, view: View) -> Iterator[str]:
    for name, formula, predicate in _derivations(bench, view):
        fields = [field for rule in predicate.constructors for field in rule.fields]
        if any(field.type == predicate.name for field in fields):
            free = variables(*([view.target.conclusion] if view.target else []), *view.facts)
            yield f"induction {name}{_varying([v for v in free if v not in variables(formula)])}"


def inversions(bench: Bench, view: View) -> Iterator[str]:
    """Case splits on a hypothesis that only some rules could have derived."""
    for name, formula, _ in _derivations(bench, view):
        if any(map(is_built, arguments_of(formula))):
            yield f"cases {name}"


def introductions(bench: Bench, view: View) -> Iterator[str]:
    """The rules that might derive the target."""
    if view.target and (predicate := bench.predicate(view.target.conclusion)):
        yield from (f"apply {predicate.spelling}.{rule.name}" for rule in predicate.constructors)
