"""The conversation. The model talks; code checks, labels and keeps the profile."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, Field

from leanwright.commands.formalizing.insisting import insist
from leanwright.commands.formalizing.user import User
from leanwright.commands.learning.profile import Level, Profile
from leanwright.commands.learning.puzzles import Puzzle, play
from leanwright.commands.learning.steps import Step, checked
from leanwright.lean.workspace import Workspace
from leanwright.models import Model, prompt

TRANSCRIPT_CHARACTERS = 20_000
NEW_APPROACH = "The learner has twice shown this misunderstanding: {}. Explain it in a new way."


class KeyStep(BaseModel):
    text: str
    code: str = Field(description="Lean that checks it, with its own imports; empty if none can.")


class Turn(BaseModel):
    text: str
    steps: list[KeyStep] = []
    question: str = ""
    answer: str = ""
    exercise: Puzzle | None = None
    misunderstanding: str = Field("", description="A few words for one in the last message.")
    suggested_level: Level | None = None
    suggested_style: Literal["tour", "socratic", "exercise"] | None = None


@dataclass
class Tutor:
    workspace: Workspace
    model: Model
    profile: Profile
    user: User
    material: str
    withholds_answers: bool
    steps: list[Step]
    transcript: list[str] = field(default_factory=list)
    misunderstandings: list[str] = field(default_factory=list)

    def converse(self) -> bool:
        """Until the learner stops. False if an unverified step ended it. Raises `ModelFault`."""
        while True:
            turn = self._turn()
            self._say(turn.text)
            how = self._show_steps(turn)
            if how == "stop":
                return False
            if how == "retry":
                self.transcript.append("Learner: Lean did not verify that step. Try again.")
                continue
            if turn.exercise and self.profile.style == "exercise":
                self._exercise(turn.exercise)
            is_withheld = self.withholds_answers and self.profile.style == "socratic"
            self._say(turn.question, *([] if is_withheld else [turn.answer]))
            if not (said := self.user.ask("You (nothing stops)")):
                return True
            self.transcript.append(f"Learner: {said}")
            if is_withheld:
                self._say(turn.answer)

    def _say(self, *texts: str) -> None:
        for text in filter(None, texts):
            self.user.tell(text)
            self.transcript.append(f"Tutor: {text}")

    def _turn(self) -> Turn:
        profile, seen = self.profile, self.misunderstandings
        is_repeated = bool(seen and seen[-1] and seen.count(seen[-1]) > 1)
        asked = prompt(
            "learning/turn",
            material=self.material,
            level=profile.level,
            intent=profile.intent,
            style=prompt(f"learning/{profile.style}"),
            misunderstandings=", ".join(dict.fromkeys(filter(None, seen))) or "none",
            transcript="\n\n".join(self.transcript)[-TRANSCRIPT_CHARACTERS:] or "(it starts now)",
            approach=NEW_APPROACH.format(seen[-1]) if is_repeated else "",
        )
        turn = insist(self.model, Turn, asked, self.user.tell)
        self.misunderstandings.append(turn.misunderstanding.strip().casefold())
        self._say(*self.profile.adapt(level=turn.suggested_level, style=turn.suggested_style))
        return turn

    def _show_steps(self, turn: Turn) -> str:
        for proposed in turn.steps:
            self.steps.append(step := checked(self.workspace, proposed.text, proposed.code))
            self.user.tell(step.shown(self.profile.presentation))
            self.transcript.append(f"Tutor: {step.shown('supporting')}")
            if step.label == "unverified" and self.profile.verify == "strict":
                answers = ["retry", "continue", "stop"]
                how = self.user.choose("That step is unverified", answers, unattended="stop")
                if how != "continue":
                    return how
        return "continue"

    def _exercise(self, puzzle: Puzzle) -> None:
        solution = checked(self.workspace, "A solution.", puzzle.with_proof(puzzle.solution))
        if solution.label != "verified":
            return self._say(f"The exercise was dropped, as its solution fails: {solution.problem}")
        if not (step := play(self.workspace, puzzle, self.user)):
            self.user.tell((step := solution).shown("supporting"))
        self.steps.append(step)
        return self.transcript.append(f"Tutor: {puzzle.shown}\n\nIt ended with:\n{step.code}")
