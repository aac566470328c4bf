"""The work phase on one file: search its holes, gate the proofs together, write once."""

import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from leanwright.commands.falsity import shown_false
from leanwright.commands.file_work import FileWork, Task
from leanwright.commands.options import ProvingOptions
from leanwright.commands.scope import Scope
from leanwright.commands.summary import Progress
from leanwright.gate.patches import Patch, Ruling
from leanwright.lean.cancel import Workers, cancellable
from leanwright.lean.document import Document
from leanwright.lean.driver_process import RequestFailed, Stopped
from leanwright.lean.workspace import Workspace
from leanwright.search.placement import place
from leanwright.search.prover import Found
from leanwright.source.writer import require_writable
from leanwright.state.phases import phase

WORTH_A_DRIVER_SECONDS = 1.5
"""Another driver must open the file too, so it joins only if this much search is waiting."""


class Lanes:
    """Counts the drivers at work, so that a file's holes can use those that no file needs."""

    def __init__(self, jobs: int) -> None:
        self._free = threading.Semaphore(jobs)

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._free:
            yield

    def take_spare(self) -> bool:
        return self._free.acquire(blocking=False)

    def give_back(self) -> None:
        self._free.release()


@dataclass(frozen=True)
class Round:
    workspace: Workspace
    scope: Scope
    options: ProvingOptions
    progress: Progress
    lanes: Lanes
    seconds: float
    """What each hole may have in this cycle."""
    is_last: bool


class Filling:
    def __init__(self, work: FileWork, round: Round) -> None:
        self._work, self._round = work, round
        self._waiting: deque[Task] = deque()
        self._proposals: dict[Task, tuple[Found, Patch]] = {}
        self._settled: set[str] = set()

    def run(self) -> int:
        """Returns how many holes it filled."""
        work, round = self._work, self._round
        with round.lanes.held():
            with round.workspace.open(work.source) as document:
                work.list_holes(document, round.scope, round.options)
                if work.open_tasks and not round.options.dry_run:
                    require_writable(work.source.path)
                hole_time = round.options.hole_time
                self._waiting += (
                    task
                    for task in work.open_tasks
                    if task.awaits_search(hole_time) or not task.prover.seconds_spent
                )
                self._search_in_lanes(document)
            return self._write() if self._proposals else 0

    def _search_in_lanes(self, document: Document) -> None:
        helpers: list[Future[None]] = []
        with cancellable() as stop, Workers(self._round.workspace.jobs) as workers:
            try:
                for task in self._next_tasks():
                    waiting = len(self._waiting) * self._round.seconds
                    if waiting > WORTH_A_DRIVER_SECONDS and self._round.lanes.take_spare():
                        helpers.append(workers.submit(self._help))
                    self._search(document, task)
                for helper in helpers:
                    helper.result()
            finally:
                stop.set()

    def _help(self) -> None:
        try:
            # If its driver dies before it has opened the file, the other lanes do its share.
            with suppress(Stopped), self._round.workspace.open(self._work.source) as document:
                for task in self._next_tasks():
                    self._search(document, task)
        finally:
            self._round.lanes.give_back()

    def _next_tasks(self) -> Iterator[Task]:
        while True:
            try:
                yield self._waiting.popleft()
            except IndexError:
                return

    @phase("search")
    def _search(self, document: Document, task: Task) -> None:
        prover, result = task.prover, task.result
        hole = task.hole_in(document)
        if hole is None:
            task.is_fillable, result.note = False, "Lean no longer reaches this hole"
            return
        self._round.progress.working_on(result)
        seconds = min(self._round.seconds, task.seconds_left(self._round.options.hole_time))
        try:
            if shown_false(document, hole, task, self._round.options.hole_time):
                return
            found = prover.prove(document, hole, seconds, self._settled)
            found = found or (prover.fallback if self._is_last_chance(task) else None)
            edit = found and place(document, hole, found.tactics)
            document.release()
        except (Stopped, RequestFailed) as error:
            task.is_fillable, result.note = False, f"the search stopped: {error}"
            return
        finally:
            result.seconds = round(prover.seconds_spent, 3)
            result.tried = prover.experience.ledger.tries()
        if found and edit:
            self._proposals[task] = found, Patch((edit,))
            others = [t for t in self._work.tasks or [] if t.command_offset == task.command_offset]
            is_whole = all(t.result.is_filled or t in self._proposals for t in others)
            if is_whole and self._settled.issuperset(found.unfinished):
                self._settled.add(hole.declaration)
        elif found:
            prover.reject(found)
            result.note = f"`{found.tactics}` closes the goal, but not in the declaration"

    def _is_last_chance(self, task: Task) -> bool:
        return self._round.is_last or not task.seconds_left(self._round.options.hole_time)

    def _write(self) -> int:
        tasks = {patch: task for task, (_, patch) in self._proposals.items()}

        def too_early(patch: Patch, ruling: Ruling) -> str | None:
            task = tasks[patch]
            found = self._proposals[task][0]
            if set(ruling.unfinished) & set(found.unfinished) and not self._is_last_chance(task):
                return f"conditional on {', '.join(ruling.unfinished)}"
            return None

        project, options = self._round.workspace.project, self._round.options
        admission = self._work.apply(project, list(tasks), options, too_early)
        for task, (found, patch) in sorted(
            self._proposals.items(), key=lambda entry: entry[0].offset
        ):
            ruling = admission.rulings[patch]
            if not ruling.reasons:
                self._work.record(task, found.tactics, ruling)
                self._round.progress.hole_filled(task.result)
            elif ruling.is_vetoed:
                task.prover.fallback = found
            else:
                task.prover.reject(found)
                task.result.note = f"the gate refused `{found.tactics}`: {ruling.reasons[0]}"
        return sum(task.result.is_filled for task in self._proposals)
