"""`check`: errors and warnings, classified."""

from pathlib import Path

from pydantic import BaseModel

from leanwright.commands.each_file import FileFailure, each_file
from leanwright.commands.scope import Scope, resolve
from leanwright.lean.classify import classify
from leanwright.lean.wire import Severity
from leanwright.lean.workspace import Workspace
from leanwright.source.text import Source

SNIPPET = "<stdin>"


class Diagnostic(BaseModel):
    file: str
    line: int
    column: int
    severity: Severity
    category: str
    message: str


class Checked(BaseModel):
    diagnostics: list[Diagnostic]
    failures: list[FileFailure] = []
    notes: list[str] = []

    @property
    def has_errors(self) -> bool:
        return any(diagnostic.severity == "error" for diagnostic in self.diagnostics)


def check(workspace: Workspace, target: str | Path | None = None) -> Checked:
    scope = resolve(workspace, target)

    def look(path: Path) -> list[Diagnostic]:
        return _diagnostics(workspace, Source.read(path), scope, workspace.project.name_of(path))

    clean = workspace.clean_files(scope.files, silent=True)
    found, failures = each_file(workspace, [f for f in scope.files if f not in clean], look)
    diagnostics = [diagnostic for listed in found.values() for diagnostic in listed]
    return Checked(diagnostics=diagnostics, failures=failures, notes=list(scope.notes))


def check_snippet(workspace: Workspace, code: bytes) -> Checked:
    """Checks code, with its own imports, as a file at the project's root would be. It is run."""
    source = Source.decode(workspace.project.root / SNIPPET, code)
    return Checked(diagnostics=_diagnostics(workspace, source, Scope([source.path]), SNIPPET))


def _diagnostics(workspace: Workspace, source: Source, scope: Scope, name: str) -> list[Diagnostic]:
    with workspace.open(source, skip_proofs=False) as document:
        messages = scope.messages(document)
    return [
        Diagnostic(
            file=name,
            line=message.start.line,
            column=message.start.column,
            severity=message.severity,
            category=classify(message),
            message=message.text,
        )
        for message in messages
    ]
