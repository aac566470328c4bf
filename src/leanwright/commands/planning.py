"""The plan for each cycle: which holes, in what order, and with how much time."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel

from leanwright.commands.model_phase import ready_for_model
from leanwright.commands.reviewing.blockers import StuckReview
from leanwright.commands.run_state import RunState
from leanwright.commands.summary import Plan
from leanwright.models import ModelFault, prompt

FIRST_SLICE_SECONDS = 1.0
SLICE_GROWTH = 8
NAMED_FILES = 3
ORDERED_HOLES = 30


class _Step(BaseModel):
    goal: int
    idea: str


class _Order(BaseModel):
    steps: list[_Step]


class Planner:
    def __init__(self, state: RunState) -> None:
        self._state = state
        self.slice = FIRST_SLICE_SECONDS
        """What each hole may have in the next cycle."""
        self.plans: list[Plan] = []
        self._is_ordered = False

    def is_approved(self, files: list[Path], broken: list[Path]) -> bool:
        state = self._state
        if not state.options.planning:
            return True
        if state.guide.is_present:
            state.list_holes(files)
        tasks = [task for path in files for task in state.works[path].open_tasks]
        plan = self._announce([*self._reordered(), *self._steps(files, broken)], is_forced=False)
        return state.guide.approves(plan, [t.result for t in tasks if state.is_pending(t)])

    def accepts(self, review: StuckReview) -> bool:
        """Being stuck forces a new plan, with or without `--planning`."""
        return self._state.guide.approves(self._announce(review.plan, is_forced=True), [])

    def replan(self) -> None:
        """A longer slice, or all that is left if a further cycle would get little."""
        grown = self.slice * SLICE_GROWTH
        self.slice = grown if 2 * grown < self._state.options.hole_time else float("inf")

    def _reordered(self) -> list[str]:
        """Once a model's first batch leaves more than another, it says which holes go next."""
        state, models = self._state, self._state.options.models
        if self._is_ordered or not (models and models.fast and models.fast.usable):
            return []
        waiting = [task for _, task in ready_for_model(state, is_last=False)][:ORDERED_HOLES]
        tasks = (task for work in state.works.values() for task in work.tasks or [])
        tried = [task.result for task in tasks if task.model_turn != "proof"]
        if not tried or len(waiting) <= state.options.batch_size:
            return []
        self._is_ordered, numbered = True, dict(enumerate(waiting, 1))
        question = prompt(
            "proving/replan",
            history="\n".join(f"- {h.declaration}: {h.note or h.outcome}" for h in tried),
            goals="\n\n".join(
                f"{number}. {task.result.declaration}\n{task.result.goal}"
                for number, task in numbered.items()
            ),
        )
        try:
            order = models.fast.ask_for(_Order, question)
        except ModelFault:
            return []  # the run's usage lists the fault, and the order stays as it was
        steps = []
        for step in order.steps:
            if task := numbered.pop(step.goal, None):
                state.model_order[task] = len(state.model_order)
                task.model_notes.append(f"The plan's idea for it: {step.idea}")
                steps.append(f"{task.result.declaration}, by the model's idea: {step.idea}")
        return steps

    def _announce(self, steps: list[str], is_forced: bool) -> Plan:
        plan = Plan(cycle=self._state.counters.cycles + 1, steps=steps, is_forced=is_forced)
        self.plans.append(plan)
        self._state.progress.planned(plan)
        return plan

    def _steps(self, files: list[Path], broken: list[Path]) -> Iterator[str]:
        state, options = self._state, self._state.options
        if files:
            seconds = min(self.slice, options.hole_time)
            yield f"Search each open hole of {self._named(files)} for up to {seconds:g} s"
            if options.deep.when != "never" and state.counters.may_go_deep(options.limits):
                yield "Look for helper lemmas for what stays open" + (
                    ", if you agree" * (options.deep.when == "ask")
                )
        if broken:
            yield f"Repair the errors of {self._named(broken)}"
        yield "Check the new proofs in a fresh Lean, and " + (
            "show them" if options.dry_run else "commit them" if options.commit else "write them"
        )

    def _named(self, files: Sequence[Path]) -> str:
        names = ", ".join(self._state.works[path].name for path in files[:NAMED_FILES])
        return names + f" and {len(files) - NAMED_FILES} more" * (len(files) > NAMED_FILES)
