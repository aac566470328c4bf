"""Asks a model for proofs. What checks is kept, and only the rest goes back to it."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from leanwright.models import Model, ModelFault, prompt
from leanwright.models.prompting import blocks_in
from leanwright.sketch.answers import Overreach, answer_in
from leanwright.sketch.briefing import briefing
from leanwright.sketch.desk import Desk
from leanwright.sketch.outline import Sketch
from leanwright.sketch.setback import SETBACKS, Unusable, shortened

CANDIDATES = 3
GOALS_AT_ONCE = 4
LONGEST_NOTE = 2500

Judge = Callable[[Sketch], str | None]
"""Says why a finished sketch is turned down, if it is."""


@dataclass
class Proposer:
    desk: Desk
    model: Model
    calls_left: float = math.inf
    deadline: float = math.inf
    notes: list[str] = field(default_factory=list)
    """What has failed, for the model to read."""
    trouble: str = "it was not asked"
    """The latest failure, for the user to read."""

    def may_ask(self) -> bool:
        """Counts a call, if there may be one."""
        self.calls_left -= 1
        return self.model.usable and self.calls_left >= 0 and time.monotonic() < self.deadline

    def improved(self, start: Sketch, judge: Judge) -> Sketch:
        """It has no hole only if the judge accepted it."""
        sketch, desk = start, self.desk
        for _ in range(CANDIDATES):
            if not self.may_ask():
                break
            holes = desk.holes(sketch)[:GOALS_AT_ONCE]
            request = prompt(
                "proving/prove", briefing=briefing(desk.document, sketch, holes, self.notes)
            )
            try:
                blocks = self.model.ask_with(blocks_in, request)[-len(holes) :]
            except ModelFault as fault:
                self.trouble = str(fault)
                continue
            sketch = self._with(blocks, sketch, start)
            if not desk.holes(sketch):
                if (objection := judge(sketch)) is None:
                    break
                self._failed(blocks, objection)
                sketch = start
        return sketch

    def setback(self, error: Exception) -> str:
        """Counts an answer that broke the rules as a fault of the model's."""
        if isinstance(error, Unusable) and error.outcome == "refused":
            self.model.blame("cheat", str(error))
        return "it is nested too deeply" if isinstance(error, RecursionError) else str(error)

    def _with(self, blocks: Sequence[str], sketch: Sketch, start: Sketch) -> Sketch:
        desk = self.desk
        desk.said.clear()
        try:
            answers = {
                number: answer_in(desk.document, hole, code, desk.allow_native)
                for number, (hole, code) in enumerate(zip(desk.holes(sketch), blocks, strict=False))
            }
            better, steps = desk.closed(desk.answered(sketch, answers))
        except SETBACKS as error:
            if isinstance(error, Overreach) and sketch != start:
                anew = self._with(blocks, start, start)
                return sketch if anew == start else anew
            self._failed(blocks, self.setback(error))
            return sketch
        if left := [step.goal.rpartition("⊢ ")[2] for step in steps if not step.proof]:
            self._failed(blocks, "\n".join(desk.said) or f"search did not close `{left[0]}`")
        return better

    def _failed(self, blocks: Sequence[str], reason: str) -> None:
        self.trouble = reason.partition("\n")[0].removesuffix(":")
        answer, reason = (shortened(text, LONGEST_NOTE) for text in ("\n\n".join(blocks), reason))
        self.notes.append(prompt("failed", answer=answer, reason=reason).rstrip())
