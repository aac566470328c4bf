"""`prove`: fills holes, with a guide who decides between cycles."""

from pathlib import Path

from leanwright.commands.autoprove import proving_scope
from leanwright.commands.cycle import Run
from leanwright.commands.guide import Guide
from leanwright.commands.options import ProvingOptions
from leanwright.commands.summary import Progress, Summary
from leanwright.lean.workspace import Workspace


def prove(
    workspace: Workspace,
    target: str | Path | None,
    guide: Guide,
    options: ProvingOptions | None = None,
    progress: Progress | None = None,
) -> Summary:
    """`target` is as for `autoprove`."""
    scope, options = proving_scope(workspace, target), options or ProvingOptions()
    return Run("prove", workspace, scope, options, progress or Progress(), guide).run()
