"""Adds `T_counterexample` and `T_salvaged` beside a theorem that is under suspicion."""

from functools import partial
from pathlib import Path

from leanwright.commands.counterexample import Target
from leanwright.commands.disprove import DisproveOptions, doubt, refute
from leanwright.commands.file_work import FileWork, Task
from leanwright.commands.run_state import RunState
from leanwright.commands.salvage import salvage
from leanwright.commands.scope import Scope
from leanwright.errors import BadInput
from leanwright.lean.document import Document


class Siblings:
    def __init__(self, state: RunState) -> None:
        self._state = state
        self._offered: set[tuple[str, str]] = set()
        self.counterexamples: list[str] = []
        self.salvaged: list[str] = []

    def offer(self, suspects: list[Task]) -> bool:
        """Once for each theorem. Whether any was added."""
        state, had = self._state, len(self.counterexamples)
        for task in suspects:
            hole = task.result
            if (hole.file, hole.declaration) not in self._offered:
                self._offered.add((hole.file, hole.declaration))
                if state.guide.may_refute(hole):
                    files = [path for path, work in state.sound.items() if work.name == hole.file]
                    state.each(files, partial(self._add, task))
        return len(self.counterexamples) > had

    def _add(self, task: Task, path: Path) -> None:
        state, work, name = self._state, self._state.works[path], task.result.declaration
        options = state.options
        asked = DisproveOptions(
            options.hole_time,
            dry_run=options.dry_run,
            allow_native=options.allow_native,
            models=options.models,
        )
        with state.workspace.open(work.source) as document:
            try:
                target = _target(document, task)
            except BadInput as error:
                work.notes.append(f"no counterexample was looked for: {error}")
                return
            disproof = refute(state.workspace, document, target, work, asked)
        if disproof.theorem is None:
            work.notes.append(f"no counterexample to {name} was certified; it may still be false")
            return
        self.counterexamples.append(disproof.theorem)
        work.uncommitted.append(f"disprove: {disproof.theorem}")
        task.is_fillable = False
        if not self._salvage(work, task):
            work.notes.append(f"no weaker form of {name} was proved")

    def _salvage(self, work: FileWork, task: Task) -> bool:
        state = self._state
        with state.workspace.open(work.source) as document:
            for name, patch in salvage(document, _target(document, task), state.options.hole_time):
                admission = work.apply(state.workspace.project, [patch], state.options, doubt)
                if not admission.rulings[patch].reasons:
                    self.salvaged.append(name)
                    work.uncommitted.append(f"salvage {name}")
                    return True
        return False


def _target(document: Document, task: Task) -> Target:
    hole = task.result
    return Target(document, Scope([document.source.path], hole.line), hole.declaration)
