"""`golf`: shortens finished proofs. Nothing is written until every file has passed the gate."""

import math
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from leanwright.commands.each_file import each_file
from leanwright.commands.golf_result import (
    GolfedProof,
    GolfOptions,
    GolfProgress,
    GolfResult,
    Opportunity,
    Size,
    Skip,
)
from leanwright.commands.landing import land
from leanwright.commands.scope import Scope, resolve
from leanwright.gate.patches import Patch, admit
from leanwright.golf.advice import ask_for_shorter
from leanwright.golf.file import golf_theorems, untried_changes
from leanwright.golf.golfer import Golfer, HasTime, Version
from leanwright.golf.theorem import theorems_in
from leanwright.lean.document import Document
from leanwright.lean.workspace import Workspace
from leanwright.source.diff import unified_diff
from leanwright.source.text import Source
from leanwright.state.counters import Counters
from leanwright.state.phases import phase, timed
from leanwright.state.run_record import save_run

MODEL_CALLS = {"off": 5, "quick": 5, "full": 15}
"""For each file."""


@dataclass
class GolfedFile:
    original: Source
    result: Source
    size: Size = field(default_factory=Size)
    proofs: list[GolfedProof] = field(default_factory=list)
    categories: Counter[str] = field(default_factory=Counter)
    skips: list[Skip] = field(default_factory=list)

    @property
    def size_after(self) -> Size:
        return sum((proof.after - proof.before for proof in self.proofs), self.size)


@timed()
def golf(
    workspace: Workspace,
    target: str | Path | Scope | None = None,
    options: GolfOptions | None = None,
    progress: GolfProgress | None = None,
) -> GolfResult:
    """`target` is a file, a folder, `File.lean:LINE` or a declaration; by default the project."""
    scope = target if isinstance(target, Scope) else resolve(workspace, target)
    options, progress = options or GolfOptions(), progress or GolfProgress()
    result, files = GolfResult(notes=list(scope.notes)), dict[Path, GolfedFile]()
    counters = Counters()
    delegates = threading.Semaphore(options.max_delegates)
    deadline = time.monotonic() + (options.runtime or math.inf)

    def has_time() -> bool:
        return time.monotonic() < deadline

    def golf_file(path: Path) -> None:
        with delegates:
            done = files[path] = _golfed(workspace, Source.read(path), scope, options, has_time)
        progress.file_ended(workspace.project.name_of(path), done.size, done.size_after)

    try:
        result.failures = each_file(workspace, scope.files, golf_file)[1]
    except KeyboardInterrupt:
        result.interrupted = True
    changes = {file.original: file.result for file in files.values() if file.proofs}
    landing = land(workspace, {} if options.dry_run else changes)
    result.failures += landing.failures
    for path, file in sorted(files.items()):
        name = workspace.project.name_of(path)
        if path in landing.undone:
            result.skips.append(Skip(file=name, reason=landing.undone[path]))
        if path in landing.written:
            progress.written(file.original, file.result)
        elif not options.dry_run:
            file = GolfedFile(file.original, file.original, file.size, skips=file.skips)
        _add(result, file, name)
    result.files_touched = [workspace.project.name_of(path) for path in sorted(landing.written)]
    result.usage = options.models.usage() if options.models else None
    is_dispatched = isinstance(target, Scope)
    if result.proofs and not (options.dry_run or is_dispatched):
        result.notes += save_run(workspace.project.root, "golf", counters, result.model_dump())
    return result


def golf_opportunities(document: Document, scope: Scope, name: str) -> list[Opportunity]:
    """Rewrites that nearly always hold. It only parses, so the document may have skipped proofs."""
    found = [
        Opportunity(
            file=name,
            line=document.source.position(change.edit.stop).line,
            pattern=change.pattern,
            suggestion=f"write `{' '.join(change.edit.text.split())}`",
        )
        for theorem in theorems_in(document, scope.commands(document))
        for change in untried_changes(theorem.draft)
    ]
    return sorted(found, key=lambda opportunity: opportunity.line)


def first_error(document: Document) -> str | None:
    for error in (message for message in document.messages if message.is_error):
        fault = f"line {error.start.line} has an error ({error.summary})"
        return f"{fault}; `leanwright repair` may mend it"
    return None


@phase("golf")
def _golfed(
    workspace: Workspace, source: Source, scope: Scope, options: GolfOptions, has_time: HasTime
) -> GolfedFile:
    name, file = workspace.project.name_of(source.path), GolfedFile(source, source)
    if not has_time():
        file.skips.append(Skip(file=name, reason="the run's time was up"))
        return file
    with workspace.open(source, skip_proofs=False) as document:
        if error := first_error(document):
            file.skips.append(Skip(file=name, reason=error))
            return file
        theorems = theorems_in(document, scope.commands(document))
        golfers = golf_theorems(document, theorems, options.search, options.hole_time, has_time)
        if options.models and options.models.strong:
            ask_for_shorter(golfers, options.models.strong, MODEL_CALLS[options.search], has_time)
        file.size = sum((_size(golfer.original) for golfer in golfers), Size())
        proofs = {
            Patch(golfer.theorem.draft.edits_to(golfer.best.draft.source)): golfer
            for golfer in golfers
            if golfer.best.changes
        }
        reports = {patch: _report(golfer, name) for patch, golfer in proofs.items()}
        known = document.header, document.setup
    admission = admit(workspace.project, source, list(proofs), known=known)
    file.result = admission.result
    for patch, golfer in proofs.items():
        if reasons := admission.rulings[patch].reasons:
            declaration = reports[patch].declaration
            file.skips.append(Skip(file=name, declaration=declaration, reason=reasons[0]))
        else:
            file.proofs.append(reports[patch])
            file.categories.update(change.category for change in golfer.best.changes)
    return file


def _size(version: Version) -> Size:
    lines = version.draft.text.count("\n") + 1
    return Size(tokens=version.tokens, lines=lines, heartbeats=version.heartbeats)


def _report(golfer: Golfer, name: str) -> GolfedProof:
    draft = golfer.theorem.draft
    return GolfedProof(
        file=name,
        line=golfer.theorem.line,
        declaration=draft.name,
        before=_size(golfer.original),
        after=_size(golfer.best),
        patterns=list(dict.fromkeys(change.pattern for change in golfer.best.changes)),
        diff=unified_diff(draft.source, golfer.best.draft.source, name),
    )


def _add(result: GolfResult, file: GolfedFile, name: str) -> None:
    result.proofs += file.proofs
    result.skips += file.skips
    result.before += file.size
    result.after += file.size_after
    result.simplifications += file.categories["simplification"]
    result.speed_cleanups += file.categories["speed"]
    result.syntax_cleanups += file.categories["syntax"]
    result.diff += unified_diff(file.original, file.result, name)
