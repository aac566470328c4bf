"""Times an agent's commonest call, five tactics at one hole, in leanwright and in lean-lsp-mcp.

Both servers must be on PATH. A result is void unless both close the same number of attempts.
"""

import os
import shutil
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anyio
import click
from cut import cut
from mcp import Client, StdioServerParameters

from leanwright.commands.goals import goals
from leanwright.lean.workspace import Workspace

TACTICS = ["rfl", "simp", "omega", "simp_all", "grind"]
Reply = dict[str, Any]


@dataclass(frozen=True)
class Server:
    command: list[str]
    tool: str
    parameters: tuple[str, str, str]
    """What it calls the file, the line and the tactics."""
    closed: Callable[[Reply], int]


def _closed_in_lsp(reply: Reply) -> int:
    done = [item for item in reply["items"] if not item["goals"]]
    return sum("error" not in {said["severity"] for said in item["diagnostics"]} for item in done)


SERVERS = [
    Server(
        ["leanwright", "mcp"],
        "try_tactics",
        ("file", "line", "tactics"),
        lambda reply: [attempt["status"] for attempt in reply["attempts"]].count("closed"),
    ),
    Server(
        ["lean-lsp-mcp"], "lean_multi_attempt", ("file_path", "line", "snippets"), _closed_in_lsp
    ),
]


async def row(server: Server, folder: Path, holes: list[tuple[str, int]]) -> str:
    program, *words = server.command
    environment = os.environ | {"LEAN_PROJECT_PATH": str(folder)}
    launch = StdioServerParameters(command=program, args=words, env=environment, cwd=folder)
    first: dict[str, float] = {}
    later, closed = [], 0
    async with Client(launch) as client:
        for file, line in holes:
            given = dict(zip(server.parameters, (str(folder / file), line, TACTICS), strict=True))
            began = time.perf_counter()
            reply = await client.call_tool(server.tool, given)
            seconds = time.perf_counter() - began
            closed += server.closed(reply.structured_content)
            if file in first:
                later.append(seconds)
            first.setdefault(file, seconds)
    medians = (f"{statistics.median(times):.3f} s" for times in (first.values(), later))
    return f"| {program}, `{server.tool}` | {' | '.join(medians)} | {closed} |"


@click.command(help=__doc__)
@click.argument("work", type=click.Path(path_type=Path, resolve_path=True))
@click.option("--every", default=5, show_default=True, help="Take every Nth file of the suite.")
def main(work: Path, every: int) -> None:
    if not (work / "core").exists():
        cut("core", work / "core")
    folder = work / "mcp"
    folder.mkdir(exist_ok=True)
    (folder / "lean-toolchain").touch()
    for file in [work / "core/lakefile.toml", *sorted((work / "core").glob("*.lean"))[::every]]:
        shutil.copy(file, folder)
    with Workspace(folder) as workspace:
        holes = [(hole.file, hole.line) for hole in goals(workspace).holes]
    print(f"{len(holes)} holes")
    for server in SERVERS:
        print(anyio.run(row, server, folder, holes))


if __name__ == "__main__":
    main()
