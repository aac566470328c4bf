"""Writes a round's progress to memory, and recalls what failed in earlier runs."""

import hashlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from leanwright.rounds.memory import Memory
from leanwright.rounds.subject import KeyFailures, Plan, PlanFailure, Report

STEP_LISTS = (
    *("used_examples", "used_counterexamples", "used_results"),
    *("adapted_from", "migration_failures"),
)


class Journal:
    """`setting` is all else that an outcome depends on, such as the file and the budget."""

    def __init__(self, memory: Memory, problem_id: str, setting: str) -> None:
        self.memory, self.problem_id, self._setting = memory, problem_id, setting
        self._parents: dict[str, str] = {}
        memory.memory_init(problem_id)
        self.failed_before: dict[str, list[str]] = {
            str(plan_id): [str(point) for point in record.get("evidence", [])]
            for record in memory.records(problem_id, "failed_paths")
            if record.get("record_type") == "branch_failure"
            for plan_id in record.get("plan_ids", [])
        }
        """The stuck points of each plan whose sub-prover failed before this run began."""

    def plan_id(self, parent: str, goal: str, generation: int, plan: Plan) -> str:
        """The same in every run with this setting."""
        text = repr((self._setting, parent, goal, generation, plan.summary, plan.subgoals))
        self._parents[plan_id := hashlib.sha256(text.encode()).hexdigest()[:12]] = parent
        return plan_id

    def write(self, channel: str, **record: Any) -> None:
        self.memory.memory_append(self.problem_id, channel, record)

    def plan(
        self, goal: str, plan_id: str, plan: Plan, status: str, known: Sequence[KeyFailures] = ()
    ) -> None:
        self.write(
            "subgoals",
            record_type="decomposition_plan",
            plan_id=plan_id,
            parent_plan_id=self._parents.get(plan_id, ""),
            goal=goal,
            plan_summary=plan.summary,
            subgoals=plan.subgoals,
            motivation=plan.motivation,
            uses_information_from=asdict(plan.sources)
            | {"key_failures": [point for failures in known for point in failures.common_failures]},
            status=status,
        )

    def steps(self, report: Report) -> None:
        """A step may be of a subclass, whose further fields go into its record."""
        steps = [(step.model_dump(), "solved") for step in report.proved]
        steps += [(step.model_dump(), "stuck") for step in report.unproved]
        for step, status in steps:
            record = {
                "plan_id": report.plan_id,
                "attempt_type": "direct",
                "attempt_summary": step.pop("proof" if status == "solved" else "reason"),
                "status": status,
                "key_stuck_points": report.stuck_points if status == "stuck" else [],
            }
            self.write("proof_steps", **record | {name: [] for name in STEP_LISTS} | step)

    def failure(self, kind: str, reason: str, reports: Sequence[Report]) -> None:
        self.write(
            "failed_paths",
            record_type=f"{kind}_failure",
            plan_ids=[report.plan_id for report in reports],
            reason=reason,
            evidence=[point for report in reports for point in report.stuck_points],
        )

    def round(self, stuck: Mapping[str, Sequence[str]], reports: Sequence[Report] | None) -> None:
        """With no reports yet, it is running."""

        def with_status(status: str) -> list[str]:
            return [report.plan_id for report in reports or [] if report.status == status]

        status = "running" if reports is None else "completed"
        self.write(
            "events",
            event_type="recursive_proving_round",
            plan_ids=list(stuck),
            subagent_ids=list(map(subagent_id, stuck)),
            shared_stuck_points=dict(stuck),
            status=status,
            successful_plan_ids=with_status("solved"),
            failed_plan_ids=with_status("failed"),
            cancelled_plan_ids=with_status("cancelled"),
        )
        if reports is not None:
            state = {"status": status, "plans": {r.plan_id: r.status for r in reports}}
            self.memory.branch_update(self.problem_id, f"round-{next(iter(stuck))}", state)

    def key_failures(
        self,
        reports: Sequence[Report],
        learn: Callable[[KeyFailures], KeyFailures] = lambda failures: failures,
    ) -> KeyFailures:
        counts = Counter(point for report in reports for point in set(report.stuck_points))
        common = sorted(point for point, count in counts.items() if count > 1)
        failures = KeyFailures(
            failed_plan_ids=[report.plan_id for report in reports],
            plan_failures=[
                PlanFailure(plan_id=report.plan_id, stuck_points=report.stuck_points)
                for report in reports
            ],
            common_failures=common,
            implications_for_next_plans=[f"avoid, or settle first: {point}" for point in common],
        )
        failures = learn(failures)
        self.write("failed_paths", **failures.model_dump())
        summary = f"{len(reports)} plans failed; {len(failures.common_failures)} stuck points recur"
        self.event("replan_needed", failures.failed_plan_ids, summary)
        return failures

    def event(self, event_type: str, plan_ids: Sequence[str], summary: str) -> None:
        self.write("events", event_type=event_type, plan_ids=list(plan_ids), summary=summary)


def subagent_id(plan_id: str) -> str:
    return f"prover-{plan_id}"
