"""A model's turn at the holes on which search has had its own."""

import math
from pathlib import Path

from leanwright.commands.file_work import FileWork, Task
from leanwright.commands.model_turns import judge_by, model_of, proposer_for
from leanwright.commands.options import ProvingOptions
from leanwright.commands.run_state import RunState
from leanwright.lean.document import Document
from leanwright.lean.driver_process import NeedsDriver, RequestFailed, Stopped
from leanwright.models import Model
from leanwright.sketch.outline import Sketch
from leanwright.source.diff import changed_lines
from leanwright.state.phases import phase

MOST_LINES = 80


def ask_model(state: RunState, is_last: bool) -> int:
    """About `--batch-size` holes. Returns how many it filled."""
    options = state.options
    if model_of(options) is None:
        return 0
    batch = ready_for_model(state, is_last)[: options.batch_size]

    def work_on(path: Path) -> int:
        work, tasks = state.works[path], [task for file, task in batch if file == path]
        for task in tasks:
            if (model := model_of(options)) and not state.counters.is_out_of_time(options.limits):
                task.model_turn = "plans"
                with state.workspace.open(work.source) as document:
                    _attempt(state, document, work, task, model)
        state.progress.file_ended(work.name)
        return sum(task.result.is_filled for task in tasks)

    return sum(state.each(list(dict(batch)), work_on).values())


def ready_for_model(state: RunState, is_last: bool) -> list[tuple[Path, Task]]:
    """In the plan's order, and else imported files first."""
    works = sorted(state.sound.items(), key=lambda entry: len(state.imports[entry[0]]))
    ready = (
        (path, task)
        for path, work in works
        for task in work.open_tasks
        if task.model_turn == "proof" and (is_last or not _awaits_search(task, state.options))
    )
    return sorted(ready, key=lambda entry: state.model_order.get(entry[1], math.inf))


def _awaits_search(task: Task, options: ProvingOptions) -> bool:
    is_deep_due = options.goes_deep and task.awaits_deep_search(options.hole_time)
    return is_deep_due or task.awaits_search(options.hole_time)


@phase("model")
def _attempt(state: RunState, document: Document, work: FileWork, task: Task, model: Model) -> None:
    if (hole := task.hole_in(document)) is None:
        return
    state.progress.working_on(task.result)
    proposer = proposer_for(document, task, state.options, model)
    project = state.workspace.project
    gate = judge_by(lambda proof: work.fill(project, task, proof, state.options), model)

    def judge(sketch: Sketch) -> str | None:
        if (lines := changed_lines(sketch.base, sketch.source)) > MOST_LINES:
            return (
                f"it changes {lines} lines, and outside deep mode a model may change {MOST_LINES}"
            )
        return gate(sketch)

    try:
        proposer.improved(Sketch.at(document, hole), judge)
    except (Stopped, RequestFailed, NeedsDriver) as error:
        proposer.trouble = f"Lean stopped: {error}"
    if task.result.is_filled:
        task.result.model = model.label
        state.progress.hole_filled(task.result)
    else:
        task.result.note = f"the model gave no proof: {proposer.trouble}"
