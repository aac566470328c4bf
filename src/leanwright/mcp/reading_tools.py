"""The tools that change no file of the user's."""

from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.types import CallToolResult
from pydantic import Field

from leanwright.commands import check as checking
from leanwright.commands import goals as listing
from leanwright.commands import report as reporting
from leanwright.commands import search as searching
from leanwright.commands import try_tactics as trying
from leanwright.commands import verify as verifying
from leanwright.commands.scope import PLACE
from leanwright.commands.screened_snippet import check_screened
from leanwright.errors import BadInput
from leanwright.gate.whole_file import Verdict
from leanwright.mcp.replies import READS, WRITES, reply, require_answer
from leanwright.mcp.session import Call, Session

Line = Annotated[int, Field(ge=1)]
Column = Annotated[int | None, Field(ge=0, description="Where the line has several holes.")]
Seconds = Annotated[float, Field(gt=0, le=3600)]


def register(server: MCPServer[Any], session: Session) -> None:
    workspace = session.workspace

    @server.tool(annotations=READS)
    async def check(
        target: str = "", code: str = ""
    ) -> Annotated[CallToolResult, checking.Checked]:
        """Errors and warnings of `target`, or of `code`: a snippet with its own imports."""

        def work() -> checking.Checked:
            if code and target:
                raise BadInput("give `target` or `code`, not both; a snippet can import a file")
            if code:
                return check_screened(workspace, code, session.allow_native)
            text, scope = session.target(target)
            checked = checking.check(workspace, text)
            require_answer(scope, checked.failures)
            return checked

        return reply(await session.ask(work))

    @server.tool(annotations=READS)
    async def goals(target: str = "") -> Annotated[CallToolResult, listing.Goals]:
        """The holes of `target`, with their goals."""

        def work() -> listing.Goals:
            text, scope = session.target(target)
            listed = listing.goals(workspace, text)
            require_answer(scope, listed.failures)
            return listed

        return reply(await session.ask(work))

    @server.tool(annotations=READS)
    async def try_tactics(
        file: str,
        line: Line,
        tactics: list[str],
        column: Column = None,
        timeout: Seconds = trying.DEFAULT_TIMEOUT,
    ) -> Annotated[CallToolResult, trying.Tried]:
        """Runs each tactic block, on its own, at the hole on `line`. `timeout` is for each."""

        def work() -> trying.Tried:
            place = f"{session.lean_file(file)}:{line}" + ("" if column is None else f":{column}")
            return trying.try_tactics(workspace, place, tactics, timeout, session.allow_native)

        return reply(await session.ask(work))

    @server.tool(annotations=READS)
    async def search(
        query: str, within: str = "", limit: Annotated[int, Field(ge=1, le=100)] = 10
    ) -> Annotated[CallToolResult, searching.Lemmas]:
        """Lemmas of the project and its imports, by name, words, statement, or the goal at
        `File.lean:LINE`. Naming a file as `within` is faster, and finds only what it can use."""

        def work() -> searching.Lemmas:
            is_place = PLACE.fullmatch(query.strip())
            text, scope = session.target(query.strip() if is_place else within)
            found = searching.search(workspace, text if is_place else query, limit, text)
            require_answer(scope, found.failures)
            return found

        return reply(await session.ask(work))

    @server.tool(annotations=READS)
    async def verify(
        file: str, call: Call, against: str = ""
    ) -> Annotated[CallToolResult, Verdict]:
        """Accepts `file` only if the kernel checks it, with no error, hole or new axiom, and it
        states what `against` stated (default: the file at git's HEAD)."""

        def work(_: object) -> Verdict:
            original = session.lean_file(against) if against else None
            candidate = session.lean_file(file)
            return verifying.verify(workspace, candidate, original, session.allow_native)

        return reply(await session.search(call, work))

    @server.tool(annotations=WRITES)
    async def report(run: str = "") -> Annotated[CallToolResult, reporting.Reported]:
        """Draws a run, by default the latest, as an HTML page for the user. Returns its path."""

        def work() -> reporting.Reported:
            for name in ("runs", "reports", "memory", ".gitignore"):
                session.inside(session.root / ".leanwright" / name)
            return reporting.report(session.root, run)

        return reply(await session.at_once(work))
