"""`--golf`: once the cycles are over, shortens the theorems whose holes the run filled."""

from functools import partial
from pathlib import Path

from leanwright.commands.file_work import Task
from leanwright.commands.run_state import RunState
from leanwright.gate.patches import Patch
from leanwright.golf.file import golf_theorems
from leanwright.golf.theorem import theorems_in
from leanwright.state.phases import phase


def golf_phase(state: RunState) -> bool:
    """Whether it ran."""
    filled = {
        path: tasks
        for path, work in state.sound.items()
        if (tasks := [task for task in work.tasks or [] if task.result.is_filled])
    }
    when = state.options.golf
    if not filled or when == "never":
        return False
    if is_wanted := when == "auto" or state.guide.wants_golf():
        state.each(list(filled), partial(_golf, state, filled))
    elif not state.guide.is_present:
        state.notes.append("`leanwright golf` may shorten the new proofs; --golf=auto runs it")
    return is_wanted


@phase("golf")
def _golf(state: RunState, filled: dict[Path, list[Task]], path: Path) -> None:
    work, options = state.works[path], state.options
    starts = {task.command_offset for task in filled[path]}
    with state.workspace.open(work.source, skip_proofs=False) as document:
        commands = [c for c in document.commands if work.source.offset(c.start) in starts]
        golfers = golf_theorems(
            document, theorems_in(document, commands), "quick", options.hole_time
        )
        shorter = {
            Patch(golfer.theorem.draft.edits_to(golfer.best.draft.source)): (
                golfer.theorem.draft.name,
                f"from {golfer.original.tokens} to {golfer.best.tokens} tokens",
            )
            for golfer in golfers
            if golfer.best.changes
        }
    rulings = work.apply(state.workspace.project, list(shorter), options).rulings
    for patch, (name, saving) in shorter.items():
        if not rulings[patch].reasons:
            work.uncommitted.append(f"golf {name}")
            work.notes.append(f"{name} was then golfed, {saving}")
