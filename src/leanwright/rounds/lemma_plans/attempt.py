"""One round of a model's plans for a hole."""

import time

from leanwright.rounds.journal import Journal
from leanwright.rounds.lemma_plans.planner import LemmaPlanner, Target
from leanwright.rounds.memory import Memory
from leanwright.rounds.tree import Budget, Tree
from leanwright.sketch.outline import Sketch
from leanwright.sketch.proposer import Judge, Proposer

GENERATIONS = 3
MOST_CALLS = 40


def run_plans(
    proposer: Proposer, goal: str, blank: Sketch, memory: Memory, problem_id: str, judge: Judge
) -> bool:
    """Whether the judge accepted a proof. The sub-provers take turns, on one driver."""
    # No plan is skipped for having failed before: the cause may have been an outage, and with the
    # reply cache a second try costs no tokens.
    journal = Journal(memory, problem_id, setting=str(time.time_ns()))
    proposer.calls_left = MOST_CALLS
    seconds = proposer.deadline - time.monotonic()
    budget = Budget(slots=1, generations=GENERATIONS, seconds=seconds)
    tree = Tree(LemmaPlanner(proposer, journal, judge), journal, budget)
    return tree.solve(Target(goal, blank, is_root=True)) is not None
