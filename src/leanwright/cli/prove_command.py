"""`leanwright prove`."""

from typing import TYPE_CHECKING

import click

from leanwright.cli.asking import confirm, has_terminal
from leanwright.cli.common import finish, table_command, workspace_for
from leanwright.errors import BadInput
from leanwright.invocation import ParseResult
from leanwright.source.git import Repository

if TYPE_CHECKING:
    from leanwright.commands.summary import Summary
    from leanwright.lean.workspace import Workspace


@table_command("prove")
def command(parsed: ParseResult) -> None:
    if not has_terminal():
        raise BadInput(
            "prove asks you questions, and there is no terminal; "
            "`leanwright autoprove` does the same work unattended"
        )
    from leanwright.cli.guiding import GuidedProgress, TerminalGuide
    from leanwright.cli.summary_text import summary_lines
    from leanwright.commands.prove import prove

    target, guide = parsed.positionals.get("scope"), TerminalGuide(parsed)
    with workspace_for(target, parsed.value("--jobs")) as workspace:
        summary = prove(workspace, target, guide, guide.options, GuidedProgress())
        as_json = parsed.value("--json")
        click.echo("\n".join(summary_lines(summary, dry_run=False)), err=as_json)
        _offer_checkpoint(workspace, summary)
    finish(summary, as_json, [], summary.exit_code, summary.failures)


def _offer_checkpoint(workspace: "Workspace", summary: "Summary") -> None:
    """Of the run's files, with whatever else you had changed in them."""
    from leanwright.cli.checkpoint_command import checkpoint_lines
    from leanwright.commands.checkpoint import CheckpointOptions, checkpoint

    files = [workspace.project.root / name for name in summary.files_touched]
    repository = Repository.holding(workspace.project.root / "lakefile")
    if not repository or all(map(repository.is_clean, files)):
        return
    if not confirm("Build the project, and commit the edited files as a checkpoint?"):
        return
    result = checkpoint(workspace, CheckpointOptions(files=files))
    click.echo(
        "\n".join([*checkpoint_lines(result), *(f.message for f in result.failures)]), err=True
    )
    summary.commits += filter(None, [result.commit])
