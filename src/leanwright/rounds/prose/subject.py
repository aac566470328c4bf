"""A problem in prose, as the recursive round sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from leanwright.models import ModelFault
from leanwright.rounds.prose.excerpts import bullets
from leanwright.rounds.prose.exploration import Explorer
from leanwright.rounds.prose.notebook import Notebook
from leanwright.rounds.prose.proving import Prover, Statement
from leanwright.rounds.prose.replies import Idea, Ideas, Lessons
from leanwright.rounds.prose.submission import Submitter
from leanwright.rounds.subject import Assignment, KeyFailures, Plan, Report, Sources, Subject

MOST_PLANS = 4
PLANNING_TRIES = 3
SUBGOAL_GENERATIONS = 2
SUMMARIES_SHOWN = 10


@dataclass
class ProseSubject(Subject[Statement]):
    notebook: Notebook
    explorer: Explorer
    submitter: Submitter
    gave_up: bool = False
    """The model could not be got to plan for the problem."""
    stuck_points: list[str] = field(default_factory=list)
    """Of the problem's latest plans."""
    waits_for_all = True
    records_verdicts = True

    def describe(self, goal: Statement) -> str:
        return goal.text

    def plans(self, goal: Statement, failures: Sequence[KeyFailures]) -> Sequence[Plan]:
        notebook = self.notebook
        if not notebook.model.usable:
            self.gave_up |= goal.is_main
            return []
        if not goal.is_main and len(failures) >= SUBGOAL_GENERATIONS:
            return []
        known = self._failures()
        if goal.is_main:
            self.explorer.explore(goal.text, known, may_search=notebook.begin_iteration() % 2 == 0)
        for _ in range(PLANNING_TRIES):
            try:
                background = notebook.background(goal.text)
                ideas = notebook.ask(
                    Ideas, "plan", goal=goal.text, failures=known, background=background
                )
            except ModelFault as fault:
                notebook.stalled("decomposition_plans_not_ready", fault, ["the model"], "a plan")
            else:
                distinct = {idea.summary: _plan(idea) for idea in ideas.plans}
                return list(distinct.values())[:MOST_PLANS]
        self.gave_up |= goal.is_main
        return []

    def _failures(self) -> str:
        """From memory, so that those of earlier runs count too."""
        names = {r.get("plan_id"): r.get("plan_summary") for r in self.notebook.records("subgoals")}
        summaries = [
            KeyFailures.model_validate(record)
            for record in self.notebook.records("failed_paths")
            if record.keys() >= KeyFailures.model_fields.keys()
        ]
        lines = [
            line
            for summary in summaries[-SUMMARIES_SHOWN:]
            for line in (
                *(
                    f"{names.get(plan.plan_id, 'a plan')}: {'; '.join(plan.stuck_points)}"
                    for plan in summary.plan_failures
                ),
                *summary.common_failures,
                *summary.implications_for_next_plans,
            )
        ]
        return bullets(dict.fromkeys(lines))

    def screen(self, goal: Statement, plan: Plan) -> Report:
        self.notebook.say(f"  screening: {plan.summary}")
        return Prover(self.notebook).screen(goal, plan)

    def chosen(self, goal: Statement, screened: Mapping[Plan, Report]) -> Sequence[Plan]:
        refuted = self.notebook.refuted()
        return [p for p in screened if not any(claim.strip() in refuted for claim in p.subgoals)]

    def pursue(self, assignment: Assignment[Statement]) -> Report:
        self.notebook.say(f"  sub-prover on: {assignment.plan.summary}")
        return Prover(self.notebook).pursue(assignment)

    def verify(self, goal: Statement, report: Report) -> str | None:
        """A subgoal's proof is judged as part of the whole."""
        if not goal.is_main:
            return None
        *lemmas, last = ((step.subgoal, step.proof) for step in report.proved)
        return self.submitter.rejection(self.submitter.assembled(lemmas, last[1]))

    def learned(self, goal: Statement, failures: KeyFailures) -> KeyFailures:
        if goal.is_main:
            points = (point for plan in failures.plan_failures for point in plan.stuck_points)
            self.stuck_points = list(dict.fromkeys(points))
        stuck = bullets("; ".join(plan.stuck_points) for plan in failures.plan_failures)
        try:
            lessons = self.notebook.ask(Lessons, "learn", goal=goal.text, stuck=stuck)
        except ModelFault as fault:
            self.notebook.stalled("key_failures_inconclusive", fault, ["the model"], "a summary")
            return failures
        return failures.model_copy(
            update={
                name: list(dict.fromkeys([*getattr(failures, name), *points]))
                for name, points in lessons
            }
        )


def _plan(idea: Idea) -> Plan:
    sources = Sources(tuple(idea.examples), tuple(idea.counterexamples), tuple(idea.search_results))
    return Plan(idea.summary, tuple(idea.subgoals), tuple(idea.motivation), sources=sources)
