"""`checkpoint`: checks what has changed, builds the project, and makes one commit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from leanwright.commands.changed_files import ChangedFiles
from leanwright.commands.committer import Importers
from leanwright.commands.each_file import FileFailure, each_file, exit_code
from leanwright.commands.reviewing.audit import Audit, AxiomUse
from leanwright.errors import FileChanged
from leanwright.lean.workspace import Workspace
from leanwright.source import baseline
from leanwright.source.mathlib_intent import mathlib_intent
from leanwright.source.scan import lean_files
from leanwright.source.text import Source

Gate = Literal["file", "root-file", "project"]


@dataclass(frozen=True)
class CheckpointOptions:
    message: str = ""
    mk_all: bool | None = None
    """Whether the root-file gate is on. By default, it is for work that is meant for Mathlib."""
    files: Sequence[Path] | None = None
    """By default, every Lean file and Lake setting that has changed."""


class Checkpoint(BaseModel):
    commit: str | None = None
    files: list[str] = []
    """Those in the commit, or that would have been."""
    compiled: list[str] = []
    build: Literal["passing", "failing", "not run"] = "not run"
    failed_gate: Gate | None = None
    output: str = ""
    """Of the gate that failed."""
    sorries: list[str] = []
    """In the compiled files, as `file:line declaration`."""
    axioms: list[AxiomUse] = []
    """Beyond the standard three."""
    left_out: list[str] = []
    failures: list[FileFailure] = []
    next_step: str = ""

    @property
    def exit_code(self) -> int:
        return exit_code(self.failures, self.failed_gate is not None)


def root_file_gate(root: Path, mk_all: bool | None) -> tuple[bool, str]:
    """Whether it is on, and what decided that."""
    if mk_all is not None:
        return mk_all, "--mathlib-mk-all" if mk_all else "--no-mathlib-mk-all"
    intent = mathlib_intent(root)
    return intent.answer == "yes", f"Mathlib intent is {intent.answer}: {intent.reason}"


def checkpoint(workspace: Workspace, options: CheckpointOptions | None = None) -> Checkpoint:
    options, project = options or CheckpointOptions(), workspace.project
    changed = ChangedFiles.of(project.root, "run `git init` first")
    if options.files is not None:
        changed = changed.among(list(options.files))
    result = Checkpoint(left_out=[changed.name(change.path) for change in changed.others])
    if not changed.lean:
        lean_files(project.root)
    if not (changes := [*changed.lean, *changed.configuration]):
        result.next_step = "nothing to commit: no Lean file or Lake setting has changed"
        return result
    result.files = [changed.name(change.path) for change in changes]
    judged = baseline.record(changed.sources) if changed.sources else None
    for gate, output, next_step in _faults(workspace, changed, options, result):
        result.failed_gate, result.output, result.next_step = gate, output, next_step
        return result
    if judged and baseline.check(judged).result != "match":
        raise FileChanged("a file changed while it was being checked; nothing was committed")
    more = f" and {len(changes) - 1} more" * (len(changes) > 1)
    message = f"checkpoint(lean4): {options.message.strip() or result.files[0] + more}"
    result.commit = (
        f"{changed.repository.commit_changes(changes, message)} {message.splitlines()[0]}"
    )
    return result


def _faults(
    workspace: Workspace, changed: ChangedFiles, options: CheckpointOptions, result: Checkpoint
) -> Iterator[tuple[Gate, str, str]]:
    """Runs the gates, cheapest first, as far as the caller reads."""
    project = workspace.project
    audits, result.failures = each_file(
        workspace, changed.sources, lambda path: Audit.of(project, Source.read(path))
    )
    errors = [
        f"{audit.name}:{error.start.line}:{error.start.column}: {error.text}"
        for audit in audits.values()
        for error in audit.survey.errors
    ]
    result.compiled = [audit.name for audit in audits.values() if not audit.survey.errors]
    result.axioms = [use for audit in audits.values() for use in audit.custom_axioms()]
    result.sorries = [
        f"{audit.name}:{at.line} {declaration}"
        for audit in audits.values()
        for at, declaration in audit.survey.sorries
    ]
    if errors or result.failures:
        yield "file", "\n".join(errors), "fix the errors, or run `leanwright repair`"
    if (
        _moves_modules(changed)
        and root_file_gate(project.root, options.mk_all)[0]
        and (output := project.lake.failure("exe", "mk_all", "--check"))
    ):
        yield "root-file", output, "if the root files are stale, run `lake exe mk_all`"
    if project.uses_lake:
        # Lake's default targets may leave out a changed module, or one that imports it.
        output = project.lake.failure("build") or project.build_errors(
            [*changed.sources, *Importers(workspace).of(changed.sources)]
        )
        result.build = "failing" if output else "passing"
        if output:
            yield "project", output, "fix the build, or run `leanwright repair`"


def _moves_modules(changed: ChangedFiles) -> bool:
    return any(
        changed.name(path).startswith("Mathlib/")
        for change in changed.lean
        for path in (change.path, change.origin)
        if path and change.kind != "modified"
    )
