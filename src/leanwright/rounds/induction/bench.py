"""One hole's place of work: its goals in Lean, and the lemmas proved for it so far."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, takewhile

from leanwright.lean.document import Document
from leanwright.lean.driver_process import RequestFailed
from leanwright.lean.goal import Constant, Scope, describe
from leanwright.lean.holes import State
from leanwright.lean.statements import assuming, conjecture
from leanwright.refute.program import Program
from leanwright.rounds.induction.conjecture import Conjecture, fresh, numbered
from leanwright.rounds.induction.definitions import Definitions
from leanwright.rounds.induction.signature import Signature, View
from leanwright.rounds.induction.terms import Sort, Symbol, Term, Variable, head_of
from leanwright.search.proof import Proof
from leanwright.search.words import IDENTIFIER, last_component

STEP_SECONDS = 0.6
FOLDS = ("List.foldl", "List.foldr", "Array.foldl", "ForIn.forIn")
"""With one of these, a user can define a recursion and never call a function from itself."""
FOR_LOOPS = [
    "← apply_ite pure",
    "← apply_ite ForInStep.yield",
    "List.range'_concat",
    "List.range_succ",
]
"""They turn a loop whose body branches into a fold, and take the last turn off a range."""


@dataclass(frozen=True)
class Spot:
    """A goal, in an environment that has the first `lemmas` of the bench."""

    state: State
    key: int
    lemmas: int


@dataclass(frozen=True)
class Wording:
    """A conjecture as Lean reads it. `spot` is its goal, with the binders introduced."""

    binders: str
    conclusion: str
    introduces: str
    spot: Spot

    @property
    def statement(self) -> str:
        return f"∀ {self.binders}, {self.conclusion}" if self.binders else self.conclusion


@dataclass(frozen=True)
class Lemma:
    name: str
    conjecture: Conjecture
    wording: Wording | None = None
    """None, like the proof, for a theorem that the file already has."""
    proof: Proof | None = None
    is_reversed: bool = False


class Bench:
    def __init__(self, document: Document, state: State, seconds_left: Callable[[], float]) -> None:
        self.document, self.seconds_left = document, seconds_left
        self.scope = Scope(document, state)
        self.program = Program(document, state)
        self.definitions = Definitions(self.program, self.scope)
        self.signature = Signature(self.program, self.definitions)
        goal = describe(document, state)
        mentioned = [*goal.target.symbols, *(s for h in goal.hypotheses for s in h.symbols)]
        reached = self.definitions.reached_from(mentioned)
        self.unfolded = [constant for constant in reached if constant.kind == "definition"]
        self.predicates = [constant for constant in reached if constant.kind == "inductive"]
        self.folds = not set(FOLDS).isdisjoint(chain(mentioned, *(c.body for c in reached)))
        self.lemmas: list[Lemma] = []
        self.root = self._base = Spot(state, 0, 0)
        self._steps: dict[tuple[int, str], list[Spot] | None] = {}
        self._views: dict[int, View] = {}

    def current(self, spot: Spot) -> Spot:
        """The same goal, where every lemma can be cited."""
        new = [(x.name, x.wording.statement) for x in self.lemmas[spot.lemmas :] if x.wording]
        state = assuming(self.document, spot.state, new) if new else spot.state
        return Spot(state, spot.key, len(self.lemmas))

    def step(self, spot: Spot, tactic: str, seconds: float = STEP_SECONDS) -> list[Spot] | None:
        """The goals that a tactic leaves, or None if it fails."""
        if (spot.key, tactic) not in self._steps:
            if self.seconds_left() <= 0:
                return None
            attempt = self.document.attempt(spot.state, tactic, seconds, keep=True, audit=True)
            works = attempt.succeeded and not (attempt.unfinished or attempt.recursive)
            spots = [Spot(goal.state, goal.key, spot.lemmas) for goal in attempt.subgoals]
            is_plain = all(goal.count == 1 for goal in attempt.subgoals)
            self._steps[spot.key, tactic] = spots if works and is_plain else None
        return self._steps[spot.key, tactic]

    def view(self, spot: Spot) -> View:
        if spot.key not in self._views:
            self._views[spot.key] = self.signature.view(spot.state)
        return self._views[spot.key]

    def stated(self, statement: str, names: str = "") -> Spot | None:
        """A goal for the statement, with these names for its binders. None if it is ill-formed."""
        self._base = self.current(self._base)
        try:
            state = conjecture(self.document, self._base.state, statement)
        except RequestFailed:
            return None
        opening = f"intro {names}" if names else "skip"
        goals = self.document.attempt(state, opening, STEP_SECONDS, keep=True).subgoals
        return Spot(goals[0].state, goals[0].key, self._base.lemmas) if goals else None

    def read(self, formula: str, sort: Sort) -> Term | None:
        """A formula in `a` and `b`, of this sort, and the number `i`."""
        *parameters, _ = Conjecture((), Variable("a", sort)).binders(
            self.view(self.root).context, False
        )
        binders = "".join(text for _, text in parameters)
        statement = f"∀ {binders} (a b : {sort.text}) (i : _root_.Nat), {formula}"
        spot = self.stated(statement, " ".join([*(name for name, _ in parameters), "a b i"]))
        target = self.view(spot).target if spot else None
        return target.conclusion if target else None

    def worded(self, guess: Conjecture) -> Wording | None:
        """With type ascriptions only if Lean would otherwise read something else."""
        for ascribed in (False, True):
            binders = guess.binders(self.view(self.root).context, ascribed)
            text, conclusion = " ".join(text for _, text in binders), guess.text(ascribed)
            statement = f"∀ {text}, {conclusion}" if text else conclusion
            introduces = " ".join(names for names, _ in binders)
            if spot := self.stated(statement, introduces):
                target = self.view(spot).target
                if ascribed or (target and target.conclusion == guess.conclusion):
                    return Wording(text, conclusion, introduces, spot)
        return None

    def unused_name(self, stem: str) -> str:
        taken = {last_component(name) for name in IDENTIFIER.findall(self.document.source.text)}
        taken |= {lemma.name for lemma in self.lemmas}
        free = (name for name in numbered(stem) if name not in taken)
        return fresh((name for name in free if not self.definitions.exists(name)), taken)

    def lemma_for(self, guess: Conjecture) -> Lemma | None:
        return next((lemma for lemma in self.lemmas if lemma.conjecture == guess), None)

    def predicate(self, formula: Term) -> Constant | None:
        """The user's inductive predicate that the formula applies."""
        return next((c for c in self.predicates if c.name == head_of(formula)), None)

    def lasting(self, among: Iterable[Symbol]) -> list[Symbol]:
        """Without the definitions that `simp` always unfolds: a rule that made one would loop."""
        plain = (c.name for c in self.unfolded if not c.recursive)
        abbreviations = {name for name in plain if not self.definitions.patterns(name)}
        return [symbol for symbol in among if symbol.head not in abbreviations]

    @cached_property
    def equations(self) -> dict[str, list[str]]:
        """How `simp` is to unfold each definition.

        Given the name of one with nested patterns, it would unfold it to a stuck `match`, and a
        case split there can lead to another without end.
        """
        found = {}
        for constant in (c for c in self.unfolded if c not in self.unguarded):
            name = constant.spelling
            is_nested = self.definitions.patterns(constant.name) > 1
            numbers = count(1) if is_nested else ()
            listed = takewhile(self._exists, (f"{name}.eq_{number}" for number in numbers))
            found[name] = list(listed) or [name]
        return found

    @cached_property
    def unguarded(self) -> list[Constant]:
        """The recursive definitions whose recursive calls no pattern guards."""
        return [c for c in self.unfolded if c.recursive and not self.definitions.patterns(c.name)]

    def _exists(self, name: str) -> bool:
        return self.document.attempt(self.root.state, f"have := @{name}", 10).succeeded

    @property
    def rules(self) -> list[str]:
        """What `simp` always gets."""
        oriented = [x for x in self.lemmas if x.conjecture.is_rule]
        return [
            *chain(*self.equations.values()),
            *FOR_LOOPS * self.folds,
            *("← " * x.is_reversed + x.name for x in oriented),
        ]

    @property
    def laws(self) -> list[Lemma]:
        """The lemmas that could make `simp` loop, such as commutativity."""
        return [lemma for lemma in self.lemmas if not lemma.conjecture.is_rule]
