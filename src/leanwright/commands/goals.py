"""`goals`: the holes, with their goals."""

from pathlib import Path

from pydantic import BaseModel

from leanwright.commands.each_file import FileFailure, each_file
from leanwright.commands.scope import resolve
from leanwright.lean.workspace import Workspace
from leanwright.sketch.steps import goal_text
from leanwright.source.text import Source


class HoleGoal(BaseModel):
    file: str
    line: int
    column: int
    declaration: str
    goal: str
    is_proof: bool


class Goals(BaseModel):
    holes: list[HoleGoal]
    errors: list[str]
    """An error can hide the holes after it in its declaration."""
    failures: list[FileFailure]
    notes: list[str] = []


def goals(workspace: Workspace, target: str | Path | None = None) -> Goals:
    scope = resolve(workspace, target)

    def look(path: Path, skip_proofs: bool = True) -> tuple[list[HoleGoal], list[str]]:
        name = workspace.project.name_of(path)
        with workspace.open(Source.read(path), skip_proofs) as document:
            holes = [
                HoleGoal(
                    file=name,
                    line=hole.start.line,
                    column=hole.start.column,
                    declaration=hole.declaration,
                    goal=goal_text(document, hole),
                    is_proof=hole.is_proof,
                )
                for hole in scope.holes(document)
            ]
            errors = [message for message in scope.messages(document) if message.is_error]
        if errors and skip_proofs:
            return look(path, skip_proofs=False)  # skipping can itself cause one, as in an `#eval`
        return holes, [f"{name}:{error.start.line}: {error.summary}" for error in errors]

    clean = workspace.clean_files(scope.files)
    found, failures = each_file(workspace, [f for f in scope.files if f not in clean], look)
    return Goals(
        holes=[hole for holes, _ in found.values() for hole in holes],
        errors=[error for _, errors in found.values() for error in errors],
        failures=failures,
        notes=list(scope.notes),
    )
