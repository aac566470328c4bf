"""`review`: reports errors, holes, axioms and style, or what blocks the work. Writes nothing."""

import os
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from leanwright.commands.autoprove import proving_scope
from leanwright.commands.changed_files import ChangedFiles
from leanwright.commands.each_file import FileFailure, each_file
from leanwright.commands.reviewing import exchange
from leanwright.commands.reviewing.blockers import StuckReview
from leanwright.commands.reviewing.findings import Findings, findings_of
from leanwright.commands.reviewing.report import Axioms, Counts, Review, ReviewScope, StuckCounts
from leanwright.commands.reviewing.reviewers import Hook, review_by
from leanwright.commands.scope import Scope, resolve
from leanwright.errors import BadInput
from leanwright.lean.workspace import Workspace
from leanwright.models import Models
from leanwright.source.mathlib_intent import is_mathlib, mathlib_intent
from leanwright.source.text import Source

LONGEST_SHOWN = 5
LONG_PROOF_LINES = 30


@dataclass(frozen=True)
class ReviewOptions:
    scope: ReviewScope | None = None
    """By default `changed`; `file` with a target; `sorry` with a line or a declaration."""
    line: int | None = None
    is_stuck: bool = False
    hook: str | None = None
    codex: bool = False
    models: Models | None = None


def review(
    workspace: Workspace, target: str | Path | None = None, options: ReviewOptions | None = None
) -> Review:
    options = options or ReviewOptions()
    hook = Hook(options.hook) if options.hook else None
    kind, scope = _scope(workspace, target, options)
    found, failures = _read(workspace, {path: [scope] for path in scope.files}, kind, options)
    if kind == "deps":
        more, failed = _read(workspace, _imported_lemmas(workspace, found), kind, options)
        found, failures = found + more, failures + failed
    result = _report(kind, found, failures, options.is_stuck)
    result.notes += scope.notes
    if not scope.files:
        result.notes.append("no Lean file has changed since the last commit; name a file or folder")
    elif found and (hook or options.codex or options.models):
        request = _request(workspace, result, scope, found)
        result.briefing = exchange.briefing(request) if options.codex else None
        if hook:
            result.reviewers["hook"] = hook.review(request)
        if options.models:
            result.reviewers["llm"], faults = review_by(options.models.require("--llm"), request)
            result.notes, result.model_usage = result.notes + faults, options.models.usage()
    return result


def _scope(
    workspace: Workspace, target: str | Path | None, options: ReviewOptions
) -> tuple[ReviewScope, Scope]:
    if options.line is not None and not str(target or "").endswith(".lean"):
        raise BadInput("--line needs a file; give one as File.lean")
    scope = proving_scope(workspace, f"{target}:{options.line}" if options.line else target)
    kind = options.scope or ("sorry" if scope.line else "file" if target else "changed")
    if kind in ("sorry", "deps") and scope.line is None:
        raise BadInput(
            f"--scope={kind} needs a file and --line; `leanwright goals` lists the holes"
        )
    if kind in ("file", "changed") and scope.line is not None:
        raise BadInput(f"--scope={kind} covers whole files; leave out the line, or the scope")
    if kind == "file" and not target:
        raise BadInput("--scope=file needs a file or a folder; name one")
    if kind == "project" and target:
        raise BadInput("--scope=project covers every file; leave out the target, or the scope")
    if kind == "changed":
        changed = ChangedFiles.of(workspace.project.root, "name the file or folder to review")
        real = {path.resolve() for path in changed.sources}
        scope = replace(scope, files=[path for path in scope.files if path.resolve() in real])
    return kind, scope


def _read(
    workspace: Workspace, scopes: dict[Path, list[Scope]], kind: ReviewScope, options: ReviewOptions
) -> tuple[list[Findings], list[FileFailure]]:
    def read(path: Path) -> Findings:
        source = Source.read(path)
        return findings_of(workspace, source, scopes[path], kind == "deps", options.is_stuck)

    found, failures = each_file(workspace, list(scopes), read)
    return list(found.values()), failures


def _imported_lemmas(workspace: Workspace, found: list[Findings]) -> dict[Path, list[Scope]]:
    """The unfinished ones that the project's other files hold."""
    scopes: dict[Path, list[Scope]] = {}
    for name in sorted(name for file in found for name in file.audit.unfinished_imports()):
        with suppress(BadInput):  # a dependency has it
            scope = resolve(workspace, name)
            scopes.setdefault(scope.files[0], []).append(scope)
    return scopes


def _report(
    kind: ReviewScope, found: list[Findings], failures: list[FileFailure], is_stuck: bool
) -> Review:
    errors = [error for file in found for error in file.errors]
    sorries = [sorry for file in found for sorry in file.sorries]
    uses = [use for file in found for use in file.axioms]
    custom = sorted({use.axiom for use in uses})
    notes = [note for file in found for note in file.style]
    golf = [chance for file in found for chance in file.golf]
    sizes = sorted((size for file in found for size in file.sizes), key=lambda size: -size.lines)
    counts = Counts(
        total_sorries=len(sorries),
        total_custom_axioms=len(custom),
        style_issues=len(notes),
        golf_opportunities=len(golf),
    )
    # An error elsewhere in a file stops its build too, though it is out of scope.
    is_failing = failures or any(file.audit.facts.candidate_errors for file in found)
    result = Review(
        build_status="failing" if is_failing else "passing",
        sorries=sorries,
        axioms=Axioms(
            standard=sorted({name for file in found for name in file.audit.standard_axioms}),
            custom=custom,
        ),
        style_notes=notes,
        golfing_opportunities=golf,
        summary=counts,
        scope=kind,
        files=[file.audit.name for file in found],
        errors=errors,
        axiom_uses=uses,
        proof_sizes=sizes[:LONGEST_SHOWN],
        failures=failures,
    )
    if is_failing and not (errors or failures):
        result.notes.append("the error lies outside this scope; review the whole file to see it")
    if is_stuck:
        result.stuck = StuckReview.of(blocker for file in found for blocker in file.blockers)
        action = "repair" if failures else result.stuck.next_action
        result.summary = StuckCounts(**counts.model_dump(), next_action=action)
    result.recommendations = result.stuck.plan if result.stuck else list(_advice(result))
    return result


def _advice(result: Review) -> Iterator[str]:
    long = [size for size in result.proof_sizes if size.lines > LONG_PROOF_LINES]
    routes: dict[str, list[str]] = {
        "Mend the errors: leanwright repair": [error.file for error in result.errors],
        "Fill the sorries: leanwright prove": [sorry.file for sorry in result.sorries],
        "Split the long proofs: leanwright refactor": [size.file for size in long],
        "Shorten proofs: leanwright golf": [chance.file for chance in result.golfing_opportunities],
    }
    for route, files in routes.items():
        if files:
            yield f"{route} {shlex.quote(os.path.commonpath(files) or '.')}"
    if result.axioms.custom:
        yield f"Prove these, or say why they are assumed: {', '.join(result.axioms.custom)}"


def _request(
    workspace: Workspace, result: Review, scope: Scope, found: list[Findings]
) -> exchange.ReviewRequest:
    root = workspace.project.root
    file = result.files[0] if len(scope.files) == 1 else None
    request = exchange.ReviewRequest(
        focus=exchange.Focus(scope=result.scope, file=file, line=scope.line),
        files=[file.sent for file in found],
        build_status=result.build_status,
        mode="stuck" if result.stuck else "batch",
        repository_kind="mathlib" if is_mathlib(root) else "other-lean",
        contributing_upstream=mathlib_intent(root).answer,
    )
    with suppress(BadInput):  # with no repository, no file is new
        changed = ChangedFiles.of(root, "")
        for change in changed.lean:
            name = changed.name(change.path)
            if change.origin:
                request.renamed_files.append({"from": changed.name(change.origin), "to": name})
            elif change.kind != "modified":
                gone = change.kind == "deleted"
                (request.deleted_files if gone else request.new_files).append(name)
    return request
