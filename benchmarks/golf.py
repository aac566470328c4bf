"""How much `golf` shortens the tactic proofs of Lean's own library, and at what cost.

Copies of the modules, unchanged, are golfed one by one. Each result must then pass `verify` against
its original, and both texts are measured afresh, each in a new Lean process.
"""

import json
import random
import time
from contextlib import closing
from pathlib import Path

import click
from cut import SUITES

from leanwright.commands.golf import golf
from leanwright.commands.golf_result import GolfOptions
from leanwright.editing.draft import drafts_of
from leanwright.gate.whole_file import verify
from leanwright.golf.file import SearchMode
from leanwright.golf.theorem import proof_tokens, theorems_in
from leanwright.lean.document import Document
from leanwright.lean.project import Project
from leanwright.lean.workspace import Workspace
from leanwright.source.text import Source

SEED = 0
Row = dict[str, float]


def drawn(suite: str, count: int) -> list[str]:
    lines = (SUITES / f"{suite}.txt").read_text().splitlines()
    modules = sorted(line.split()[0] for line in lines if not line.startswith("Mathlib"))
    return random.Random(SEED).sample(modules, count)


def compared(project: Project, original: Source, golfed: Source) -> Row:
    """Counts the same theorems in both: those that had a tactic in their proof."""
    row: Row = {"verified": verify(project, original, golfed, allow_native=False).accepted}
    counted: set[int] = set()
    for when, source in (("before", original), ("after", golfed)):
        with closing(Document(project, source, skip_proofs=False)) as document:
            if source is original:
                counted = {t.draft.command.index for t in theorems_in(document, document.commands)}
            drafts = [draft for draft in drafts_of(document) if draft.command.index in counted]
            row[f"tokens {when}"] = sum(map(proof_tokens, drafts))
            row[f"heartbeats {when}"] = sum(command.heartbeats for command in document.commands)
    return row | {"proofs": len(counted)}


def run(module: str, folder: Path, search: SearchMode) -> Row:
    path, began = folder / f"{module.replace('.', '_')}.lean", time.monotonic()
    with Workspace(folder, jobs=1) as workspace:
        project = workspace.project
        if (library := project.source_of(module)) is None:
            raise SystemExit(f"this toolchain has no source for {module}")
        path.write_bytes(library.read_bytes())
        original = Source.read(path)
        result = golf(workspace, path, GolfOptions(search))
    for fault in (*result.failures, *result.skips):
        click.echo(f"  {fault}")
    seconds = round(time.monotonic() - began)
    return compared(project, original, Source.read(path)) | {"wall seconds": seconds}


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--suite", type=click.Choice(["core", "training"]), default="core")
@click.option("--count", default=20, help="How many modules to draw.")
@click.option("--search", type=click.Choice(["quick", "off", "full"]), default="quick")
def main(folder: Path, suite: str, count: int, search: SearchMode) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rows = []
    for module in drawn(suite, count):
        kept = folder / f"{module}.json"  # so that a run can be taken up again
        if not kept.exists():
            kept.write_text(json.dumps(run(module, folder, search)))
        rows.append(json.loads(kept.read_text()))
        click.echo(f"{module} {kept.read_text()}")
    total = {key: sum(row[key] for row in rows) for key in rows[0]}
    click.echo(f"{total['verified']} of {len(rows)} files verified; {total['proofs']} proofs")
    for what in ("tokens", "heartbeats"):
        before, after = total[f"{what} before"], total[f"{what} after"]
        click.echo(f"{what}: {before:,} to {after:,} ({after / before - 1:+.1%})")


if __name__ == "__main__":
    main()
