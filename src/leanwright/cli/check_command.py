"""`leanwright check`."""

import sys

import click

from leanwright.cli.common import finish, jobs_option, json_option, workspace_for


@click.command("check")
@click.argument("path", required=False)
@jobs_option
@json_option
def command(path: str | None, jobs: int | None, as_json: bool) -> None:
    """Show the errors and warnings of PATH (default: the project); `-` reads code from stdin.

    Exits 1 if there is an error.
    """
    from leanwright.commands.check import check, check_snippet
    from leanwright.commands.each_file import exit_code

    with workspace_for(path, jobs) as workspace:
        checked = (
            check_snippet(workspace, sys.stdin.buffer.read())
            if path == "-"
            else check(workspace, path)
        )
    lines = [
        f"{d.file}:{d.line}:{d.column}: {d.severity}"
        + f" [{d.category}]" * (d.category != d.severity)
        + f": {d.message}"
        for d in checked.diagnostics
    ]
    lines = lines or ([] if checked.failures else ["No errors or warnings."])
    lines += [f"Note: {note}" for note in checked.notes]
    finish(
        checked, as_json, lines, exit_code(checked.failures, checked.has_errors), checked.failures
    )
