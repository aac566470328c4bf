"""Turns a caller's proof or sketch into an edit at a hole. Nothing here is a verdict."""

import re
import textwrap
from dataclasses import dataclass, field
from typing import Literal

from leanwright.commands.falsity import shown_false
from leanwright.commands.file_work import FileWork, Task
from leanwright.commands.options import ProvingOptions
from leanwright.commands.scope import Scope
from leanwright.commands.summary import HoleResult, Progress
from leanwright.lean.document import Document
from leanwright.lean.driver_process import Stopped
from leanwright.lean.holes import Hole
from leanwright.lean.refusal import attribute_refusal, refusal
from leanwright.lean.syntax import Syntax, UnparsableText
from leanwright.search.placement import ELABORATION_SECONDS, layouts, place
from leanwright.search.proof import bullet, indented
from leanwright.source.text import Edit, Source

Setback = Literal["open", "error", "timeout", "crashed", "refused"]
LONGEST_MESSAGE = 4000


class Unusable(Exception):
    def __init__(self, outcome: Setback, *messages: str) -> None:
        self.outcome = outcome
        self.messages = [
            text if len(text) <= LONGEST_MESSAGE else text[:LONGEST_MESSAGE] + " …"
            for text in messages
        ]


@dataclass
class Completed:
    edit: Edit
    steps: list[HoleResult] = field(default_factory=list)
    """The sketch's own holes. `proof` is set on those that search closed."""


def complete(
    document: Document, hole: Hole, proof: str, options: ProvingOptions, progress: Progress
) -> Completed:
    """May leave the document holding the sketch. Raises `Unusable`."""
    source = document.source
    tactics = _screened(document, hole, proof, options.allow_native)
    if len(hole.states) == 1:
        left = document.attempt(hole.states[0], tactics, ELABORATION_SECONDS, explain=True)
        if left.status in ("timeout", "crashed"):
            raise Unusable(left.status, *left.messages)
        count = len(left.goals) if left.status == "open" else 0
        tactics = "\n".join([tactics, *(["sorry"] if count == 1 else [bullet("sorry")] * count)])
    edit, has_holes = _placed(document, hole, tactics, options.allow_native)
    if not has_holes:
        return Completed(edit)
    end = source.offset(document.commands[hole.command].stop)
    sketch = Source(source.path, source.text[:end]).edited([edit])
    document.update(sketch, skip_proofs=True)
    work = FileWork(sketch, sketch, document.project.name_of(source.path))
    scope = _Within([source.path], span=range(edit.start, edit.start + len(edit.text)))
    work.list_holes(document, scope, options)
    steps = list(zip(work.tasks or [], scope.holes(document), strict=True))
    closing = [
        e for task, inner in steps if (e := _close(document, inner, task, options, progress))
    ]
    start = min(e.start for e in [edit, *closing])
    text = sketch.edited(closing).text
    whole = Edit(start, edit.stop, text[start : len(text) - (end - edit.stop)])
    return Completed(whole, [task.result for task, _ in steps])


@dataclass(frozen=True)
class _Within(Scope):
    span: range = range(0)

    def holes(self, document: Document) -> list[Hole]:
        return [hole for hole in document.holes if document.source.offset(hole.start) in self.span]


def _screened(document: Document, hole: Hole, proof: str, allow_native: bool) -> str:
    """The proof as tactics, whether it came as tactics, as a `by` block or as a term."""
    text = textwrap.dedent(proof.replace("\r\n", "\n")).strip()
    if opener := re.match(r"by\s", text):
        text = textwrap.dedent("  " + text[opener.end() - 1 :]).strip()
    errors = []
    for tactics in (text, "exact " + indented(text, 2)):
        try:
            tree = document.parse(tactics, "tactics", hole.states[0])
        except UnparsableText as error:
            errors.append(str(error))
            continue
        if reason := refusal(tree, allow_native) or attribute_refusal(tree):
            raise Unusable("refused", reason)
        return tactics[: tree.stop]  # a last comment would swallow what follows the hole
    raise Unusable("error", errors[0])


def _placed(document: Document, hole: Hole, tactics: str, allow_native: bool) -> tuple[Edit, bool]:
    """The first layout that gives no error, and whether it has holes."""
    source, command = document.source, document.commands[hole.command]
    begin, stop = source.offset(command.begin), source.offset(command.stop)
    complaints: list[list[str]] = []
    for edit in layouts(source, hole, tactics):
        text = source.text[begin : edit.start] + edit.text + source.text[edit.stop : stop]
        span = range(edit.start - begin, edit.start - begin + len(edit.text))
        try:
            # Laying text out can change how it parses, so what Lean will run is screened too.
            tree = document.parse(text, "commands", command)
            if len(tree.children) != 1 or refusal(_part(tree, span), allow_native):
                continue
            commands = document.elaborate(command, text, ELABORATION_SECONDS)
        except UnparsableText:
            continue
        except Stopped as stopped:
            raise Unusable(stopped.outcome, str(stopped)) from stopped
        errors = [error.text for elaborated in commands for error in elaborated.errors]
        if not errors:
            return edit, sum(len(c.holes) for c in commands) >= len(command.holes)
        complaints.append(errors)
    raise Unusable("error", *(complaints or [["it does not parse in the hole's place"]])[0])


def _part(tree: Syntax, span: range) -> Syntax:
    tokens = tuple(node for node in tree.walk() if not node.children and node.start in span)
    return Syntax("null", span.start, span.stop, tokens, tree.source)


def _close(
    document: Document, hole: Hole, task: Task, options: ProvingOptions, progress: Progress
) -> Edit | None:
    progress.working_on(task.result)
    if not task.is_fillable or shown_false(document, hole, task, options.hole_time):
        return None
    prover = task.prover
    found = prover.prove(document, hole, task.seconds_left(options.hole_time)) or prover.fallback
    edit = place(document, hole, found.tactics) if found else None
    document.release()
    if found and edit:
        task.result.proof = found.tactics
    return edit
