"""`autoprove`: fills holes, unattended."""

from pathlib import Path

from leanwright.commands.cycle import Run
from leanwright.commands.options import ProvingOptions
from leanwright.commands.scope import resolve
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
    scope = resolve(workspace, target)
    if scope.line is not None:
        with workspace.open(Source.read(scope.files[0])) as document:
            if not scope.commands(document):
                raise BadInput(f"{target} is in no declaration; `leanwright goals` lists the holes")
    return Run(
        "autoprove", workspace, scope, options or ProvingOptions(), progress or Progress()
    ).run()
