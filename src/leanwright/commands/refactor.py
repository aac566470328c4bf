"""`refactor`: plans changes to finished proofs, asks, and then makes all that hold, or none."""

from dataclasses import dataclass, field
from pathlib import Path

from leanwright.commands.changed_files import ChangedFiles
from leanwright.commands.each_file import each_file
from leanwright.commands.golf import first_error
from leanwright.commands.golf_result import Skip
from leanwright.commands.landing import land
from leanwright.commands.refactor_result import (
    Consent,
    PlannedChange,
    RefactorOptions,
    RefactorResult,
)
from leanwright.commands.scope import Scope, resolve
from leanwright.errors import BadInput
from leanwright.gate.patches import Patch, admit
from leanwright.golf.advice import plan_advice
from leanwright.golf.citing import plan_citations
from leanwright.golf.extracting import plan_parts, plan_repeats
from leanwright.golf.items import Item, Plan
from leanwright.golf.theorem import theorems_in
from leanwright.lean.document import Document
from leanwright.lean.workspace import Workspace
from leanwright.source.diff import unified_diff
from leanwright.source.text import Source
from leanwright.state.counters import Counters
from leanwright.state.run_record import save_run

SEARCHES = {"quick": 2, "full": 5}
LARGE_FILES, LARGE_ITEMS = 5, 20


@dataclass
class FilePlan:
    source: Source
    changes: dict[Patch, PlannedChange] = field(default_factory=dict)
    refusal: str | None = None


def refactor(
    workspace: Workspace,
    target: str | Path | None = None,
    options: RefactorOptions | None = None,
    consent: Consent | None = None,
) -> RefactorResult:
    """`target` is a file, a folder, `File.lean:LINE` or a declaration."""
    options, consent = options or RefactorOptions(), consent or Consent()
    counters, scope = Counters(), _scope(workspace, target, options)
    plans, failures = each_file(
        workspace, scope.files, lambda path: _planned(workspace, path, scope, options)
    )
    result = RefactorResult(failures=failures, notes=list(scope.notes))
    result.usage = options.models.usage() if options.models else None
    result.refused = [
        Skip(file=workspace.project.name_of(path), reason=plan.refusal)
        for path, plan in plans.items()
        if plan.refusal
    ]
    if result.refused or failures:
        return result
    result.plan = [change for plan in plans.values() for change in plan.changes.values()]
    files = {change.file for change in result.plan}
    is_large = len(files) > LARGE_FILES or len(result.plan) > LARGE_ITEMS
    if result.plan and not options.dry_run and consent.to_plan(result.plan, is_large):
        answer = None
        for change in result.plan:
            answer = "stop" if answer == "stop" else consent.to_change(change)
            change.outcome = "applied" if answer == "yes" else "skipped"
        _apply(workspace, list(plans.values()), result)
    if result.files_touched:
        result.notes += save_run(workspace.project.root, "refactor", counters, result.model_dump())
    return result


def _scope(workspace: Workspace, target: str | Path | None, options: RefactorOptions) -> Scope:
    if options.scope == "file" and not target:
        raise BadInput("--scope=file needs a file; name one, or use --scope=changed")
    scope = resolve(workspace, target)
    if (options.scope or ("file" if target else "changed")) == "file":
        return scope
    changed = ChangedFiles.of(workspace.project.root, "name a file").among(scope.files).sources
    notes = () if changed else ("no Lean file has changed since the last commit; name a file",)
    return Scope(changed, scope.line, scope.column, (*scope.notes, *notes))


def _planned(workspace: Workspace, path: Path, scope: Scope, options: RefactorOptions) -> FilePlan:
    source, name = Source.read(path), workspace.project.name_of(path)
    with workspace.open(source, skip_proofs=False) as document:
        if refusal := first_error(document) or _first_hole(document, scope):
            return FilePlan(source, refusal=refusal)
        plan, searches = (
            Plan(theorems_in(document, scope.commands(document))),
            SEARCHES[options.search],
        )
        plan_citations(plan, searches)
        if options.extract_helpers:
            plan_repeats(plan)
            plan_parts(plan)
        if options.models and options.models.strong:
            plan_advice(plan, options.models.strong, searches, options.extract_helpers)
        items = sorted(plan.items, key=_start)
        return FilePlan(source, {Patch(i.edits): _described(i, source, name) for i in items})


def _first_hole(document: Document, scope: Scope) -> str | None:
    for hole in (hole for command in scope.commands(document) for hole in command.holes):
        return f"line {hole.start.line} has a sorry; `leanwright autoprove` may fill it"
    return None


def _start(item: Item) -> int:
    return min(edit.start for edit in item.edits if edit.start < edit.stop)


def _described(item: Item, source: Source, name: str) -> PlannedChange:
    edited, (line, column) = source.edited(item.edits), source.position(_start(item))
    return PlannedChange(
        id=f"{name}:{line}:{column}",
        file=name,
        kind=item.kind,
        declarations=[theorem.draft.name for theorem in item.theorems],
        description=item.description,
        helpers=list(item.helpers),
        line_difference=edited.text.count("\n") - source.text.count("\n"),
        diff=unified_diff(source, edited, name),
    )


def _apply(workspace: Workspace, plans: list[FilePlan], result: RefactorResult) -> None:
    changes = {}
    for plan in plans:
        agreed = [patch for patch, change in plan.changes.items() if change.outcome == "applied"]
        admission = admit(workspace.project, plan.source, agreed)
        for patch in agreed:
            if reasons := admission.rulings[patch].reasons:
                plan.changes[patch].outcome, plan.changes[patch].reason = "undone", reasons[0]
        if admission.result != plan.source:
            changes[plan.source] = admission.result
    landing = land(workspace, changes, together=True)
    result.failures += landing.failures
    result.files_touched = [workspace.project.name_of(path) for path in landing.written]
    for change in result.applied:
        if change.file not in result.files_touched:
            change.outcome = "undone"
            change.reason = next(iter(landing.undone.values()), "its file could not be written")
