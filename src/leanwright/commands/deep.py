"""Deep mode: holes that plain search left open get a recursive round, inside fences."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from leanwright.commands.file_work import LEAST_USEFUL_SECONDS, FileWork, Task
from leanwright.commands.options import DeepOptions, ProvingOptions
from leanwright.commands.summary import Progress
from leanwright.gate.patches import Patch, Ruling
from leanwright.lean.document import Document
from leanwright.lean.driver_process import NeedsDriver, RequestFailed, Stopped
from leanwright.lean.workspace import Workspace
from leanwright.rounds.induction.assembly import Assembled
from leanwright.rounds.induction.attempt import Allotment, DeepAttempt
from leanwright.rounds.memory import Memory
from leanwright.source.diff import changed_lines
from leanwright.source.scratch import scratch_folder
from leanwright.source.text import Source
from leanwright.state.folder import state_folder
from leanwright.state.phases import phase
from leanwright.state.run_record import TreeLink

RECURSION_SHARE = 0.75
"""Of a hole's remaining time, if its goal is about recursive definitions and can be tested."""
SMALL_SHARE = 0.04
"""Otherwise, when all that can be done is to try the induction schemes."""
ALWAYS_SHARE = 0.3


class RolledBack(Exception):
    """A fence was breached. The patch was judged but not written, so the file is as it was."""


class DeepRun:
    """One for a cycle. Each hole is attempted once in a whole run."""

    def __init__(self, workspace: Workspace, options: ProvingOptions, progress: Progress) -> None:
        self._workspace, self._options, self._progress = workspace, options, progress
        self._deadline = time.monotonic() + (options.deep.seconds or float("inf"))
        self.attempts = 0

    def waiting(self, work: FileWork) -> list[Task]:
        return [
            task
            for task in work.open_tasks
            if task.may_go_deep and self._seconds_left(task) > LEAST_USEFUL_SECONDS
        ]

    def work_on(self, work: FileWork) -> int:
        """Returns how many holes it filled. Lemmas written for one hole serve the next."""
        tasks = self.waiting(work)
        for task in tasks:
            if time.monotonic() < self._deadline:
                task.may_go_deep = False
                with self._workspace.open(work.source) as document:
                    self._attempt(document, work, task)
        self._progress.file_ended(work.name)
        return sum(task.result.is_filled for task in tasks)

    def _seconds_left(self, task: Task) -> float:
        return self._options.hole_time - task.prover.seconds_spent

    @phase("deep")
    def _attempt(self, document: Document, work: FileWork, task: Task) -> None:
        hole, clock = task.hole_in(document), document.clock()
        if hole is None or len(hole.states) > 1:
            return
        try:
            attempt = DeepAttempt(document, hole)
            if not (share := self._share(attempt, task)):
                return
            self.attempts += 1
            self._progress.working_on(task.result)
            seconds = min(share * self._seconds_left(task), self._deadline - time.monotonic())
            allotment = Allotment(seconds, f"{self._options.hole_time} {self._options.deep}")
            problem_id = f"{work.name}/{hole.declaration}".replace("..", "_")
            with self._memory() as memory, TreeLink.around(problem_id) as task.result.tree:
                if not attempt.run(
                    memory,
                    problem_id,
                    allotment,
                    lambda assembled: self._write(work, task, assembled),
                ):
                    task.result.note = f"deep: {attempt.account}"
        except (RolledBack, Stopped, RequestFailed, NeedsDriver) as error:
            task.result.note = f"deep: {error}"
        finally:
            task.prover.seconds_spent += clock()
            task.result.seconds = round(task.prover.seconds_spent, 3)

    def _share(self, attempt: DeepAttempt, task: Task) -> float:
        if attempt.is_about_recursion and attempt.is_testable:
            return 1 if task.prover.is_exhausted else RECURSION_SHARE
        if self._options.deep.when == "always":
            return ALWAYS_SHARE
        return SMALL_SHARE * attempt.is_about_recursion

    @contextmanager
    def _memory(self) -> Iterator[Memory]:
        if self._options.dry_run:
            with scratch_folder() as scratch:
                yield Memory(scratch)
        else:
            yield Memory(state_folder(self._workspace.project.root, "memory"))

    def _write(self, work: FileWork, task: Task, assembled: Assembled) -> str | None:
        """The gate holds the header and regression fences: no changed meaning, no new error."""
        patch, options = assembled.patch, self._options

        def fences(patch: Patch, ruling: Ruling) -> str | None:
            if reason := breach(options.deep, work.source, work.source.edited(patch.edits), ruling):
                raise RolledBack(f"rolled back: {reason}")
            return None

        ruling = work.apply(self._workspace.project, [patch], options, fences).rulings[patch]
        if ruling.reasons:
            return ruling.reasons[0]
        work.record(task, assembled.tactics, ruling)
        task.result.lemmas = list(assembled.lemmas)
        self._progress.hole_filled(task.result)
        return None


def breach(options: DeepOptions, before: Source, after: Source, ruling: Ruling) -> str | None:
    if (lines := changed_lines(before, after)) > options.max_lines:
        return f"the proof changes {lines} lines, and --deep-max-lines is {options.max_lines}"
    if ruling.unfinished and options.rollback == "on-no-improvement":
        return f"it only moves the gap, to the unfinished {', '.join(ruling.unfinished)}"
    return "--deep-rollback is `always`" if options.rollback == "always" else None
