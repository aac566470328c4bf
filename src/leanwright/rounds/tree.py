"""The recursive round: plan, screen, give each stuck plan a sub-prover, learn, and plan again."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic

from leanwright.errors import BadInput, FileChanged
from leanwright.lean.cancel import Cancelled, Workers, cancellable, check_cancelled
from leanwright.rounds.budget import Budget as Budget
from leanwright.rounds.journal import Journal, subagent_id
from leanwright.rounds.subject import Assignment, Goal, KeyFailures, Plan, Report, Subject


@dataclass(frozen=True)
class _Node(Generic[Goal]):
    goal: Goal
    parent_plan: str
    depth_left: int
    deadline: float


class Tree(Generic[Goal]):
    def __init__(
        self,
        subject: Subject[Goal],
        journal: Journal,
        budget: Budget | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._subject, self._journal, self._clock = subject, journal, clock
        self._budget = budget or Budget()
        self._slots = threading.Semaphore(self._budget.slots)
        self._verifying = threading.RLock()

    def solve(self, goal: Goal) -> Report | None:
        """The report that the verifier accepted."""
        deadline = self._clock() + self._budget.seconds
        with self._slots:
            return self._solve(_Node(goal, "", self._budget.depth, deadline))

    def _solve(self, node: _Node[Goal]) -> Report | None:
        failures: list[KeyFailures] = []
        while len(failures) < self._budget.generations and self._clock() < node.deadline:
            if not (plans := self._subject.plans(node.goal, failures)):
                break
            text = self._subject.describe(node.goal)
            ids = {
                p: self._journal.plan_id(node.parent_plan, text, len(failures), p) for p in plans
            }
            reports = self._generation(node, ids, failures)
            if solved := next((report for report in reports if report.status == "solved"), None):
                return solved
            learn = partial(self._subject.learned, node.goal)
            failures.append(self._journal.key_failures(reports, learn))
        return None

    def _generation(
        self, node: _Node[Goal], ids: Mapping[Plan, str], failures: list[KeyFailures]
    ) -> list[Report]:
        journal, text = self._journal, self._subject.describe(node.goal)
        journal.event("plans_proposed", list(ids.values()), text)
        reports: dict[Plan, Report] = {}
        screened: dict[Plan, Report] = {}
        for plan, plan_id in ids.items():
            if (stuck := journal.failed_before.get(plan_id)) is not None:
                reports[plan] = Report(plan_id=plan_id, status="failed", stuck_points=stuck)
                continue
            if self._clock() >= node.deadline:
                return list(reports.values())
            report = self._judged(node, plan_id, self._subject.screen(node.goal, plan))
            reports[plan] = screened[plan] = report
            is_solved = report.status == "solved"
            journal.plan(text, plan_id, plan, "solved" if is_solved else "screened", failures)
            if is_solved:
                return [report]
            journal.failure("plan", "stuck when tried directly", [report])
        chosen = self._subject.chosen(node.goal, reports) if node.depth_left else []
        if pursued := {plan: screened[plan] for plan in chosen if plan in screened}:
            for plan, report in zip(pursued, self._round(node, pursued), strict=True):
                reports[plan] = report
                if report.status != "cancelled":
                    journal.plan(text, report.plan_id, plan, report.status, failures)
        return list(reports.values())

    def _round(self, node: _Node[Goal], screened: Mapping[Plan, Report]) -> list[Report]:
        stuck = {report.plan_id: report.stuck_points for report in screened.values()}
        self._journal.round(stuck, None)
        won = threading.Event()

        def run(plan: Plan) -> Report:
            plan_id = screened[plan].plan_id
            try:
                with cancellable(won), self._slots:
                    check_cancelled()
                    return self._sub_prove(node, plan, plan_id, stuck, won)
            except Cancelled:
                check_cancelled()
                return Report(plan_id=plan_id, subagent_id=subagent_id(plan_id), status="cancelled")

        with self._waiting():
            if self._budget.slots == 1:
                reports = list(map(run, screened))
            else:
                with Workers(len(screened)) as workers, cancellable() as stop:
                    try:
                        reports = list(workers.map(run, screened))
                    finally:
                        stop.set()
        if self._subject.waits_for_all:
            reports = self._first_accepted(node, reports)
        self._journal.round(stuck, reports)
        if all(report.status != "solved" for report in reports):
            self._journal.failure("round", "no sub-prover solved its plan", reports)
        return reports

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        self._slots.release()
        try:
            yield
        finally:
            self._slots.acquire()

    def _sub_prove(
        self,
        node: _Node[Goal],
        plan: Plan,
        plan_id: str,
        stuck: Mapping[str, list[str]],
        won: threading.Event,
    ) -> Report:
        if self._clock() >= node.deadline:
            raise Cancelled
        deadline = min(node.deadline, self._clock() + self._budget.prover_seconds)
        depth = min(node.depth_left, plan.depth or node.depth_left) - 1
        below = _Node(node.goal, plan_id, depth, deadline)
        assignment = Assignment(
            self._journal.problem_id,
            node.goal,
            plan,
            plan_id,
            stuck[plan_id],
            {other: points for other, points in stuck.items() if other != plan_id},
            depth,
            lambda goal: self._solve(replace(below, goal=goal)),
            lambda: deadline - self._clock(),
        )
        try:
            report = Report.model_validate(self._subject.pursue(assignment))
        except (BadInput, FileChanged):
            raise
        except Exception as error:
            report = Report(status="failed", stuck_points=[f"the sub-prover crashed: {error!r}"])
        if report.status == "failed" and self._clock() >= deadline:
            report.stuck_points.append("the sub-prover ran out of time")
        report.subagent_id = subagent_id(plan_id)
        with self._verifying:
            check_cancelled()
            report = self._judged(node, plan_id, report, verify=not self._subject.waits_for_all)
            if report.status == "solved" and not self._subject.waits_for_all:
                won.set()
        if report.status == "failed":
            self._journal.failure("branch", "its sub-prover failed", [report])
        return report

    def _first_accepted(self, node: _Node[Goal], reports: list[Report]) -> list[Report]:
        """Solved plans after the accepted one stand as unverified fallbacks."""
        for at, report in enumerate(reports):
            if report.status == "solved":
                reports[at] = self._verified(node, report)
                if reports[at].status == "solved":
                    break
                self._journal.failure("branch", "the verifier rejected it", [reports[at]])
        return reports

    def _judged(
        self, node: _Node[Goal], plan_id: str, report: Report, verify: bool = True
    ) -> Report:
        report = report.model_copy(update={"plan_id": plan_id})
        self._journal.steps(report)
        return self._verified(node, report) if verify and report.status == "solved" else report

    def _verified(self, node: _Node[Goal], report: Report) -> Report:
        rejection = self._subject.verify(node.goal, report)
        if not self._subject.records_verdicts:
            verdict = {"plan_id": report.plan_id, "accepted": not rejection, "reason": rejection}
            self._journal.write("verification_reports", **verdict)
        if not rejection:
            return report
        stuck = [*report.stuck_points, f"rejected: {rejection}"]
        return report.model_copy(update={"status": "failed", "stuck_points": stuck})
