"""Whether `try` and plain `lean` agree on which tactics close the holes of a folder's files.

Plain `lean` gets a copy of each file with the tactic in every hole. A theorem whose proof fails
is still there for the later ones, as it is with a `sorry`. Only holes that are alone in their
declaration count, so that each error belongs to one hole.
"""

import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import click

from leanwright.commands.try_tactics import DEFAULT_TIMEOUT, try_at
from leanwright.lean.document import Document
from leanwright.lean.holes import Hole
from leanwright.lean.workspace import Workspace
from leanwright.source.scan import lean_files
from leanwright.source.text import Edit, Source

TACTICS = ("simp", "omega", "grind", "exact?")


def closed_by_plain_lean(document: Document, holes: list[Hole], tactic: str) -> list[bool]:
    source, project = document.source, document.project
    edits = [
        Edit(
            source.offset(hole.start),
            source.offset(hole.stop),
            tactic if hole.form == "tactic" else f"(by {tactic})",
        )
        for hole in holes
    ]
    last = max(document.commands[hole.command].stop.line for hole in holes)
    with tempfile.TemporaryDirectory() as scratch:
        file, setup = Path(scratch, source.path.name), Path(scratch, "setup.json")
        file.write_text(source.edited(edits).lines(1, last), "utf-8")
        setup.write_text(json.dumps(document.setup))
        command = [project.toolchain.program("lean"), "--json", "-DmaxErrors=0", "--setup", setup]
        ran = subprocess.run([*command, file], env=project.environment, capture_output=True)
    if ran.returncode not in (0, 1):
        raise click.ClickException(f"lean crashed on {source.path} with `{tactic}`")
    said = [json.loads(line) for line in ran.stdout.splitlines() if line.startswith(b"{")]
    failed = [m["pos"]["line"] for m in said if m["severity"] == "error" or m["kind"] == "hasSorry"]
    commands = [document.commands[hole.command] for hole in holes]
    return [not any(c.start.line <= line <= c.stop.line for line in failed) for c in commands]


def compare(document: Document, tally: Counter[tuple[str, bool, bool]]) -> None:
    alone = [c.holes[0] for c in document.commands if len(c.holes) == 1 and not c.errors]
    holes = [hole for hole in alone if hole.is_proof and hole.form != "macro"]
    for tactic in TACTICS if holes else ():
        for hole, plain in zip(holes, closed_by_plain_lean(document, holes, tactic), strict=True):
            attempt = try_at(document, hole, tactic, 4 * DEFAULT_TIMEOUT, allow_native=False)
            tally[tactic, attempt.status == "closed", plain] += 1
            if (attempt.status == "closed") != plain:
                place = f"{document.source.path.name}:{hole.start.line}"
                print(f"{place} {tactic}: try says {attempt.status}", attempt.messages, flush=True)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--every", default=1, help="Take every Nth file.")
def main(folder: Path, every: int) -> None:
    tally = Counter[tuple[str, bool, bool]]()
    for path in lean_files(folder.absolute())[::every]:
        with Workspace(folder) as workspace, workspace.open(Source.read(path)) as document:
            compare(document, tally)
    for tactic in TACTICS:
        print(
            f"{tactic}: both close {tally[tactic, True, True]}, "
            f"neither {tally[tactic, False, False]}, only try {tally[tactic, True, False]}, "
            f"only lean {tally[tactic, False, True]}"
        )
    agreed = sum(count for (_, tried, plain), count in tally.items() if tried == plain)
    print(f"{agreed} of {tally.total()} pairs agree")


if __name__ == "__main__":
    main()
