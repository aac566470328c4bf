"""`fill_hole`: takes a caller's proof or sketch for one hole, completes it, gates it, writes it."""

from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel

from leanwright.commands.file_work import FileWork
from leanwright.commands.options import ProvingOptions
from leanwright.commands.scope import Scope
from leanwright.commands.summary import HoleResult, Progress
from leanwright.commands.try_tactics import MAX_CHARACTERS, hole_at
from leanwright.commands.turns import turn
from leanwright.errors import BadInput, FileChanged
from leanwright.gate.patches import Patch
from leanwright.lean.document import Document
from leanwright.lean.holes import Hole
from leanwright.lean.workspace import Workspace
from leanwright.sketch.completion import Completed, complete
from leanwright.sketch.desk import Desk
from leanwright.sketch.setback import Setback, Unusable
from leanwright.sketch.steps import Step, goal_text, obstacle
from leanwright.source.diff import unified_diff
from leanwright.source.text import Edit, Source
from leanwright.source.writer import require_writable

WRITE_ATTEMPTS = 5
"""Another process may edit the file while the gate is at work."""


class Filled(BaseModel):
    outcome: Literal["proved", "conditional", "rejected", Setback]
    """Only the first two are written. `rejected` is the gate's word; `open` lists its `steps`."""
    declaration: str
    messages: list[str] = []
    steps: list[Step] = []
    """The holes of the sketch."""
    sketch: str | None = None
    """If `open`: the sketch, with the steps that search closed filled in."""
    rests_on: list[str] = []
    native: bool = False
    axioms: list[str] = []
    diff: str = ""


@dataclass(frozen=True)
class Place:
    line: int
    column: int | None = None
    declaration: str = ""
    """Finds the hole even if others' proofs have moved it from `line`."""


def fill_hole(
    workspace: Workspace,
    source: Source,
    place: Place,
    proof: str,
    options: ProvingOptions | None = None,
    progress: Progress | None = None,
    salvage: bool = False,
) -> Filled:
    """`place` is in `source`, the file as the caller saw it. The file may have changed since.

    With `salvage`, a step that fails is repaired or becomes a hole, as in a model's proof."""
    options = options or ProvingOptions()
    if not 0 < len(proof.strip()) <= MAX_CHARACTERS:
        raise BadInput(f"a proof needs 1 to {MAX_CHARACTERS:,} characters")
    if not options.dry_run:
        require_writable(source.path)
    with workspace.open(source) as document:
        hole = _fillable(document, place)
        goal = goal_text(document, hole)
    job = _Job(workspace, source, hole, goal, proof, options, progress or Progress(), salvage)
    try:
        return job.run()
    except Unusable as unusable:
        return Filled(
            outcome=unusable.outcome, declaration=hole.declaration, messages=unusable.messages
        )


def _fillable(document: Document, place: Place) -> Hole:
    name = place.declaration
    named = [h for h in document.holes if f".{h.declaration}".endswith(f".{name}")]
    if name and not named:
        raise BadInput(f"no declaration {name} has a hole in this file; `goals` lists the holes")
    if len(named) == 1:
        hole = named[0]
    else:
        hole = hole_at(document, Scope([document.source.path], place.line, place.column))
    if name and hole not in named:
        lines = ", ".join(str(hole.start.line) for hole in named)
        raise BadInput(f"the holes of {name} are now on lines {lines}; name one of them")
    for error in document.commands[hole.command].errors if hole.is_proof else ():
        raise BadInput(
            f"its declaration has an error; fix line {error.start.line}: {error.summary}"
        )
    if reason := obstacle(document, hole):
        raise BadInput(reason)
    return hole


@dataclass
class _Job:
    workspace: Workspace
    source: Source
    hole: Hole
    goal: str
    proof: str
    options: ProvingOptions
    progress: Progress
    salvage: bool

    def run(self) -> Filled:
        """Searches alongside other callers, and then waits its turn to gate and write."""
        completed = self._complete()
        with turn([self.source.path] if _is_whole(completed) else []):
            for _ in range(WRITE_ATTEMPTS):
                if _is_whole(completed):
                    completed = self._catch_up(completed)
                if not _is_whole(completed):
                    return self._result("open", completed, sketch=completed.edit.text)
                try:
                    return self._write(completed)
                except FileChanged:
                    continue
        raise FileChanged(f"{self.source.path} keeps changing; send the proof again when it rests")

    def _complete(self) -> Completed:
        with self.workspace.open(self.source) as document:
            hole = self._same_hole(document)
            try:
                desk = Desk(document, self.options.allow_native, self.options.hole_time, self._tell)
                return complete(desk, hole, self.proof, self.salvage)
            except Unusable as unusable:
                failure = unusable  # raised below, so that the driver stays warm
        raise failure

    def _tell(self, hole: Hole, goal: str) -> None:
        file, (line, column) = self.workspace.project.name_of(self.source.path), hole.start
        step = HoleResult(
            file=file, line=line, column=column, declaration=hole.declaration, goal=goal
        )
        self.progress.working_on(step)

    def _same_hole(self, document: Document) -> Hole:
        """A hole is known by its goal. Among equal ones, the proof serves any."""
        line, column = self.hole.start
        alike = [
            hole
            for hole in document.holes
            if hole.declaration == self.hole.declaration and goal_text(document, hole) == self.goal
        ]
        if not alike:
            raise FileChanged(
                "someone has filled or changed this hole meanwhile; `goals` lists those that remain"
            )
        return min(alike, key=lambda h: (abs(h.start.line - line), abs(h.start.column - column)))

    def _catch_up(self, completed: Completed) -> Completed:
        """Carries the edit over to the file as it now stands."""
        before, now, edit = self.source, Source.read(self.source.path), completed.edit
        if now == before:
            return completed
        with self.workspace.open(now) as document:
            hole = self._same_hole(document)
        shift = now.offset(hole.start) - before.offset(self.hole.start)
        self.source, self.hole = now, hole
        start = before.text.rfind("\n", 0, edit.start)
        if start < 0 or not now.text.startswith(before.text[start : edit.stop], start + shift):
            return self._complete()  # the layout depends on what precedes the hole on its line
        return replace(completed, edit=Edit(edit.start + shift, edit.stop + shift, edit.text))

    def _write(self, completed: Completed) -> Filled:
        project, patch = self.workspace.project, Patch((completed.edit,))
        work = FileWork(self.source, self.source, project.name_of(self.source.path))
        ruling = work.apply(project, [patch], self.options).rulings[patch]
        if ruling.reasons:
            return self._result("rejected", completed, messages=list(ruling.reasons))
        rests_on = ruling.rests_on(self.hole.declaration)
        return self._result(
            "conditional" if rests_on else "proved",
            completed,
            rests_on=rests_on,
            native=ruling.native,
            axioms=list(ruling.axioms),
            diff=unified_diff(work.original, work.source, work.name),
        )

    def _result(self, outcome: str, completed: Completed, **fields: object) -> Filled:
        known = {"declaration": self.hole.declaration, "steps": completed.steps}
        return Filled.model_validate(
            {"outcome": outcome, "messages": completed.said, **known, **fields}
        )


def _is_whole(completed: Completed) -> bool:
    return all(step.proof for step in completed.steps)
