"""When a model has a turn at a hole, and what it is given for one."""

from collections.abc import Callable

from leanwright.commands.file_work import Task
from leanwright.commands.options import ProvingOptions
from leanwright.gate.patches import Patch
from leanwright.lean.document import Document
from leanwright.models import Model
from leanwright.rounds.induction.assembly import Assembled
from leanwright.sketch.desk import Desk
from leanwright.sketch.outline import Sketch
from leanwright.sketch.proposer import Judge, Proposer

STEP_SHARE = 0.2
"""Of `--hole-time`, for each hole of a model's sketch."""
LEAST_STEP_SECONDS = 0.3


def model_of(options: ProvingOptions) -> Model | None:
    model = options.models and options.models.strong
    return model if model and model.usable else None


def awaits_model(task: Task, options: ProvingOptions) -> bool:
    is_due = task.model_turn == "proof" or (task.model_turn == "plans" and options.goes_deep)
    return is_due and model_of(options) is not None


def proposer_for(document: Document, task: Task, options: ProvingOptions, model: Model) -> Proposer:
    desk = Desk(
        document, options.allow_native, max(LEAST_STEP_SECONDS, STEP_SHARE * options.hole_time)
    )
    desk.already_searched(task.result.goal)
    return Proposer(desk, model, notes=task.model_notes)


def judge_by(write: Callable[[Assembled], str | None], model: Model) -> Judge:
    """`write` gates and writes a proof, or says why the gate refused it."""

    def judge(sketch: Sketch) -> str | None:
        reason = write(Assembled(Patch(sketch.edits), sketch.tactics, tuple(sketch.lemma_names)))
        if reason:
            model.blame("cheat", reason)
        return reason and f"the gate refused it: {reason}"

    return judge
