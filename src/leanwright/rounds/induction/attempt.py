"""One deep attempt on a hole."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from leanwright.lean.document import Document
from leanwright.lean.holes import Hole
from leanwright.rounds.induction import schemes, stock
from leanwright.rounds.induction.assembly import Assembled, assemble
from leanwright.rounds.induction.bench import Bench
from leanwright.rounds.induction.planner import Claim, Planner
from leanwright.rounds.induction.terms import arguments_of
from leanwright.rounds.induction.testing import Tests
from leanwright.rounds.journal import Journal
from leanwright.rounds.memory import Memory
from leanwright.rounds.tree import Budget, Tree
from leanwright.search.proof import Proof

SUB_PROVER_SHARE = 0.2
"""Of the time, so that one plan that goes astray cannot starve the rest."""


@dataclass(frozen=True)
class Allotment:
    seconds: float
    setting: str
    """The flags that fix the budget. A failed path is retried only if they or the file change."""


class DeepAttempt:
    def __init__(self, document: Document, hole: Hole) -> None:
        self._hole, self.clock = hole, document.clock()
        self.bench = Bench(document, hole.states[0], lambda: 1)
        self._planner: Planner | None = None

    @property
    def is_about_recursion(self) -> bool:
        """Whether the goal speaks of a recursive definition of the user's."""
        own = self.bench.unfolded
        return any(c.recursive or self.bench.folds for c in own) or bool(self.bench.predicates)

    @property
    def is_testable(self) -> bool:
        """Under an inductive predicate of the user's, it is enough that its arguments are."""
        if (target := self.bench.view(self.bench.root).target) is None:
            return False
        formula, tests = target.conclusion, Tests(self.bench.program, rows=12)
        parts = arguments_of(formula) if self.bench.predicate(formula) else [formula]
        return not any(map(tests.is_silent_on, parts))

    @property
    def account(self) -> str:
        """Of an attempt that failed."""
        lemmas = sum(lemma.wording is not None for lemma in self.bench.lemmas)
        stuck = f"; stuck at {self._planner.stuck_at}" if self._planner else ""
        return f"no plan succeeded, with {lemmas} lemmas proved{stuck}"

    def run(
        self,
        memory: Memory,
        problem_id: str,
        allotment: Allotment,
        gate: Callable[[Assembled], str | None],
    ) -> bool:
        """`gate` is given each finished proof, and says why it is refused, if it is."""
        bench = self.bench
        bench.seconds_left = lambda: allotment.seconds - self.clock()
        if (truths := bench.stated("true = false")) is not None:
            bench.view(truths)
        spot, openings = bench.root, []
        while (tactic := schemes.opening(bench, bench.view(spot))) and (
            goals := bench.step(spot, tactic)
        ):
            spot = goals[0]
            openings.append(tactic)
        if bench.view(spot).target is None:
            return False

        def judge(proof: Proof) -> str | None:
            for tactic in reversed(openings):
                proof = Proof(tactic, (proof,))
            assembled = assemble(bench, self._hole, proof)
            return gate(assembled) if assembled else "the proof does not elaborate in the file"

        text = hashlib.sha256(bench.document.source.text.encode()).hexdigest()
        journal = Journal(memory, problem_id, f"{text} {allotment.setting}")
        stock.adopt(bench)
        stock.recall(bench, journal)
        planner = self._planner = Planner(bench, judge, partial(stock.remember, journal))
        seconds = bench.seconds_left()
        budget = Budget(slots=1, prover_seconds=SUB_PROVER_SHARE * seconds, seconds=seconds)
        goal = Claim(bench.view(spot).text, spot)
        planner.stuck_at = goal.text
        return Tree(planner, journal, budget, self.clock).solve(goal) is not None
