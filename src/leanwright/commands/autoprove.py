"""`autoprove`: fills holes, unattended."""

from dataclasses import replace
from pathlib import Path

from leanwright.commands.cycle import Run
from leanwright.commands.options import ProvingOptions
from leanwright.commands.scope import Scope, resolve
from leanwright.commands.summary import Progress, Summary
from leanwright.errors import BadInput
from leanwright.lean.workspace import Workspace
from leanwright.source.text import Source


def autoprove(
    workspace: Workspace,
    target: str | Path | None = None,
    options: ProvingOptions | None = None,
    progress: Progress | None = None,
) -> Summary:
    """`target` is a file, a folder, `File.lean:LINE` or a declaration; by default the project."""
    scope, options = proving_scope(workspace, target), options or ProvingOptions()
    return Run("autoprove", workspace, scope, options, progress or Progress()).run()


def proving_scope(workspace: Workspace, target: str | Path | None) -> Scope:
    scope = resolve(workspace, target)
    if scope.line is not None:
        with workspace.open(Source.read(scope.files[0])) as document:
            if not scope.commands(document):
                raise BadInput(f"{target} is in no declaration; `leanwright goals` lists the holes")
            if not scope.holes(document):
                note = f"{target} has no hole; `leanwright goals` lists those that there are"
                return replace(scope, notes=(*scope.notes, note))
    return scope
