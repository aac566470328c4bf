"""Trying one plan: directly, when it is screened, and at length, by its sub-prover."""

from dataclasses import dataclass
from typing import Literal

from leanwright.models import ModelFault, prompt
from leanwright.rounds.prose.excerpts import bullets
from leanwright.rounds.prose.notebook import Notebook
from leanwright.rounds.prose.replies import Evidence, Step, Work
from leanwright.rounds.subject import Assignment, Plan, Proved, Report, Unproved

TURNS = 3
"""How often a sub-prover may ask the model, as long as each turn proves something new."""


@dataclass(frozen=True)
class Statement:
    text: str
    is_main: bool = False


class ProvedStep(Proved, Evidence):
    pass


class OpenStep(Unproved, Evidence):
    status: Literal["partial", "stuck"]
    key_stuck_points: list[str]


@dataclass(frozen=True)
class Prover:
    """In a solved report the goal's own proof comes last, after those of its lemmas."""

    notebook: Notebook

    def screen(self, goal: Statement, plan: Plan) -> Report:
        try:
            work = self._work("screen", goal, plan)
        except ModelFault as fault:
            return Report(status="failed", stuck_points=[str(fault)])
        return self._report(goal, work, {})

    def pursue(self, assignment: Assignment[Statement]) -> Report:
        goal, stuck = assignment.goal, list(assignment.stuck_points)
        others = [point for points in assignment.others_stuck_points.values() for point in points]
        report, known = Report(status="failed", stuck_points=stuck), dict[str, Proved]()
        for _ in range(TURNS):
            if assignment.seconds_left() <= 0:
                break
            try:
                work = self._work(
                    "pursue",
                    goal,
                    assignment.plan,
                    stuck=bullets(report.stuck_points),
                    others=bullets(others),
                    proved=bullets(known),
                    delegation="You may" if assignment.depth_left else "You may not",
                )
            except ModelFault as fault:
                report.stuck_points.append(str(fault))
                break
            before = len(known)
            for step in work.steps:
                if step.status == "solved":
                    known.setdefault(step.subgoal, _proved(step))
                elif step.delegate and assignment.depth_left and step.subgoal not in known:
                    below = assignment.recurse(Statement(step.subgoal))
                    for lemma in below.proved if below else []:
                        known.setdefault(lemma.subgoal, lemma)
            report = self._report(goal, work, known)
            if report.status == "solved" or len(known) == before:
                break
        return report

    def _work(self, step: str, goal: Statement, plan: Plan, **fields: str) -> Work:
        work = self.notebook.ask(
            Work,
            step,
            goal=goal.text,
            plan=f"{plan.summary}\n\n{bullets(plan.subgoals)}",
            rules=prompt("prose/rules"),
            background=self.notebook.background(" ".join([goal.text, *plan.subgoals])),
            **fields,
        )
        self.notebook.keep(work.toy_examples, work.counterexamples)
        return work

    def _report(self, goal: Statement, work: Work, known: dict[str, Proved]) -> Report:
        refuted = self.notebook.refuted()
        proved = known | {s.subgoal: _proved(s) for s in work.steps if s.status == "solved"}
        proved = {claim: step for claim, step in proved.items() if claim.strip() not in refuted}
        unproved = [
            OpenStep(
                subgoal=step.subgoal,
                reason=step.argument,
                status="partial" if step.status == "partial" else "stuck",
                key_stuck_points=[f"false: {step.subgoal} ({refuted[step.subgoal.strip()]})"]
                if step.subgoal.strip() in refuted
                else step.key_stuck_points or [f"unproved: {step.subgoal}"],
                **_evidence(step),
            )
            for step in work.steps
            if step.subgoal not in proved
        ]
        stuck = [point for step in unproved for point in step.key_stuck_points]
        if stuck or not work.conclusion.strip():
            stuck = stuck or ["the subgoals do not give the goal"]
            steps = list(proved.values())
            return Report(status="failed", proved=steps, unproved=[*unproved], stuck_points=stuck)
        last = Proved(subgoal=goal.text, proof=work.conclusion)
        return Report(status="solved", proved=[*proved.values(), last])


def _evidence(step: Step) -> dict[str, list[str]]:
    return step.model_dump(include=set(Evidence.model_fields))


def _proved(step: Step) -> Proved:
    return ProvedStep(subgoal=step.subgoal, proof=step.argument, **_evidence(step))
