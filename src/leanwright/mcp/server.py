"""Puts the tools together."""

from importlib.metadata import version
from typing import Any

from mcp.server import MCPServer

from leanwright.mcp import planning_tools, prose_tools, proving_tools, reading_tools, workflow_tools
from leanwright.mcp.session import Session

INSTRUCTIONS = """\
Lean 4 tools for the project at {root}. A hole is a `sorry`. Lines count from 1, columns from 0.
A `target` is a file, a folder, `File.lean:LINE` or a declaration's name; empty is the project.
Run `autoprove` first. For what it leaves: `goals`, `search`, `try_tactics` (milliseconds, so send
many), then `fill_hole`. Call a theorem proved only if a tool that writes says `proved`, or `verify`
accepts its file. Files are read afresh at each call, so no build or restart is needed after edits.
"""


def build_server(session: Session) -> MCPServer[Any]:
    server: MCPServer[Any] = MCPServer(
        "leanwright",
        instructions=INSTRUCTIONS.format(root=session.root),
        version=version("leanwright"),
        log_level="WARNING",
    )
    for tools in (reading_tools, proving_tools, planning_tools, prose_tools, workflow_tools):
        tools.register(server, session)
    return server
