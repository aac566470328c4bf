"""A Lean goal as the subject of a round: a plan is a model's lemmas, and a proof from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from pydantic import BaseModel, Field

from leanwright.models import ModelFault, prompt
from leanwright.rounds.journal import Journal
from leanwright.rounds.subject import (
    Assignment,
    KeyFailures,
    Plan,
    Proved,
    Report,
    Subject,
    Unproved,
)
from leanwright.sketch.answers import answer_in
from leanwright.sketch.briefing import briefing
from leanwright.sketch.desk import FalseStep
from leanwright.sketch.outline import Sketch
from leanwright.sketch.proposer import LONGEST_NOTE, Judge, Proposer
from leanwright.sketch.setback import SETBACKS, shortened
from leanwright.sketch.steps import Step, goal_text

PLANS = 3
"""In one generation for the hole. A lemma gets one generation of one."""
ASKS = 2
"""For one generation, so that a fault does not end the round."""


class Proposal(BaseModel):
    idea: str = Field(min_length=1)
    lemmas: list[str]
    proof: str


class Proposals(BaseModel):
    plans: list[Proposal]


@dataclass(eq=False)
class Target:
    text: str
    blank: Sketch
    is_root: bool = False
    proposals: dict[Plan, Proposal] = field(default_factory=dict)
    sketches: dict[Plan, Sketch] = field(default_factory=dict)
    """Of the plans that passed the tests."""
    finished: Sketch | None = None

    def __str__(self) -> str:
        return self.text


class LemmaPlanner(Subject[Target]):
    def __init__(self, proposer: Proposer, journal: Journal, judge: Judge) -> None:
        self._proposer, self._desk = proposer, proposer.desk
        self._journal, self._judge = journal, judge

    def plans(self, goal: Target, failures: Sequence[KeyFailures]) -> Sequence[Plan]:
        if failures and not goal.is_root:
            return []
        most, depth = PLANS if goal.is_root else 1, len(failures) + 1
        earlier = [
            shortened("\n".join(["A plan failed here:", *failure.stuck_points]), LONGEST_NOTE)
            for generation in failures
            for failure in generation.plan_failures
        ]
        holes = self._desk.holes(goal.blank)
        request = prompt(
            "proving/plan",
            briefing=briefing(self._desk.document, goal.blank, holes, self._proposer.notes),
            plans="\n".join(f"- {p.summary}: {'; '.join(p.subgoals)}" for p in goal.proposals)
            or "(none)",
            failures="\n\n".join(earlier) or "(none)",
            most=most,
        )
        # Shallow trees first: a new plan is cheaper than a round on each lemma of a bad one.
        tried = list(goal.proposals.values())
        new = {
            Plan(proposal.idea, tuple(proposal.lemmas), depth=depth): proposal
            for proposal in self._proposals(request)[:most]
            if proposal not in tried
        }
        goal.proposals |= new
        return list(new)

    def _proposals(self, request: str) -> list[Proposal]:
        for _ in range(ASKS):
            if self._proposer.may_ask():
                try:
                    return self._proposer.model.ask_for(Proposals, request).plans
                except ModelFault as fault:
                    self._proposer.trouble = str(fault)
        return []

    def screen(self, goal: Target, plan: Plan) -> Report:
        desk, proposal = self._desk, goal.proposals[plan]
        [hole] = desk.holes(goal.blank)
        desk.said.clear()
        lemmas = (text if ":=" in text else f"{text} := sorry" for text in proposal.lemmas)
        try:
            stated, answer = (
                answer_in(desk.document, hole, code, desk.allow_native)
                for code in ("\n\n".join(lemmas), proposal.proof)
            )
            answer = replace(answer, lemmas=(*stated.lemmas, *answer.lemmas))
            goal.sketches[plan], steps = desk.closed(desk.answered(goal.blank, {0: answer}))
        except SETBACKS as error:
            if isinstance(error, FalseStep):
                self._record_counterexample(error.step)
            reason = self._proposer.setback(error)
            self._proposer.trouble = " ".join(reason.split())
            return Report(status="failed", stuck_points=[reason])
        proved = [Proved(subgoal=step.goal, proof=step.proof) for step in steps if step.proof]
        return self._report(goal, goal.sketches[plan], proved)

    def _record_counterexample(self, step: Step) -> None:
        self._journal.write(
            "counterexamples",
            target_claim=step.goal,
            candidate_counterexample=", ".join(
                f"{k} = {v}" for k, v in (step.witness or {}).items()
            ),
            status="refuted",
            assumptions_satisfied=[],
            failed_conclusion=step.goal.rpartition("⊢ ")[2],
            impact="its plan gets no sub-prover",
        )

    def chosen(self, goal: Target, screened: Mapping[Plan, Report]) -> Sequence[Plan]:
        return [p for p in screened if p in goal.sketches and self._desk.holes(goal.sketches[p])]

    def pursue(self, assignment: Assignment[Target]) -> Report:
        desk, goal = self._desk, assignment.goal
        others = [p for points in assignment.others_stuck_points.values() for p in points]
        self._proposer.notes = [
            shortened(f"{heading}\n" + "\n\n".join(points), LONGEST_NOTE)
            for heading, points in (
                ("Other plans are stuck at:", others),
                (
                    f"The plan is: {assignment.plan.summary}\nIt is stuck at:",
                    assignment.stuck_points,
                ),
            )
            if points
        ]
        sketch = self._proposer.improved(goal.sketches[assignment.plan], lambda _: None)
        while assignment.depth_left and (holes := desk.holes(sketch)):
            part = Target(goal_text(desk.document, holes[0]), Sketch.at(desk.document, holes[0]))
            if not (assignment.recurse(part) and part.finished):
                break
            sketch = sketch.edited(part.finished.edits)
        desk.said.clear()
        return self._report(goal, desk.without_unused_lemmas(sketch), [])

    def _report(self, goal: Target, sketch: Sketch, proved: list[Proved]) -> Report:
        left = [goal_text(self._desk.document, hole) for hole in self._desk.holes(sketch)]
        if not left:
            goal.finished = sketch
            whole = Proved(subgoal=goal.text, proof=sketch.tactics)
            return Report(status="solved", proved=[*proved, whole])
        self._proposer.trouble = f"stuck at `{left[0].rpartition('⊢ ')[2]}`"
        unproved = [Unproved(subgoal=text, reason="no proof was found") for text in left]
        stuck = [*left, *self._desk.said]
        return Report(status="failed", proved=proved, unproved=unproved, stuck_points=stuck)

    def verify(self, goal: Target, report: Report) -> str | None:
        """A lemma is taken on the driver's word; the gate judges it with the proof that uses it."""
        assert goal.finished
        if objection := self._judge(goal.finished) if goal.is_root else None:
            self._proposer.trouble = objection
        return objection
