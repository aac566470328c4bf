"""Lemmas read off a stuck goal: use the hypotheses, then generalise while the tests still pass."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, islice

from leanwright.rounds.induction.conjecture import Conjecture, unused_variable
from leanwright.rounds.induction.signature import FALSE, NOT, PROP, Clause, Signature, View
from leanwright.rounds.induction.terms import (
    Application,
    Term,
    Variable,
    applications,
    arguments_of,
    head_of,
    match,
    replaced,
    replaced_at,
    sides,
    size,
    subterms,
    variables,
)
from leanwright.rounds.induction.testing import Tests

MOST_VARIANTS = 8
MOST_OCCURRENCES = 6
LEAST_ROWS = 8
"""That must meet the premises, unless the lemma is that nothing does."""
EQUIVALENCES = ("List.Perm", "Array.Perm", "HasEquiv.Equiv")


@dataclass(frozen=True)
class _Draft:
    premises: tuple[Term, ...]
    conclusion: Term
    origin: dict[Term, Term] = field(default_factory=dict, compare=False)

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.conclusion, *self.premises)

    def abstracted(self, term: Term, occurrences: Sequence[int]) -> "_Draft":
        new = unused_variable(
            term.sort, variables(*self.terms, *self.origin, *self.origin.values())
        )
        conclusion, *premises = replaced_at(self.terms, term, new, occurrences)
        return _Draft(tuple(premises), conclusion, self.origin | {new: replaced(term, self.origin)})


class Generaliser:
    def __init__(self, signature: Signature, tests: Tests) -> None:
        self._signature, self._tests = signature, tests

    def conjectures(self, view: View, laws: Sequence[Clause] = ()) -> list[Conjecture]:
        """Each would settle the goal. `laws` are proved equations that `simp` does not use."""
        if view.target is None:
            return []
        found = []
        for draft in islice(dict.fromkeys(self._variants(view, laws)), MOST_VARIANTS):
            if self._holds(draft):
                for general in (self._general(draft), self._general(self._fewer_premises(draft))):
                    found.append(self._worded(general))
            elif self._tests.is_silent_on(draft.conclusion) and (guess := _untested(draft)).origin:
                found.append(self._worded(guess))
        # Such a premise only names a term, and the variant that rewrote with it says the same.
        found = [guess for guess in found if not any(map(_defines_a_variable, guess.premises))]
        return sorted(dict.fromkeys(found), key=lambda conjecture: conjecture.weight)

    def _holds(self, draft: _Draft) -> bool:
        if not self._tests.holds(draft.premises, draft.conclusion):
            return False
        return draft.conclusion == FALSE or self._tests.meeting(draft.premises) >= LEAST_ROWS

    def _variants(self, view: View, laws: Sequence[Clause]) -> Iterator[_Draft]:
        assert view.target
        goal, facts = view.target.conclusion, view.facts
        instances = [i for clause in view.clauses for i in _instances(clause, [goal, *facts])]
        # A hypothesis with premises of its own is of use where the tests find that these follow.
        facts = list(
            dict.fromkeys(
                instance.conclusion
                for instance in instances
                if all(self._tests.holds(view.facts, premise) for premise in instance.premises)
            )
        )
        if (
            facts
            and not self._tests.meeting(facts)
            and not any(map(self._tests.is_silent_on, facts))
        ):
            yield _Draft(tuple(facts), FALSE)
            return
        equations = [*facts, *(i.conclusion for law in laws for i in _instances(law, [goal]))]
        for conclusion, extra in _disjuncts(goal):
            for equation in equations:
                others = (*(fact for fact in facts if fact != equation), *extra)
                for rewritten in _rewritten(conclusion, equation):
                    yield _Draft(others, rewritten)
            yield _Draft((*facts, *extra), conclusion)

    def _general(self, draft: _Draft) -> _Draft:
        while better := next(filter(self._holds, self._steps(draft)), None):
            draft = better
        return draft

    def _fewer_premises(self, draft: _Draft) -> _Draft:
        while better := next(filter(self._holds, _without_a_premise(draft)), None):
            draft = better
        return draft

    def _steps(self, draft: _Draft) -> Iterator[_Draft]:
        if (pair := sides(draft.conclusion)) and (inner := _differing(*pair)):
            yield replace(draft, conclusion=self._signature.equation(*inner))
        everywhere = list(subterms(*draft.terms))
        parts = [term for term in applications(*draft.terms) if term.sort is not PROP]
        parts.sort(key=size, reverse=True)
        for term in parts:
            if everywhere.count(term) > 1 and term.sort.text != "Bool":
                yield draft.abstracted(term, range(everywhere.count(term)))
        yield from _without_a_premise(draft)
        for term in parts:
            if everywhere.count(term) == 1 and term.sort.text != "Bool":
                yield draft.abstracted(term, [0])
        shareable: list[Term] = [*parts, *variables(*draft.terms)]
        for shared in shareable:
            times = everywhere.count(shared)
            if 2 < times <= MOST_OCCURRENCES and shared.sort.text != "Bool":
                for number in range(
                    2, times if isinstance(shared, Application) else times // 2 + 1
                ):
                    for chosen in combinations(range(times), number):
                        yield draft.abstracted(shared, chosen)

    def _worded(self, draft: _Draft) -> Conjecture:
        premises, conclusion = draft.premises, draft.conclusion
        if conclusion == FALSE and premises:
            last = max(premises, key=size)
            premises, conclusion = tuple(p for p in premises if p != last), self._negated(last)
        return Conjecture.of(premises, conclusion, draft.origin)

    def _negated(self, formula: Term) -> Term:
        opposite = {"Bool.true": "Bool.false", "Bool.false": "Bool.true"}
        if head_of(formula) == "Not":
            return arguments_of(formula)[0]
        if (pair := sides(formula)) and head_of(pair[1]) in opposite:
            symbol = next(
                s for s in self._signature.symbols if s.head == opposite[head_of(pair[1])]
            )
            return self._signature.equation(pair[0], Application(symbol))
        return Application(NOT, (formula,))


def _untested(draft: _Draft) -> _Draft:
    """With a variable for each call that a premise shares with the conclusion."""
    while shared := [
        term
        for term in applications(draft.conclusion)
        if term.symbol.is_own and term.sort is not PROP and term in subterms(*draft.premises)
    ]:
        largest = max(shared, key=size)
        draft = draft.abstracted(largest, range(list(subterms(*draft.terms)).count(largest)))
    return draft


def _defines_a_variable(premise: Term) -> bool:
    return any(isinstance(s, Variable) and s.sort.text != "Bool" for s in sides(premise) or ())


def _without_a_premise(draft: _Draft) -> Iterator[_Draft]:
    for premise in sorted(draft.premises, key=size, reverse=True):
        yield replace(draft, premises=tuple(p for p in draft.premises if p != premise))


def _instances(clause: Clause, terms: Sequence[Term]) -> Iterator[Clause]:
    """Those in which a part of the conclusion occurs in the terms."""
    if not clause.variables:
        yield clause
        return
    patterns = [
        pattern
        for pattern in applications(clause.conclusion)
        if set(clause.variables) <= set(variables(pattern))
    ]
    found = [
        substitution
        for pattern in patterns
        for term in applications(*terms)
        if (substitution := match(pattern, term, clause.variables))
    ]
    for substitution in list({tuple(map(s.get, clause.variables)): s for s in found}.values())[:3]:
        premises = tuple(replaced(premise, substitution) for premise in clause.premises)
        yield Clause((), premises, replaced(clause.conclusion, substitution))


def _disjuncts(goal: Term) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    if head_of(goal) == "Or":
        left, right = arguments_of(goal)
        yield right, (Application(NOT, (left,)),)
        yield left, ()
    else:
        yield goal, ()


def _rewritten(goal: Term, equation: Term) -> Iterator[Term]:
    # The tests will say whether the goal respects an equivalence that is weaker than equality.
    pair = arguments_of(equation)[:2] if head_of(equation) in EQUIVALENCES else sides(equation)
    if pair is None or head_of(pair[1]) in ("Bool.true", "Bool.false"):
        return
    for old, new in (pair, pair[::-1]):
        times = list(subterms(goal)).count(old)
        choices = [range(times)] * (times > 0) + [[at] for at in range(times) if 1 < times <= 3]
        if not isinstance(old, Variable) or old in variables(new):
            yield from (replaced_at([goal], old, new, chosen)[0] for chosen in choices)
        elif times:
            yield replaced(goal, {old: new})


def _differing(left: Term, right: Term) -> tuple[Term, Term] | None:
    """The one argument in which two applications of a function differ."""
    if isinstance(left, Application) and isinstance(right, Application):
        pairs = [p for p in zip(left.arguments, right.arguments, strict=False) if p[0] != p[1]]
        if left.symbol is right.symbol and len(pairs) == 1:
            return pairs[0]
    return None
