"""Times each command through the command line, the library and MCP, on a small and a large file.

Each file ends with the same theorem, in the state that the command is for. Nothing is written.
"""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import anyio
import click
from cut import copy_of
from mcp import Client, StdioServerParameters

from leanwright.commands.autoprove import autoprove
from leanwright.commands.check import check
from leanwright.commands.disprove import DisproveOptions, disprove
from leanwright.commands.goals import goals
from leanwright.commands.golf import golf
from leanwright.commands.golf_result import GolfOptions
from leanwright.commands.options import ProvingOptions
from leanwright.commands.refactor import refactor
from leanwright.commands.refactor_result import RefactorOptions
from leanwright.commands.repair import repair
from leanwright.commands.repair_result import RepairOptions
from leanwright.commands.review import review
from leanwright.commands.search import search
from leanwright.commands.try_tactics import try_tactics
from leanwright.commands.verify import verify
from leanwright.lean.project import Project
from leanwright.lean.workspace import Workspace

FILE = "Case.lean"
TRUE, FALSE = "a + b + 0 = b + a", "a - b + b = a"
LONG = "have h := Nat.add_comm a b; rw [Nat.add_zero]; rw [h]"
DRY = ProvingOptions(dry_run=True)


@dataclass(frozen=True)
class Case:
    words: list[str]
    library: Callable[[Workspace], object]
    given: dict[str, Any] = field(default_factory=lambda: {"target": FILE})
    proof: str = "sorry"
    statement: str = TRUE
    tool: str = ""


def cases(line: int) -> list[Case]:
    at, query = f"{FILE}:{line}", "add comm"
    whole, one = {"target": FILE, "dry_run": True}, {"target": at, "dry_run": True}
    return [
        Case(["goals", FILE], lambda w: goals(w, FILE)),
        Case(
            ["try", at, "omega"],
            lambda w: try_tactics(w, at, ["omega"]),
            {"file": FILE, "line": line, "tactics": ["omega"]},
            tool="try_tactics",
        ),
        Case(["search", query], lambda w: search(w, query), {"query": query}),
        Case(["check", FILE], lambda w: check(w, FILE)),
        Case(["review", FILE], lambda w: review(w, FILE)),
        Case(
            ["verify", FILE, "--against", FILE],
            lambda w: verify(w, Path(FILE), Path(FILE)),
            {"file": FILE, "against": FILE},
            "omega",
        ),
        Case(["autoprove", FILE, "--dry-run"], lambda w: autoprove(w, FILE, DRY), whole),
        Case(
            ["repair", FILE, "--dry-run"],
            lambda w: repair(w, FILE, RepairOptions(DRY)),
            whole,
            "exact Nat.add_com a b",
        ),
        Case(
            ["disprove", at, "--dry-run"],
            lambda w: disprove(w, at, DisproveOptions(dry_run=True)),
            one,
            statement=FALSE,
        ),
        Case(
            ["golf", at, "--dry-run"], lambda w: golf(w, at, GolfOptions(dry_run=True)), one, LONG
        ),
        Case(
            ["refactor", at, "--dry-run"],
            lambda w: refactor(w, at, RefactorOptions(dry_run=True)),
            {"target": at},
            LONG,
        ),
    ]


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def run(*command: str) -> None:
    if (ran := subprocess.run(command, capture_output=True, text=True)).returncode > 1:
        raise click.ClickException(f"{' '.join(command)}: {ran.stderr}")


async def through_mcp(case: Case) -> list[float]:
    launch = StdioServerParameters(command="leanwright", args=["mcp"], env=dict(os.environ))
    times = []
    async with Client(launch) as client:
        for _ in range(2):
            began = time.perf_counter()
            reply = await client.call_tool(case.tool or case.words[0], case.given)
            times.append(time.perf_counter() - began)
            if reply.is_error:
                raise click.ClickException(f"{case.words[0]}: {reply.content}")
    return times


def row(case: Case) -> list[float]:
    with Workspace(".") as workspace:
        in_library = [seconds(lambda: case.library(workspace)) for _ in range(2)]
    at_prompt = seconds(lambda: run("leanwright", *case.words))
    return [at_prompt, *in_library, *anyio.run(through_mcp, case)]


@click.command(help=__doc__)
@click.option("--module", default="Init.Data.List.Sublist", help="The large file is a copy of it.")
def main(module: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("lakefile.toml").write_text('name = "case"\n')
        for above in ("", copy_of(Project(Path(folder)), module)):
            line = above.count("\n") + 1
            for number, case in enumerate(cases(line)):
                theorem = f"theorem timed (a b : Nat) : {case.statement} := by {case.proof}\n"
                Path(FILE).write_text(above + theorem)
                if not number:
                    print(f"{line} lines; plain `lean`: {seconds(lambda: run('lean', FILE)):.2f} s")
                cells = " | ".join(f"{taken:.2f}" for taken in row(case))
                print(f"| `{case.words[0]}` | {cells} |", flush=True)


if __name__ == "__main__":
    main()
