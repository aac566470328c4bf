"""The books of a recursive round whose sub-provers are a host's own agents."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from leanwright.errors import BadInput
from leanwright.rounds.journal import Journal
from leanwright.rounds.memory import Memory
from leanwright.rounds.subject import KeyFailures, Plan, Report
from leanwright.rounds.tree import Budget


class ScreenedPlan(BaseModel):
    summary: str
    subgoals: list[str] = []
    stuck_points: list[str] = Field(description="Where trying its subgoals directly failed.")


class Brief(BaseModel):
    """What one sub-prover is given."""

    problem_id: str
    goal: str
    depth: int
    plan_id: str
    plan: ScreenedPlan
    others_stuck_points: dict[str, list[str]]


class Started(BaseModel):
    briefs: list[Brief]


class Finished(BaseModel):
    claimed_plan_ids: list[str]
    """Reported as solved. That is the sub-provers' word, which only the gate can confirm."""
    key_failures: KeyFailures | None


def start_round(
    memory: Memory, problem_id: str, goal: str, plans: Sequence[ScreenedPlan], depth: int = 0
) -> Started:
    """`depth` is the caller's: 0 for the root, and its brief's for a sub-prover."""
    if depth >= Budget.depth:
        raise BadInput(f"sub-provers go {Budget.depth} levels deep; work on this goal yourself")
    if not 0 < len(plans) <= Budget.slots:
        raise BadInput(f"a round takes 1 to {Budget.slots} plans")
    journal = Journal(memory, problem_id, "host")
    drafts = [Plan(plan.summary, tuple(plan.subgoals)) for plan in plans]
    ids = [journal.plan_id("", goal, 0, draft) for draft in drafts]
    for plan_id, plan in zip(ids, plans, strict=True):
        if not any(point.strip() for point in plan.stuck_points):
            raise BadInput(f"{plan.summary!r} has no stuck points; try its subgoals directly first")
        if plan_id in journal.failed_before:
            points = "; ".join(journal.failed_before[plan_id])
            raise BadInput(f"{plan.summary!r} has already failed ({points}); change the plan")
        if ids.count(plan_id) > 1:
            raise BadInput(f"{plan.summary!r} is listed twice; give plans that differ")
    stuck = {plan_id: plan.stuck_points for plan_id, plan in zip(ids, plans, strict=True)}
    for plan_id, draft in zip(ids, drafts, strict=True):
        journal.plan(goal, plan_id, draft, "selected")
    journal.round(stuck, None)
    return Started(
        briefs=[
            Brief(
                problem_id=problem_id,
                goal=goal,
                depth=depth + 1,
                plan_id=plan_id,
                plan=plan,
                others_stuck_points={key: said for key, said in stuck.items() if key != plan_id},
            )
            for plan_id, plan in zip(ids, plans, strict=True)
        ]
    )


def finish_round(memory: Memory, problem_id: str, reports: Sequence[Report]) -> Finished:
    """Takes one report for each plan of a running round."""
    latest = {
        tuple(sorted(map(str, event.get("plan_ids", [])))): event
        for event in memory.records(problem_id, "events")
        if event.get("event_type") == "recursive_proving_round"
    }
    running = {ids: event for ids, event in latest.items() if event.get("status") == "running"}
    event = running.get(tuple(sorted(report.plan_id for report in reports)))
    if event is None:
        rounds = " or ".join(", ".join(ids) for ids in running) or "none is running"
        raise BadInput(f"give one report for each plan_id of a running round ({rounds})")
    journal = Journal(memory, problem_id, "host")
    failed = [report for report in reports if report.status == "failed"]
    claimed = [report.plan_id for report in reports if report.status == "solved"]
    for report in reports:
        journal.steps(report)
    for report in failed:
        journal.failure("branch", "its sub-prover failed", [report])
    journal.round(event["shared_stuck_points"], reports)
    learned = journal.key_failures(failed) if failed and not claimed else None
    return Finished(claimed_plan_ids=claimed, key_failures=learned)
