"""Asks a script or a model for a review. One that fails is reported, and the review goes on."""

from pathlib import Path

from pydantic import BaseModel

from leanwright.commands.reviewing.exchange import (
    ReviewerOutput,
    ReviewRequest,
    Suggestion,
    described,
)
from leanwright.errors import BadInput
from leanwright.invocation.model_names import Program
from leanwright.models import Model, ModelFault
from leanwright.models.program import ProgramBackend

HOOK_SECONDS = 600


class Hook:
    def __init__(self, script: str) -> None:
        path = str(Path(script).absolute()) if Path(script).is_file() else script
        try:
            self._program = ProgramBackend(Program((path,)), HOOK_SECONDS)
        except BadInput:
            raise BadInput(
                f"--hook: {script} cannot be run; check the path, and that it is executable"
            ) from None

    def review(self, request: ReviewRequest) -> ReviewerOutput:
        try:
            return ReviewerOutput.read(
                self._program.send(request.model_dump_json(), None, None).text
            )
        except ModelFault as fault:
            return ReviewerOutput.failed(fault.detail)


class _Advice(BaseModel):
    suggestions: list[Suggestion]


def review_by(model: Model, request: ReviewRequest) -> tuple[ReviewerOutput, list[str]]:
    """One call for each file. Also gives the faults that cost a file its review."""
    suggestions, faults = [], []
    for file in request.files:
        try:
            one = request.model_copy(update={"files": [file]})
            suggestions += model.ask_for(_Advice, described(one)).suggestions
        except ModelFault as fault:
            faults.append(f"{file.path} was not reviewed by the model: {fault}")
    if faults and len(faults) == len(request.files):
        return ReviewerOutput.failed(faults[0]), []
    return ReviewerOutput.of(suggestions), faults
