"""`autoprove`: fills holes, unattended."""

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
    return scope
