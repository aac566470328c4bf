"""Holes closed by leanwright and by Lean's own automation, on proofs cut from real libraries.

Rewrites the table in docs/benchmarks.md and the plot beside it. Plain `lean` judges every
entrant. The `mathlib` suite needs `lake env` of a built Mathlib.
"""

import json
import math
import re
import resource
import shutil
import subprocess
from pathlib import Path
from typing import Any

import click
from cut import HOLE, cut
from matplotlib.figure import Figure

from leanwright.commands.goals import goals
from leanwright.lean.workspace import Workspace

DOCS = Path(__file__).parent.parent / "docs"
CASCADE = "first | (rfl; done) | (simp; done) | (simp_all; done) | omega | grind | exact?"
# `try?` can hang with few threads, or when proofs are elaborated in parallel.
PEER_FLAGS = ("-j16", "-DElab.async=false")
SECONDS_A_FILE = 240
Result = dict[str, Any]


def child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compile_plainly(file: Path, *flags: str) -> tuple[set[int], set[int], float]:
    """The lines of plain `lean`'s errors and of its sorry warnings, and how far it got."""
    command = ["timeout", str(SECONDS_A_FILE), "lean", "--json", "-DmaxErrors=0", *flags, file]
    ran = subprocess.run(command, capture_output=True, text=True)
    said = [json.loads(line) for line in ran.stdout.split("\n") if line.endswith("}")]
    errors = {m["pos"]["line"] for m in said if m["severity"] == "error"}
    sorries = {m["pos"]["line"] for m in said if m["kind"] == "hasSorry"}
    last_heard = max((m["pos"]["line"] for m in said), default=0)
    return errors, sorries, math.inf if ran.returncode in (0, 1) else last_heard


def peer(tactic: str, folder: Path, every: int) -> Result:
    for position, file in enumerate(sorted(folder.glob("*.lean"))):
        if position % every:
            file.unlink()
    with Workspace(folder) as workspace:
        holes = goals(workspace).holes
    started, closed = child_seconds(), 0
    for file in sorted(folder.glob("*.lean")):
        text = file.read_text()
        file.write_text(text.replace(HOLE, HOLE.replace("sorry", tactic)))
        errors, sorries, reached = compile_plainly(file, *PEER_FLAGS)
        lines = text.split("\n")
        for hole in (hole for hole in holes if hole.file == file.name):
            first = max(
                at for at in range(hole.line) if re.search(r"\b(theorem|lemma) ", lines[at])
            )
            failed = (errors | sorries) & set(range(first, hole.line + 1))
            closed += hole.line <= reached and not failed
    return {"holes": len(holes), "closed": closed, "seconds": child_seconds() - started}


def ours(hole_time: str, folder: Path) -> Result:
    command = [
        "leanwright",
        "autoprove",
        ".",
        "--commit=never",
        "--json",
        f"--hole-time={hole_time}",
    ]
    started = child_seconds()
    ran = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True)
    seconds, holes = child_seconds() - started, json.loads(ran.stdout)["holes"]
    for file in folder.glob("*.lean"):
        errors, _, reached = compile_plainly(file)
        left = sum(hole["file"] == file.name and not hole["proof"] for hole in holes)
        if errors or reached < math.inf or file.read_text().count(HOLE) != left:
            raise click.ClickException(f"{file} is not what leanwright reported")
    times = sorted(hole["seconds"] for hole in holes if hole["proof"])
    conditional = sum(hole["outcome"] == "conditional" for hole in holes)
    return {
        "holes": len(holes),
        "closed": len(times),
        "seconds": seconds,
        "times": times,
        "conditional": conditional,
    }


PEERS = {"tactic cascade": CASCADE, "`try?`": "try?"}
HOLE_TIMES = {"leanwright, 1 s a hole": "1s", "leanwright, 10 s a hole": "10s"}
ENTRANTS = [*PEERS, *HOLE_TIMES]


def measure(suite: str, entrant: str, work: Path, every: int = 1) -> Result:
    """A result already in `work` is kept, so an interrupted run can be resumed."""
    folder = work / f"{suite}-{'-'.join(re.findall(r'[a-z0-9]+', entrant))}"
    record = folder.with_suffix(".json")
    if not record.exists():
        if not (work / suite).exists():
            cut(suite, work / suite)
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(work / suite, folder)
        measured = (
            peer(PEERS[entrant], folder, every)
            if entrant in PEERS
            else ours(HOLE_TIMES[entrant], folder)
        )
        record.write_text(json.dumps(measured))
    result: Result = json.loads(record.read_text())
    return result


def table(results: dict[str, dict[str, Result]]) -> str:
    rows = [
        "| Suite | Prover | Closed | Of those, conditional | CPU s | Closed for each CPU minute |"
    ]
    rows.append("|---|---|---|---|---|---|")
    for suite, by_entrant in results.items():
        for entrant, r in by_entrant.items():
            closed = f"{r['closed']} of {r['holes']} ({r['closed'] / r['holes']:.0%})"
            cells = [suite, entrant, closed, r.get("conditional", "not known"), round(r["seconds"])]
            rows.append(
                f"| {' | '.join(map(str, cells))} | {60 * r['closed'] / r['seconds']:.1f} |"
            )
    return "\n".join(rows)


def plot(results: dict[str, dict[str, Result]]) -> Figure:
    figure = Figure(figsize=(4.5 * len(results), 3.4), layout="constrained")
    for axes, (suite, by_entrant) in zip(
        figure.subplots(1, len(results), squeeze=False)[0], results.items(), strict=True
    ):
        cascade, tried, _, longest = by_entrant.values()
        times = [max(0.01, seconds) for seconds in longest["times"]]
        shares = [100 * (count + 1) / longest["holes"] for count in range(len(times))]
        axes.step(
            [*times, max(10, *times)], [*shares, shares[-1]], where="post", label="leanwright"
        )
        for label, result, style in (
            ("try?", tried, "--"),
            ("cascade", cascade, ":"),
        ):
            axes.axhline(
                100 * result["closed"] / result["holes"], color="grey", linestyle=style, label=label
            )
        axes.set(
            title=suite,
            xscale="log",
            ylim=(0, 100),
            xlabel="CPU seconds of search on a hole",
            ylabel="holes closed (%)",
        )
        axes.legend(loc="upper left", frameon=False)
    return figure


@click.command(help=__doc__)
@click.argument("work", type=click.Path(path_type=Path))
@click.option("--suite", "suites", multiple=True, default=["core", "mathlib"], show_default=True)
@click.option("--peers-every", default=1, help="Run the peers, which are slow, on every Nth file.")
def main(work: Path, suites: tuple[str, ...], peers_every: int) -> None:
    work.mkdir(parents=True, exist_ok=True)
    results = {
        s: {entrant: measure(s, entrant, work.absolute(), peers_every) for entrant in ENTRANTS}
        for s in suites
    }
    page = DOCS / "benchmarks.md"
    page.write_text(
        re.sub(
            r"^\| Suite \| Prover .*?(?=\n\n)", table(results), page.read_text(), flags=re.M | re.S
        )
    )
    plot(results).savefig(DOCS / "closed-against-time.png", dpi=130)
    print(table(results))


if __name__ == "__main__":
    main()
