"""Proves a case of an induction: simplify, split, close; where stuck, ask for a lemma."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from leanwright.refute.spelling import bracketed
from leanwright.rounds.induction import invariants, predicates, schemes
from leanwright.rounds.induction.bench import Bench, Lemma, Spot
from leanwright.rounds.induction.conjecture import Conjecture, numbered
from leanwright.rounds.induction.inductions import over_members
from leanwright.rounds.induction.signature import View
from leanwright.rounds.induction.terms import Term, head_of, written
from leanwright.search.proof import Proof

GRIND_SECONDS = 0.25


@dataclass(frozen=True)
class Allowance:
    """What may still be done on the way from a case to any one of its leaves."""

    steps: int = 20
    unblockings: int = 3
    lemmas: int = 6
    inversions: int = 3
    introductions: int = 3
    may_retry: bool = True
    may_induct: bool = True
    split: frozenset[Term] = frozenset()


Helper = Callable[[View], Iterable[tuple[Conjecture, Lemma]]]
"""Proves lemmas that bear on a stuck goal, one at a time, as they are asked for."""


@dataclass
class Waterfall:
    bench: Bench
    helper: Helper | None = None
    stuck: list[Spot] = field(default_factory=list)

    def after(self, spot: Spot, tactic: str, allowance: Allowance | None = None) -> Proof | None:
        """A proof that starts with this tactic."""
        allowance = allowance or Allowance()
        spot = self.bench.current(spot)
        goals = self.bench.step(spot, tactic)
        if goals is None or not allowance.steps:
            return None
        children = []
        for goal in goals:
            if not (child := self.prove(goal, replace(allowance, steps=allowance.steps - 1))):
                return None
            children.append(child)
        return Proof(tactic, tuple(children))

    def prove(self, spot: Spot, allowance: Allowance | None = None) -> Proof | None:
        bench, allowance = self.bench, allowance or Allowance()
        spot = bench.current(spot)
        goals = bench.step(spot, tactic := self._simp_all)
        if goals is None:
            return self._cautiously(spot, allowance)
        if not goals:
            return Proof(tactic)
        lost = bench.view(spot).names - bench.view(goals[0]).names
        child = self._simplified(goals[0], allowance)
        if not child and allowance.may_retry and any(name.startswith("ih") for name in lost):
            return self._cautiously(spot, replace(allowance, may_retry=False))
        return child and Proof(tactic, (child,))

    def _cautiously(self, spot: Spot, allowance: Allowance) -> Proof | None:
        """`simp_all` may loop on an induction hypothesis, or simplify it away by its own use."""
        bench = self.bench
        spot = bench.current(spot)
        context = bench.view(spot).context
        safe = [e.name for e in context if e.clauses and not e.is_hidden and "ih" not in e.name]
        for lemmas, place in ((bench.rules, " at *"), ([*bench.rules, *safe], "")):
            tactic = f"simp [{', '.join(lemmas)}]{place}"
            if bench.step(spot, tactic) is not None:
                return self.after(spot, tactic, allowance)
        return self._simplified(spot, allowance)

    @property
    def _simp_all(self) -> str:
        return f"simp_all [{', '.join(self.bench.rules)}]"

    def _simplified(self, spot: Spot, allowance: Allowance) -> Proof | None:
        bench = self.bench
        view = bench.view(spot)
        if tactic := schemes.opening(bench, view):
            return self.after(spot, tactic, allowance)
        if (name := schemes.solved_variable(view)) and bench.step(spot, f"subst {name}"):
            return self.after(spot, f"subst {name}", allowance)
        for tactic, left in self._splits(spot, view.branches, allowance):
            return self.after(spot, tactic, left)
        if proof := self._closed(spot):
            return proof
        if view.target and head_of(view.target.conclusion) in ("And", "Iff"):
            return self.after(spot, "constructor", allowance)
        for entry in view.context:
            if [head_of(c.conclusion) for c in entry.clauses if not c.binders] == ["Or"]:
                tactic = f"rcases {entry.name} with {entry.name} | {entry.name}"
                if bench.step(spot, tactic):
                    return self.after(spot, tactic, allowance)
        for tactic, left in self._splits(spot, schemes.boolean_tests(view), allowance):
            return self.after(spot, tactic, left)
        if proof := self._by_rules(spot, view, allowance):
            return proof
        for tactic in islice(over_members(bench, view), int(allowance.may_induct)):
            if proof := self.after(spot, tactic, replace(allowance, may_induct=False)):
                return proof
        return self._unstuck(spot, view, allowance)

    def _by_rules(self, spot: Spot, view: View, allowance: Allowance) -> Proof | None:
        """Those of an inductive predicate."""
        if allowance.inversions:
            for tactic in predicates.inversions(self.bench, view):
                if self.bench.step(spot, tactic) is not None:
                    left = replace(allowance, inversions=allowance.inversions - 1)
                    return self.after(spot, tactic, left)
        if not allowance.introductions:
            return None
        left = replace(allowance, introductions=allowance.introductions - 1)
        proofs = (self.after(spot, t, left) for t in predicates.introductions(self.bench, view))
        return next(filter(None, proofs), None)

    def _unstuck(self, spot: Spot, view: View, allowance: Allowance) -> Proof | None:
        earlier = list(self.stuck)
        left = replace(allowance, unblockings=allowance.unblockings - 1, split=frozenset())
        blockers = schemes.blockers(view) if allowance.unblockings else ()
        tactic = next((tactic for tactic, _ in self._splits(spot, blockers, left)), None)
        if allowance.unblockings:
            unrollings = schemes.unrollings(self.bench, view)
            tactic = tactic or next((t for t in unrollings if self.bench.step(spot, t)), None)
        proof = Waterfall(self.bench).after(spot, tactic, left) if tactic else None
        if self.helper and not proof:
            proof = self._by_lemma(spot, view, allowance)
            if tactic and not proof:
                proof = self.after(spot, tactic, left)
        self.stuck = earlier if proof else [*earlier, spot]
        return proof

    def _splits(
        self, spot: Spot, terms: Iterable[Term], allowance: Allowance
    ) -> Iterator[tuple[str, Allowance]]:
        for term in terms:
            for tactic in schemes.splits(self.bench, self.bench.view(spot), term):
                if term not in allowance.split and self.bench.step(spot, tactic) is not None:
                    repeats = frozenset([term] if head_of(term) and "split" not in tactic else [])
                    yield tactic, replace(allowance, split=allowance.split | repeats)

    def _closed(self, spot: Spot) -> Proof | None:
        bench = self.bench
        spot, laws = bench.current(spot), [lemma.name for lemma in bench.laws]
        own = (constant.spelling for constant in [*bench.unguarded, *bench.predicates])
        hints = ", ".join([*own, *invariants.hints(bench)])
        tactics = [f"grind [{hints}]" if hints else "grind"]
        if laws:
            shuffles = [x.name for x in bench.laws if x.conjecture.is_permutation]
            tactics += [f"simp_all [{', '.join([*bench.rules, *shuffles])}]"] * bool(shuffles)
            tactics += [f"grind [{', '.join(laws)}]"] * (len(shuffles) < len(laws))
        closing = (t for t in tactics if bench.step(spot, t, GRIND_SECONDS) == [])
        return next(map(Proof, closing), None)

    def _by_lemma(self, spot: Spot, view: View, allowance: Allowance) -> Proof | None:
        if not (self.helper and allowance.lemmas):
            return None
        left = replace(allowance, lemmas=allowance.lemmas - 1)
        for guess, lemma in self.helper(view):
            spot = self.bench.current(spot)
            if guess.instance is not None and (proof := self._citing(spot, view, guess, lemma)):
                return proof
            if guess.is_rule and self._is_rewritten(spot):
                return self.prove(spot, left)
            if proof := self._closed(spot):
                return proof
        return None

    def _is_rewritten(self, spot: Spot) -> bool:
        goals = self.bench.step(spot, f"simp [{', '.join(self.bench.rules)}] at *")
        return goals is not None and [goal.key for goal in goals] != [spot.key]

    def _citing(self, spot: Spot, view: View, guess: Conjecture, lemma: Lemma) -> Proof | None:
        if guess.is_rule and self.bench.step(spot, self._simp_all) == []:
            return Proof(self._simp_all)
        for tactic in citations(self.bench, view, guess, lemma):
            if goals := self.bench.step(spot, tactic):
                child = self._closed(goals[0]) or Waterfall(self.bench).prove(goals[0])
                return child and Proof(tactic, (child,))
        return None


def citations(bench: Bench, view: View, guess: Conjecture, lemma: Lemma) -> Iterator[str]:
    label = schemes.Names(bench, view).new(numbered("key"))
    for ascribed in (False, True):
        arguments = (bracketed(written(term, ascribed)) for term in guess.instance or ())
        yield " ".join([f"have {label} := {lemma.name}", *arguments])
