"""`leanwright goals`."""

import click

from leanwright.cli.common import finish, indent, jobs_option, json_option, workspace_for


@click.command("goals")
@click.argument("path", required=False)
@jobs_option
@json_option
def command(path: str | None, jobs: int | None, as_json: bool) -> None:
    """List the holes of PATH (default: the project) with their goals."""
    from leanwright.commands.each_file import exit_code
    from leanwright.commands.goals import goals

    with workspace_for(path, jobs) as workspace:
        found = goals(workspace, path)
    lines = [
        f"{hole.file}:{hole.line}:{hole.column} {hole.declaration}"
        f"{'' if hole.is_proof else ' (data)'}\n{indent(hole.goal)}"
        for hole in found.holes
    ]
    lines += [f"error at {error}" for error in found.errors]
    lines = lines or ([] if found.failures else ["No holes."])
    lines += [f"Note: {note}" for note in found.notes]
    finish(found, as_json, lines, exit_code(found.failures, bool(found.errors)), found.failures)
