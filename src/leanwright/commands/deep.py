"""Deep mode: holes that plain search left open get a recursive round, inside fences."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from leanwright.commands.file_work import FileWork, Task
from leanwright.commands.model_turns import judge_by, model_of, proposer_for
from leanwright.commands.options import DeepOptions, ProvingOptions
from leanwright.commands.summary import Progress
from leanwright.gate.patches import Patch, Ruling
from leanwright.lean.document import Document
from leanwright.lean.driver_process import NeedsDriver, RequestFailed, Stopped
from leanwright.lean.holes import Hole
from leanwright.lean.workspace import Workspace
from leanwright.rounds.induction.assembly import Assembled
from leanwright.rounds.induction.attempt import Allotment, DeepAttempt
from leanwright.rounds.lemma_plans.attempt import run_plans
from leanwright.rounds.memory import Memory
from leanwright.sketch.outline import Sketch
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
    """One for a cycle. In a whole run, a hole has one round of search and one of a model."""

    def __init__(self, workspace: Workspace, options: ProvingOptions, progress: Progress) -> None:
        self._workspace, self._options, self._progress = workspace, options, progress
        self._deadline = time.monotonic() + (options.deep.seconds or float("inf"))
        self._sorries = threading.Semaphore(options.deep.sorry_budget)
        self.attempts = 0

    def waiting(self, work: FileWork) -> list[Task]:
        return [t for t in work.open_tasks if self._awaits_search(t) or self._awaits_plans(t)]

    def work_on(self, work: FileWork) -> int:
        """Returns how many holes it filled. Lemmas written for one hole serve the next."""
        tasks = self.waiting(work)
        for task in tasks:
            if time.monotonic() >= self._deadline:
                break
            if self._awaits_search(task):
                task.may_go_deep = False
                self._attempt(self._search, work, task)
            if self._awaits_plans(task) and self._sorries.acquire(blocking=False):
                task.model_turn = "over"
                self._attempt(self._plan, work, task)
        self._progress.file_ended(work.name)
        return sum(task.result.is_filled for task in tasks)

    def _awaits_search(self, task: Task) -> bool:
        return task.awaits_deep_search(self._options.hole_time)

    def _awaits_plans(self, task: Task) -> bool:
        is_due = task.model_turn == "plans" and not task.result.is_filled
        return is_due and model_of(self._options) is not None

    def _seconds_left(self, task: Task) -> float:
        return self._options.hole_time - task.prover.seconds_spent

    @phase("deep")
    def _attempt(
        self, means: Callable[[Document, Hole, FileWork, Task], None], work: FileWork, task: Task
    ) -> None:
        with self._workspace.open(work.source) as document:
            try:
                if hole := task.hole_in(document):
                    means(document, hole, work, task)
            except (RolledBack, Stopped, RequestFailed, NeedsDriver) as error:
                task.result.note = f"deep: {error}"

    def _search(self, document: Document, hole: Hole, work: FileWork, task: Task) -> None:
        if len(hole.states) > 1:
            return
        clock = document.clock()
        try:
            attempt = DeepAttempt(document, hole)
            if not (share := self._share(attempt, task)):
                return
            seconds = min(share * self._seconds_left(task), self._deadline - time.monotonic())
            allotment = Allotment(seconds, f"{self._options.hole_time} {self._options.deep}")
            with self._round(work, task) as (memory, problem_id):
                if not attempt.run(memory, problem_id, allotment, partial(self._write, work, task)):
                    task.result.note = f"deep: {attempt.account}"
        finally:
            task.prover.seconds_spent += clock()
            task.result.seconds = round(task.prover.seconds_spent, 3)

    def _plan(self, document: Document, hole: Hole, work: FileWork, task: Task) -> None:
        if (model := model_of(self._options)) is None:
            return
        proposer = proposer_for(document, task, self._options, model)
        proposer.deadline = self._deadline
        blank, judge = Sketch.at(document, hole), judge_by(partial(self._write, work, task), model)
        with self._round(work, task) as (memory, problem_id):
            if run_plans(proposer, task.result.goal, blank, memory, problem_id, judge):
                task.result.model = model.label
            else:
                task.result.note = f"deep: no plan of the model's succeeded: {proposer.trouble}"

    @contextmanager
    def _round(self, work: FileWork, task: Task) -> Iterator[tuple[Memory, str]]:
        """A hole's second round is shown in one tree with its first."""
        result, first = task.result, task.result.tree
        self.attempts += 1
        self._progress.working_on(result)
        problem_id = f"{work.name}/{result.declaration}".replace("..", "_")
        with self._memory() as memory, TreeLink.around(problem_id) as result.tree:
            result.tree.began = (first or result.tree).began
            yield memory, problem_id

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
        options = self._options

        def fences(patch: Patch, ruling: Ruling) -> str | None:
            if reason := breach(options.deep, work.source, work.source.edited(patch.edits), ruling):
                raise RolledBack(f"rolled back: {reason}")
            return None

        if not (reason := work.fill(self._workspace.project, task, assembled, options, fences)):
            self._progress.hole_filled(task.result)
        return reason


def breach(options: DeepOptions, before: Source, after: Source, ruling: Ruling) -> str | None:
    if (lines := changed_lines(before, after)) > options.max_lines:
        return f"the proof changes {lines} lines, and --deep-max-lines is {options.max_lines}"
    if ruling.unfinished and options.rollback == "on-no-improvement":
        return f"it only moves the gap, to the unfinished {', '.join(ruling.unfinished)}"
    return "--deep-rollback is `always`" if options.rollback == "always" else None
