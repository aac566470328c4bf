"""`leanwright mcp`."""

import os

import click

from leanwright.cli.common import jobs_option, native_option, workspace_for


@click.command("mcp")
@click.argument("project", required=False, type=click.Path(exists=True, file_okay=False))
@jobs_option
@native_option
def command(project: str | None, jobs: int | None, allow_native: bool) -> None:
    """Serve the Model Context Protocol on stdio, for PROJECT (default: the one around here)."""
    from leanwright.mcp.server import build_server
    from leanwright.mcp.session import Session

    with workspace_for(os.path.realpath(project or "."), jobs) as workspace:
        workspace.keeps_both_modes = True
        os.chdir(workspace.project.root)
        build_server(Session(workspace, allow_native)).run("stdio")
