"""The tree of plans and lemmas, rebuilt from a problem's memory."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from leanwright.rounds.memory import Json, Memory
from leanwright.state.run_record import TreeLink

MAX_DEPTH = 12
STATUSES = {"screened": "stuck", "selected": "unfinished", "screening": "unfinished"}


@dataclass(eq=False)
class Counterexample:
    claim: str
    example: str


@dataclass(eq=False)
class PlanNode:
    """The tries of one idea on one goal, over all generations."""

    summary: str
    status: str = ""
    ids: set[str] = field(default_factory=set)
    subgoals: list[str] = field(default_factory=list)
    stuck_points: list[str] = field(default_factory=list)
    counterexamples: list[Counterexample] = field(default_factory=list)
    lemmas: dict[str, "GoalNode"] = field(default_factory=dict)


@dataclass(eq=False)
class GoalNode:
    text: str
    name: str = ""
    is_solved: bool = False
    plans: dict[str, PlanNode] = field(default_factory=dict)
    counterexamples: list[Counterexample] = field(default_factory=list)


class PlanTree:
    """Agents may write anything to memory, so no record's shape is taken for granted."""

    def __init__(self, memory: Memory, link: TreeLink) -> None:
        self._memory, self._link = memory, link
        self.problem_id = link.problem_id
        self.roots: dict[str, GoalNode] = {}
        self.counterexamples: list[Counterexample] = []
        """Those to claims that are not in the tree."""
        self.plans_left_out = 0
        self._goals: list[GoalNode] = []
        self._plans: dict[str, PlanNode] = {}
        self._read_plans()
        if self.roots:
            self._read_rounds()
            self._read_stuck_points()
            self._read_lemmas()
        self._read_counterexamples()

    @property
    def size(self) -> int:
        return sum(len(goal.plans) for goal in self._goals)

    def prune(self, most: int) -> None:
        """Keeps this many plans: those that led to a proof first, and then the shallow ones."""
        queue: list[tuple[bool, int, int, GoalNode, PlanNode]] = []
        order, kept, size = count(), set[PlanNode](), self.size

        def offer(goals: dict[str, GoalNode], depth: int) -> None:
            for goal in goals.values() if depth < MAX_DEPTH else ():
                for plan in goal.plans.values():
                    heapq.heappush(queue, (plan.status != "solved", depth, next(order), goal, plan))

        offer(self.roots, 0)
        reached = set[GoalNode]()
        while queue and len(kept) < most:
            _, depth, _, goal, plan = heapq.heappop(queue)
            reached.add(goal)
            kept.add(plan)
            offer(plan.lemmas, depth + 1)
        for goal in self._goals:
            goal.plans = {key: plan for key, plan in goal.plans.items() if plan in kept}
        for goals in (self.roots, *(plan.lemmas for plan in kept)):
            for text in [text for text, goal in goals.items() if goal not in reached]:
                del goals[text]
        self.plans_left_out = size - len(kept)

    def _records(self, channel: str) -> list[Json]:
        link = self._link
        return self._memory.records(link.problem_id, channel, (link.began, link.ended))

    def _read_plans(self) -> None:
        for record in (r for r in self._records("subgoals") if "plan_summary" in r):
            plan_id, text = str(record.get("plan_id")), str(record.get("goal", ""))
            if plan_id not in self._plans:
                parent = self._plans.get(str(record.get("parent_plan_id")))
                siblings = parent.lemmas if parent else self.roots
                if text not in siblings:
                    self._goals.append(siblings.setdefault(text, GoalNode(text)))
                summary = str(record["plan_summary"])
                self._plans[plan_id] = siblings[text].plans.setdefault(summary, PlanNode(summary))
            plan, status = self._plans[plan_id], str(record.get("status", "proposed"))
            plan.ids.add(plan_id)
            plan.status = STATUSES.get(status, status)
            plan.subgoals = [each for each in _texts(record.get("subgoals")) if each != text]

    def _read_rounds(self) -> None:
        for event in self._records("events"):
            for key in ("successful", "failed", "cancelled"):
                for plan in self._named(event.get(f"{key}_plan_ids")):
                    if plan.status in ("stuck", "unfinished"):
                        plan.status = "solved" if key == "successful" else key
        for goal in self._goals:
            goal.is_solved = any(plan.status == "solved" for plan in goal.plans.values())

    def _named(self, plan_ids: object) -> Iterator[PlanNode]:
        return (self._plans[plan_id] for plan_id in _texts(plan_ids) if plan_id in self._plans)

    def _read_stuck_points(self) -> None:
        for record in self._records("failed_paths"):
            if record.get("record_type") in ("plan_failure", "branch_failure"):
                for plan in self._named(record.get("plan_ids")):
                    plan.stuck_points = list(dict.fromkeys(_texts(record.get("evidence"))))

    def _read_lemmas(self) -> None:
        names = {
            str(record.get("statement")): str(record["lemma"].get("name", ""))
            for record in self._records("immediate_conclusions")
            if isinstance(record.get("lemma"), dict)
        }
        for goal in self._goals:
            goal.name = names.get(goal.text, "") if goal.is_solved else ""

    def _read_counterexamples(self) -> None:
        refuted = {
            (str(record.get("target_claim")), str(record.get("candidate_counterexample"))): None
            for record in self._records("counterexamples")
            if record.get("status") == "refuted"
        }
        plans = dict.fromkeys(self._plans.values())
        for claim, example in refuted:
            homes = [goal.counterexamples for goal in self._goals if goal.text == claim]
            homes = homes or [plan.counterexamples for plan in plans if claim in plan.subgoals]
            for home in homes or [self.counterexamples]:
                home.append(Counterexample(claim, example))


def _texts(value: object) -> list[str]:
    return [str(each) for each in value] if isinstance(value, list) else []
