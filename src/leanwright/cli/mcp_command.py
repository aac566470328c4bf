"""`leanwright mcp`."""

import os
from typing import Any

import click

from leanwright.cli.common import jobs_option, native_option, workspace_for
from leanwright.cli.model_options import model_options
from leanwright.cli.prose_options import arxiv_option, verifier_option


@click.command("mcp")
@click.argument("project", required=False, type=click.Path(exists=True, file_okay=False))
@jobs_option
@native_option
@arxiv_option
@verifier_option
@model_options
def command(project: str | None, jobs: int | None, allow_native: bool, **reach: Any) -> None:
    """Serve the Model Context Protocol on stdio, for PROJECT (default: the one around here)."""
    from leanwright.mcp.server import build_server
    from leanwright.mcp.session import Session

    with workspace_for(os.path.realpath(project or "."), jobs) as workspace:
        workspace.keeps_both_modes = True
        os.chdir(workspace.project.root)
        build_server(Session(workspace, allow_native, **reach)).run("stdio")
