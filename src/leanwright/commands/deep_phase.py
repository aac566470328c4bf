"""When the cycle goes deep, how far it may reach, and what is undone afterwards."""

import re
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path

from leanwright.commands.deep import DeepRun
from leanwright.commands.file_work import FileWork
from leanwright.commands.run_state import RunState
from leanwright.commands.scope import Scope, resolve
from leanwright.commands.summary import HoleResult
from leanwright.errors import BadInput
from leanwright.source.text import Source
from leanwright.source.writer import write

NOTHING_ELSE = (-1, -1)
"""The extent of a file that is in the run only for some of its holes."""


class Snapshot:
    """A file's part in the run, as it now stands."""

    def __init__(self, work: FileWork) -> None:
        self._work, self.source = work, work.source
        self._fields = vars(work) | {"uncommitted": list(work.uncommitted)}
        self._tasks = [(t, copy(t), t.result.model_copy()) for t in work.tasks or []]

    def restore(self) -> None:
        """Byte for byte. The time that was spent stays spent."""
        write(self._work.source, self.source)
        vars(self._work).update(self._fields)
        for task, saved, result in self._tasks:
            task.offset, task.command_offset = saved.offset, saved.command_offset
            task.result = result.model_copy(update={"seconds": task.result.seconds})


class DeepPhase:
    def __init__(self, state: RunState) -> None:
        self._state = state
        self._reached: set[str] = set()
        self.rollback_failed = False

    def run(self) -> int:
        """Returns how many holes it filled."""
        state, filled, self.rollback_failed = self._state, 0, False
        while self._is_open() and not self.rollback_failed:
            options = state.options
            if options.deep.when == "ask":
                options = replace(options, deep=replace(options.deep, when="always"))
            run = DeepRun(state.workspace, options, state.progress)
            waiting = {path: tasks for path, w in state.sound.items() if (tasks := run.waiting(w))}
            if not self._is_wanted([task.result for tasks in waiting.values() for task in tasks]):
                break
            snapshots = {path: Snapshot(state.works[path]) for path in waiting}
            counts = state.each(
                list(waiting),
                lambda path: run.work_on(state.works[path]),  # noqa: B023 - used up in this pass
            )
            if not run.attempts:
                break
            state.counters.count_deep_run()
            for path in (path for path, count in counts.items() if count):
                kept = state.each([path], partial(self._is_kept, snapshots[path]))
                self.rollback_failed |= path not in kept
                filled += counts[path] * kept.get(path, False)
        return filled

    def _is_open(self) -> bool:
        options = self._state.options
        return options.deep.when != "never" and self._state.counters.may_go_deep(options.limits)

    def _is_wanted(self, holes: list[HoleResult]) -> bool:
        state = self._state
        return bool(holes) and (state.options.deep.when != "ask" or state.guide.may_go_deep(holes))

    def _is_kept(self, before: Snapshot, path: Path) -> bool:
        """The regression fence for the files that import it. The gate holds the file's own."""
        state, work = self._state, self._state.works[path]
        project, deep = state.workspace.project, state.options.deep
        importers = sorted(state.imports.importers_of([path]))
        if state.options.dry_run or not (errors := project.build_errors(importers)):
            return True
        if deep.regression_gate == "off" or deep.rollback == "never":
            work.notes.append(f"deep: {work.name} was kept, but its importers fail:\n{errors}")
            return True
        after, filled = Snapshot(work), [t for t in work.tasks or [] if t.result.is_filled]
        before.restore()
        if not (new := _unplaced(errors) - _unplaced(project.build_errors(importers))):
            after.restore()
            return True
        for task in (task for task in filled if not task.result.is_filled):
            task.result.note = f"deep: rolled back: it broke a file that imports it: {min(new)}"
            task.is_fillable = False
        return False

    def widen(self) -> None:
        """Under `--deep-scope=cross-file`, takes on the lemmas that conditional proofs rest on."""
        state, deep = self._state, self._state.options.deep
        is_denied = deep.when == "never" or not state.options.limits.max_deep_per_cycle
        if deep.scope != "cross-file" or is_denied:
            return
        for work in list(state.sound.values()):
            for task in list(work.tasks or []):
                if names := [name for name in task.result.rests_on if name not in self._reached]:
                    self._reached.update(names)
                    self._reach(work, task.result, names)

    def _reach(self, work: FileWork, hole: HoleResult, names: list[str]) -> None:
        state, scopes = self._state, []
        taken = {task.result.declaration for w in state.works.values() for task in w.tasks or []}
        for name in (name for name in names if name not in taken):
            with suppress(BadInput):  # a dependency has it
                scopes.append(resolve(state.workspace, name))
        files = list(dict.fromkeys([work.source.path, *(scope.files[0] for scope in scopes)]))
        most = state.options.deep.max_files
        if len(files) > most:
            hole.note = f"deep: its lemmas need {len(files)} files, and --deep-max-files is {most}"
        elif scopes and self._is_wanted([hole]) and state.guide.may_also_edit(files):
            for scope in scopes:
                state.each(scope.files, partial(self._take_on, scope))
            state.imports = state.workspace.imports_among([w.source for w in state.works.values()])

    def _take_on(self, scope: Scope, path: Path) -> None:
        state = self._state
        source = state.works[path].source if path in state.works else Source.read(path)
        fresh = FileWork(source, source, state.workspace.project.name_of(path))
        with state.workspace.open(source) as document:
            fresh.list_holes(document, scope, state.options)
        fresh.extent, tasks = NOTHING_ELSE, fresh.tasks or []
        work = state.works.setdefault(path, fresh)
        if work is not fresh:
            work.tasks = sorted([*(work.tasks or []), *tasks], key=lambda task: task.offset)


def _unplaced(errors: str) -> set[str]:
    return {re.sub(r":\d+:\d+", "", line.strip()) for line in errors.splitlines()}
