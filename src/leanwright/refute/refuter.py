"""Proves a goal `¬ P`, from a witness or by tactics."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice

from leanwright.lean.document import Document
from leanwright.lean.goal import Constant, Scope, describe
from leanwright.lean.holes import State
from leanwright.refute.claim import Claim, Witness
from leanwright.refute.primitives import Unevaluable
from leanwright.refute.program import Program, dotted

LIBRARIES = ("Init", "Std", "Lean", "Batteries", "Mathlib")
DECIDERS = ("decide", "decide +kernel")
TACTIC_SECONDS = 3.0
LEAST_TACTIC_SECONDS = 0.5
"""A witness found as time runs out still gets its check."""
NESTED_INSTANCES = 3_000
MOST_NESTING = 4


def is_users(constant: Constant) -> bool:
    return constant.module.partition(".")[0] not in LIBRARIES


def is_own_definition(constant: Constant) -> bool:
    return constant.kind == "definition" and is_users(constant)


@dataclass(frozen=True)
class Refutation:
    tactics: str
    """Checked by the driver's kernel, and resting on no unfinished lemma."""
    witness: Witness | None = None


@dataclass
class Refuter:
    document: Document
    denial: State
    seconds_left: Callable[[], float]
    allow_native: bool = False
    searches_left: int = 0
    """How often the library may still be asked for a lemma that settles a goal."""
    last_error: str | None = None
    program: Program = field(init=False)

    def __post_init__(self) -> None:
        self.program = Program(self.document, self.denial)
        self._scope = Scope(self.document, self.denial)

    def by_deciding(self) -> Refutation | None:
        return self._checked(self._first(self.denial, self._deciders()))

    def by_tactics(self) -> Refutation | None:
        return self._checked(self._deny(self.denial, 0))

    def by_witness(self, witness: Witness) -> Refutation | None:
        return self._checked(self._instantiate(self.denial, witness, 0), witness)

    def _checked(self, tactics: str | None, witness: Witness | None = None) -> Refutation | None:
        if tactics is None:
            return None
        return Refutation(tactics, witness) if self._closes(self.denial, tactics) else None

    def _seconds(self) -> float:
        return min(TACTIC_SECONDS, max(LEAST_TACTIC_SECONDS, self.seconds_left()))

    def _closes(self, state: State, tactics: str) -> bool:
        attempt = self.document.attempt(state, tactics, self._seconds(), kernel=True, audit=True)
        return attempt.status == "closed" and not attempt.unfinished

    def _settles(self, state: State, tactic: str) -> bool:
        """Whether it closes the first of the state's goals."""
        attempt = self.document.attempt(state, f"· {tactic}", self._seconds(), audit=True)
        return attempt.succeeded and not attempt.unfinished

    def _first(self, state: State, tactics: Iterable[str]) -> str | None:
        for number, tactic in enumerate(tactics):
            if number >= len(DECIDERS) and self.seconds_left() <= 0:
                return None
            if self._closes(state, tactic):
                return tactic
        return None

    def _deciders(self) -> list[str]:
        return [*DECIDERS, *["native_decide"] * self.allow_native]

    def _closers(self, state: State) -> Iterator[str]:
        yield from (*DECIDERS, "rfl", "omega", "nofun", "simp")
        names = [*describe(self.document, state).target.symbols, *map(dotted, self.program.fetched)]
        own = [
            constant.spelling
            for constant in self._scope.constants(dict.fromkeys(names))
            if is_own_definition(constant)
        ]
        listed = f" [{', '.join(own)}]" if own else ""
        yield from (f"{tactic}{listed}" for tactic in ("simp +decide", "norm_num", "grind"))
        yield from (f"simp{listed} <;> omega", f"simp{listed} <;> grind", "linarith", "nlinarith")
        yield from ("(intros; split <;> omega)", "(intro h; cases h <;> contradiction)")
        yield from ("repeat constructor", *self._deciders()[len(DECIDERS) :])

    def _from_library(self, state: State) -> str | None:
        if self.searches_left <= 0 or self.seconds_left() <= 0:
            return None
        self.searches_left -= 1
        found = self.document.attempt(state, "exact?", self.seconds_left(), suggest=True)
        return self._first(state, found.suggestions if found.status == "closed" else [])

    def _deny(self, state: State, depth: int) -> str | None:
        """`¬ P`, for a `P` of any shape."""
        return (
            self._first(state, self._closers(state))
            or (self._by_shape(state, depth + 1) if depth < MOST_NESTING else None)
            or self._from_library(state)
        )

    def _by_shape(self, state: State, depth: int) -> str | None:
        for claim in Claim.all_of(self.program, state, unfold=True):
            if claim.binders:
                with suppress(Unevaluable):
                    if proof := self._by_testing(state, claim, depth):
                        return proof
                continue
            steps = {
                "And": ["refine mt And.left ?_", "refine mt And.right ?_"],
                "Iff": ["refine mt Iff.mp ?_", "refine mt Iff.mpr ?_"],
                "Or": ["refine not_or.mpr ⟨?_, ?_⟩"],
                "Eq": ["refine mt congrFun ?_"],
            }
            for step in steps.get(claim.head, []):
                attempt = self.document.attempt(state, step, self._seconds(), keep=True)
                parts = [self._deny(goal.state, depth) for goal in attempt.subgoals]
                if parts and all(parts):
                    return _script(step, [part for part in parts if part])
        return None

    def _by_testing(self, state: State, claim: Claim, depth: int) -> str | None:
        instances = chain(
            islice(claim.enumerated(), NESTED_INSTANCES),
            islice(claim.sampled(0), NESTED_INSTANCES),
        )
        witnesses = islice(claim.witnesses(instances, lambda: self.seconds_left() > 0), 3)
        return next(filter(None, (self._instantiate(state, w, depth) for w in witnesses)), None)

    def _instantiate(self, state: State, witness: Witness, depth: int) -> str | None:
        use = f"absurd ({'' if witness.is_explicit else '@'}claim {witness.arguments}) ?_"
        premises = witness.arguments.count("?_")
        # A conclusion may mention the proofs of the premises, so these are settled first.
        proofs: list[str] = []
        while True:
            step = f"intro claim\nrefine {_filled(use, proofs)}"
            attempt = self.document.attempt(
                state,
                f"{step}\nall_goals try clear claim",
                self._seconds(),
                keep=True,
                explain=True,
            )
            if not attempt.subgoals:
                self.last_error = next(iter(attempt.messages), attempt.status)
                return None
            goal = attempt.subgoals[0].state
            if len(proofs) == premises:
                break
            closing = (tactic for tactic in self._closers(goal) if self._settles(goal, tactic))
            if not (proof := next(closing, None)):
                self.last_error = f"no tactic proves the premise\n{attempt.goals[0]}"
                return None
            proofs.append(proof)
        if not (proof := self._deny(goal, depth)):
            self.last_error = f"no tactic proves\n{attempt.goals[0]}"
            return None
        whole = f"intro claim\nexact {_filled(use, [*proofs, proof])}"
        if "\n" not in proof and self._closes(state, whole):
            return whole
        return _script(step, [proof])


def _filled(term: str, proofs: Sequence[str]) -> str:
    for proof in proofs:
        term = term.replace("?_", f"(by {proof})", 1)
    return term


def _script(step: str, parts: Sequence[str]) -> str:
    if len(parts) > 1:
        parts = ["· " + part.replace("\n", "\n  ") for part in parts]
    return "\n".join([step, *parts])
