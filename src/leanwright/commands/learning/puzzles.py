"""An exercise, or a level of a game: the learner answers, and Lean checks."""

import textwrap
import tomllib
from functools import cache
from importlib.resources import files

from pydantic import BaseModel, Field

from leanwright.commands.formalizing.user import User
from leanwright.commands.learning.steps import Step, checked
from leanwright.lean.workspace import Workspace


class Puzzle(BaseModel):
    task: str
    statement: str = Field(description="Imports, then a theorem up to but without `:=`.")
    solution: str = Field(description="Tactics.")
    general_hint: str
    specific_hint: str
    variation: str = Field(description="A similar problem, to try next.")

    def with_proof(self, tactics: str) -> str:
        return f"{self.statement.strip()} := by\n{textwrap.indent(tactics.strip(), '  ')}"

    @property
    def shown(self) -> str:
        return f"{self.task}\n{textwrap.indent(self.statement.strip(), '    ')}"


@cache
def tracks() -> dict[str, list[Puzzle]]:
    stored = tomllib.loads((files(__package__) / "tracks.toml").read_text(encoding="utf-8"))
    return {name: [Puzzle(**level) for level in levels] for name, levels in stored.items()}


def play(workspace: Workspace, puzzle: Puzzle, user: User) -> Step | None:
    """The learner's proof, or after three failures ours. None if the learner stops."""
    user.tell(puzzle.shown)
    for hint in (puzzle.general_hint, puzzle.specific_hint, None):
        if not (answer := user.ask("Your proof, with `;` between tactics (nothing stops)")):
            return None
        step = checked(workspace, puzzle.task, puzzle.with_proof(answer.removeprefix("by ")))
        if step.label == "verified":
            user.tell("[verified] Lean accepts it.")
            return step
        user.tell(f"Not yet: {step.problem}" + (f"\nHint: {hint}" if hint else ""))
    step = checked(workspace, "The answer.", puzzle.with_proof(puzzle.solution))
    user.tell(f"{step.shown('supporting')}\nA variation: {puzzle.variation}")
    return step
