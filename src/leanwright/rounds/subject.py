"""What a round needs to know of its problem, be that a Lean goal or a claim in prose."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel

Goal = TypeVar("Goal")


@dataclass(frozen=True)
class Sources:
    """What in memory a plan draws on."""

    examples: tuple[str, ...] = ()
    counterexamples: tuple[str, ...] = ()
    search_results: tuple[str, ...] = ()


@dataclass(frozen=True)
class Plan:
    summary: str
    """Its idea. No two plans of one goal and generation share it."""
    subgoals: tuple[str, ...] = ()
    motivation: tuple[str, ...] = ()
    depth: int | None = None
    """How many levels of sub-provers it may have, if fewer than the tree allows."""
    sources: Sources = field(default_factory=Sources)


class Proved(BaseModel):
    subgoal: str
    proof: str


class Unproved(BaseModel):
    subgoal: str
    reason: str


class Report(BaseModel):
    plan_id: str = ""
    subagent_id: str = ""
    status: Literal["solved", "failed", "cancelled"]
    proved: list[Proved] = []
    unproved: list[Unproved] = []
    stuck_points: list[str] = []


class PlanFailure(BaseModel):
    plan_id: str
    stuck_points: list[str]


class KeyFailures(BaseModel):
    record_type: Literal["key_failures_summary"] = "key_failures_summary"
    failed_plan_ids: list[str]
    plan_failures: list[PlanFailure]
    common_failures: list[str]
    implications_for_next_plans: list[str]


@dataclass(frozen=True)
class Assignment(Generic[Goal]):
    """What one sub-prover is given."""

    problem_id: str
    goal: Goal
    plan: Plan
    plan_id: str
    stuck_points: Sequence[str]
    others_stuck_points: Mapping[str, Sequence[str]]
    depth_left: int
    """The levels of sub-provers that a subgoal given to `recurse` may have."""
    recurse: Callable[[Goal], Report | None]
    """Proves a subgoal by a round of its own."""
    seconds_left: Callable[[], float]


class Subject(ABC, Generic[Goal]):
    """With more than one slot, `pursue` and `verify` are called from several threads."""

    waits_for_all = False
    """Whether the other sub-provers go on once one has succeeded."""
    records_verdicts = False
    """Whether `verify` itself writes to `verification_reports`."""

    def describe(self, goal: Goal) -> str:
        return str(goal)

    @abstractmethod
    def plans(self, goal: Goal, failures: Sequence[KeyFailures]) -> Sequence[Plan]:
        """The next generation, given how each earlier one failed. None ends the attempt."""

    @abstractmethod
    def screen(self, goal: Goal, plan: Plan) -> Report:
        """Tries the plan's subgoals directly."""

    @abstractmethod
    def pursue(self, assignment: Assignment[Goal]) -> Report:
        """The sub-prover."""

    @abstractmethod
    def verify(self, goal: Goal, report: Report) -> str | None:
        """Assembles a solved plan and has it judged. Returns why it was rejected, if it was."""

    def chosen(self, goal: Goal, screened: Mapping[Plan, Report]) -> Sequence[Plan]:
        """The plans that deserve a sub-prover, in the order in which they should queue."""
        return list(screened)

    def learned(self, goal: Goal, failures: KeyFailures) -> KeyFailures:
        """Adds what the failures share beyond stuck points that are equal word for word."""
        return failures
