"""Repair inside the proving cycle: when it starts, and what it frees."""

from contextlib import closing, suppress
from pathlib import Path

from leanwright.commands.file_work import FileWork
from leanwright.commands.repair import Repairer
from leanwright.commands.repair_result import DeclarationResult, RepairOptions, RepairProgress
from leanwright.commands.run_state import RunState
from leanwright.commands.summarize import errors_in_scope, settle
from leanwright.commands.turns import followed_line
from leanwright.errors import EnvironmentFailure, FileChanged
from leanwright.repair.asking import advisers_of
from leanwright.repair.signature import error_key, signature
from leanwright.source.text import Source

LIVE_ERRORS = 3


class RepairPhase:
    """A file has one turn in a run. The gate admits no new error, so a second would repeat it."""

    def __init__(self, state: RunState) -> None:
        self._state = state
        self._repaired: dict[Path, Source] = {}
        """Each as its results' lines have it."""
        self._results: list[DeclarationResult] = []
        self._last_seen: set[tuple[str, str]] = set()

    def waiting(self) -> list[Path]:
        """Those with an error, and those that could not be opened because they import one."""
        state = self._state
        broken = {
            path
            for path, work in state.sound.items()
            if path not in self._repaired and (state.options.repair_only or errors_in_scope(work))
        }
        codes = {failure.file: failure.exit_code for failure in state.failures}
        importers = state.imports.importers_of(broken)
        return [
            path
            for path, work in state.works.items()
            if path in broken
            or (codes.get(work.name) == EnvironmentFailure.exit_code and path in importers)
        ]

    def is_triggered(self) -> bool:
        """Call it once a cycle. An error has lasted two cycles running, or three are live."""
        works = [self._state.works[path] for path in self.waiting()]
        errors = [(work.name, error) for work in works for error in errors_in_scope(work)]
        # With no line, which the cycle's own proofs move.
        before, self._last_seen = self._last_seen, {(name, error_key(e)) for name, e in errors}
        live = {signature(name, error) for name, error in errors}
        return len(live) >= LIVE_ERRORS or bool(before & self._last_seen)

    def run(self, files: list[Path]) -> int:
        """Returns how many declarations it mended."""
        state = self._state
        advisers = advisers_of(state.options.models, state.options.repair_attempts)
        works, options = state.works, RepairOptions(state.options, advisers=advisers)
        before = {path: works[path].source for path in files}
        repairer = Repairer(state.workspace, state.scope, works, state.imports, options)
        with closing(repairer):
            repairer.run(files, RepairProgress())
        result, retried = repairer.result(), {works[path].name for path in files}
        state.failures = [f for f in state.failures if f.file not in retried] + result.failures
        self._repaired |= {path: works[path].source for path in files}
        self._results += result.declarations
        stale = [
            path
            for path in state.sound
            if path in before and (works[path].source != before[path] or state.options.repair_only)
        ]
        state.each(stale, self._list_again)
        return sum(declaration.outcome != "stuck" for declaration in result.declarations)

    def _list_again(self, path: Path) -> None:
        """A repair may free a declaration's holes, or uncover some."""
        state, work = self._state, self._state.works[path]
        kept = {task.offset: task for task in work.tasks or [] if task.is_fillable}
        with state.workspace.open(work.source) as document:
            fresh = FileWork(work.source, work.source, work.name)
            fresh.list_holes(document, state.scope, state.options)
        tasks = {task.offset: task for task in fresh.tasks or []} | kept
        work.tasks = [tasks[offset] for offset in sorted(tasks)]
        for task in work.open_tasks if state.options.repair_only else ():
            task.is_fillable, task.result.note = False, "--repair-only leaves it alone"

    def has_tried(self, path: Path) -> bool:
        return path in self._repaired

    def results(self) -> list[DeclarationResult]:
        """As things now stand, for later cycles move lines and finish lemmas."""
        works = self._state.works
        paths = {works[path].name: path for path in self._repaired}
        for result in self._results:
            with suppress(FileChanged):
                path = paths[result.file]
                result.line = followed_line(self._repaired[path], works[path].source, result.line)
        self._repaired = {path: works[path].source for path in self._repaired}
        holes = [task.result for work in works.values() for task in work.tasks or []]
        for result in (result for result in self._results if result.outcome == "conditional"):
            result.rests_on = settle(result.rests_on, holes)
            result.outcome = "conditional" if result.rests_on else "repaired"
        return self._results
