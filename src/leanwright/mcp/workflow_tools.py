"""The tools around the proving: review, checkpoint and diagnose."""

from typing import Annotated, Any, Literal

from mcp.server import MCPServer
from mcp.types import CallToolResult
from pydantic import Field

from leanwright.commands import checkpoint as committing
from leanwright.commands import diagnose as diagnosing
from leanwright.commands import review as reviewing
from leanwright.commands.reviewing.report import Review, ReviewScope
from leanwright.commands.turns import turn
from leanwright.mcp.replies import READS, WRITES, reply, require_small
from leanwright.mcp.session import Call, Say, Session


def register(server: MCPServer[Any], session: Session) -> None:
    workspace = session.workspace

    @server.tool(annotations=READS)
    async def review(
        call: Call,
        target: str = "",
        scope: ReviewScope | None = None,
        mode: Literal["batch", "stuck"] = "batch",
    ) -> Annotated[CallToolResult, Review]:
        """Errors, sorries, axioms, style and golf chances of `target`, or with none of the files
        changed since the last commit. `stuck` gives the worst blockers and a `next_action`."""

        def work(_: Say) -> Review:
            text = session.target(target)[0]
            options = reviewing.ReviewOptions(scope, is_stuck=mode == "stuck")
            return reviewing.review(workspace, text if target else None, options)

        return reply(await session.search(call, work))

    @server.tool(annotations=WRITES)
    async def checkpoint(
        files: Annotated[list[str], Field(description="Those that you edited, added or removed.")],
        call: Call,
        message: str = "",
        mk_all: Annotated[bool | None, Field(description="Unset, it is on in Mathlib.")] = None,
    ) -> Annotated[CallToolResult, committing.Checkpoint]:
        """Compiles `files`, builds the project and, if all pass, commits just those files."""

        def work(_: Say) -> committing.Checkpoint:
            require_small([files, message])
            paths = [session.inside(file) for file in files]
            with turn(paths):
                options = committing.CheckpointOptions(message, mk_all, paths)
                return committing.checkpoint(workspace, options)

        return reply(await session.search(call, work))

    @server.tool(annotations=READS)
    async def diagnose(
        call: Call, what: str = ""
    ) -> Annotated[CallToolResult, diagnosing.Diagnosis]:
        """Checks the tools and the project, with a fix for each fault. `what` may be `env`,
        `migrate` (previews an upgrade), `cleanup` (lists our state), or an error to explain."""

        def work(_: Say) -> diagnosing.Diagnosis:
            require_small(what)
            if what.strip() == "migrate":
                session.target("")  # refuses a project with a file that leads outside
            return diagnosing.diagnose(workspace, what)

        return reply(await session.search(call, work))
