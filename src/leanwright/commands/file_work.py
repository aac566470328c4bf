"""One file's part in a run: its text so far, and what became of each of its holes."""

import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from leanwright.commands.options import ProvingOptions
from leanwright.commands.scope import Scope
from leanwright.commands.spreading.offers import Offers
from leanwright.commands.summary import HoleResult
from leanwright.errors import LeanwrightError
from leanwright.gate.patches import Admission, Patch, Ruling, admit, rule_again
from leanwright.gate.survey import Survey
from leanwright.lean.document import Document
from leanwright.lean.holes import Hole
from leanwright.lean.project import Project, Setup
from leanwright.lean.wire import Header
from leanwright.rounds.induction.assembly import Assembled
from leanwright.search.prover import Prover
from leanwright.sketch.steps import goal_text, obstacle
from leanwright.source.diff import diff_of_edits, unified_diff
from leanwright.source.text import Edit, Shifts, Source
from leanwright.source.writer import write

LEAST_USEFUL_SECONDS = 0.05


@dataclass(eq=False)
class Task:
    """A hole, followed through the edits that move it."""

    offset: int
    command_offset: int
    result: HoleResult
    prover: Prover
    is_fillable: bool
    ruled_at: float = 0
    is_tested: bool = False
    may_go_deep: bool = True
    diff: str = ""
    """Of the last patch that replaced it."""
    model_turn: Literal["proof", "plans", "over"] = "proof"
    """What a model is to be asked for next."""
    model_notes: list[str] = field(default_factory=list)

    def hole_in(self, document: Document) -> Hole | None:
        start, commands = document.source.position(self.offset), document.commands
        count = bisect_right(commands, start, key=lambda command: command.begin)
        return next((h for h in commands[count - 1].holes if h.start == start), None)

    def abide_by(self, ruling: Ruling) -> None:
        result, self.ruled_at = self.result, time.monotonic()
        result.rests_on = ruling.rests_on(result.declaration)
        result.outcome = "conditional" if result.rests_on else "proved"
        result.native, result.axioms = ruling.native, list(ruling.axioms)

    def awaits_search(self, hole_time: float) -> bool:
        return bool(self.seconds_left(hole_time) or self.prover.fallback)

    def awaits_deep_search(self, hole_time: float) -> bool:
        return self.may_go_deep and hole_time - self.prover.seconds_spent > LEAST_USEFUL_SECONDS

    def seconds_left(self, hole_time: float) -> float:
        left = hole_time - self.prover.seconds_spent
        return 0 if self.prover.is_exhausted or left < LEAST_USEFUL_SECONDS else left


@dataclass(eq=False)
class FileWork:
    original: Source
    source: Source
    name: str
    tasks: list[Task] | None = None
    """None until the file has been opened."""
    extent: tuple[int, int] | None = None
    """The part of `source` that is in scope, unless all of it is."""
    survey: Survey | None = None
    """Of `source` as it stands, if known."""
    known_setup: tuple[Header, Setup] | None = None
    notes: list[str] = field(default_factory=list)
    uncommitted: list[str] = field(default_factory=list)
    """A commit subject for each change written since the last commit."""
    changed_at: float = 0
    offers: Offers | None = None
    """A cluster's, once the file has been sent there."""

    @property
    def open_tasks(self) -> list[Task]:
        return [
            task for task in self.tasks or [] if task.is_fillable and task.result.outcome == "open"
        ]

    def list_holes(self, document: Document, scope: Scope, options: ProvingOptions) -> None:
        self.known_setup = document.header, document.setup
        if self.tasks is None:
            self.tasks = [self._task(document, hole, options) for hole in scope.holes(document)]
            if scope.line is not None:
                spans = [
                    self.source.offset(at)
                    for c in scope.commands(document)
                    for at in (c.start, c.stop)
                ]
                self.extent = min(spans, default=0), max(spans, default=0)

    def _task(self, document: Document, hole: Hole, options: ProvingOptions) -> Task:
        command = document.commands[hole.command]
        result = HoleResult(
            file=self.name,
            line=hole.start.line,
            column=hole.start.column,
            declaration=hole.declaration,
            goal=goal_text(document, hole),
            outcome="open" if hole.is_proof else "data",
            note=obstacle(document, hole),
        )
        offsets = (self.source.offset(hole.start), self.source.offset(command.start))
        return Task(*offsets, result, Prover(options.allow_native), is_fillable=result.note is None)

    def apply(
        self,
        project: Project,
        patches: Sequence[Patch],
        options: ProvingOptions,
        veto: Callable[[Patch, Ruling], str | None] = lambda patch, ruling: None,
    ) -> Admission:
        """Gates the patches, and writes those that pass."""
        admission = admit(
            project, self.source, patches, options.allow_native, self.known_setup, veto
        )
        if admission.facts is None:
            return admission
        if not options.dry_run:
            self._write(admission.result)
        self._note_diffs([patch for patch in patches if not admission.rulings[patch].reasons])
        self.source, self.survey = admission.result, Survey.of(admission.facts)
        self.changed_at = time.monotonic()
        self._follow(
            [e for patch in patches if not admission.rulings[patch].reasons for e in patch.edits]
        )
        return admission

    def _note_diffs(self, patches: list[Patch]) -> None:
        tasks = sorted(self.tasks or [], key=lambda task: task.offset)
        offsets = [task.offset for task in tasks]
        for patch in patches:
            for edit in patch.edits:
                first, last = (bisect_left(offsets, at) for at in (edit.start, edit.stop))
                for task in tasks[first:last]:
                    task.diff = diff_of_edits(self.source, patch.edits, self.name)

    def _write(self, result: Source) -> None:
        try:
            write(self.source, result)
        except LeanwrightError:
            patch = unified_diff(self.source, result, self.name)
            self.notes.append(f"the gate accepted this patch, but it was not written:\n{patch}")
            raise

    def _follow(self, edits: list[Edit]) -> None:
        after = Shifts(edits).after
        if self.extent:
            self.extent = (
                after(self.extent[0] - 1) + 1,
                after(self.extent[1]),
            )
        for task in self.tasks or []:
            task.offset = after(task.offset)
            task.command_offset = after(task.command_offset)
            task.result.line, task.result.column = self.source.position(task.offset)

    def fill(
        self,
        project: Project,
        task: Task,
        proof: Assembled,
        options: ProvingOptions,
        veto: Callable[[Patch, Ruling], str | None] = lambda patch, ruling: None,
    ) -> str | None:
        """Gates one proof with its lemmas and writes it, or says why not."""
        ruling = self.apply(project, [proof.patch], options, veto).rulings[proof.patch]
        if ruling.reasons:
            return ruling.reasons[0]
        self.record(task, proof.tactics, ruling)
        task.result.lemmas = list(proof.lemmas)
        return None

    def record(self, task: Task, proof: str, ruling: Ruling) -> None:
        task.result.proof, task.result.diff, task.result.note = proof, task.diff, None
        self.uncommitted.append(f"fill: {task.result.declaration} - {proof.splitlines()[0]}")
        task.abide_by(ruling)

    def discharge(self, project: Project, imports: Sequence["FileWork"], native: bool) -> None:
        """Asks the gate again about conditional proofs whose lemmas may have been proved since."""
        latest = max(work.changed_at for work in [self, *imports])
        tasks = [
            task
            for task in self.tasks or []
            if task.result.outcome == "conditional" and task.ruled_at < latest
        ]
        if not tasks:
            return
        offsets = [task.offset for task in tasks]
        rulings = rule_again(project, self.original, self.source, offsets, native)
        for task, ruling in zip(tasks, rulings, strict=True):
            if ruling.reasons:
                task.result.note = f"the gate no longer admits it: {ruling.reasons[0]}"
            else:
                task.abide_by(ruling)
