"""Whether `try` and plain `lean` agree on which tactics close the holes of a folder's files.

Plain `lean` compiles each file once, whole. Above each theorem that has one hole stands a renamed
copy for each tactic, with that tactic in the hole and without attributes.
"""

import json
import tempfile
from collections import Counter
from pathlib import Path

import click

from leanwright.commands.try_tactics import DEFAULT_TIMEOUT, try_at
from leanwright.lean.document import Document
from leanwright.lean.holes import Hole
from leanwright.lean.process import run
from leanwright.lean.workspace import Workspace
from leanwright.source.scan import lean_files
from leanwright.source.text import Edit, Source

# `exact?` goes first, or it would find the copies above its own.
TACTICS = ("exact?", "simp", "omega", "grind")


def copy_with(document: Document, hole: Hole, tactic: str) -> str:
    source, command = document.source, document.commands[hole.command]
    begin = source.offset(command.start)
    text = source.text[begin : source.offset(command.stop)]
    tree = document.parse(text, "commands", command)
    name = next(tree.outermost("Lean.Parser.Command.declId")).children[0]
    start, stop = (source.offset(at) - begin for at in (hole.start, hole.stop))
    edits = [
        Edit(start, stop, tactic if hole.form == "tactic" else f"(by {tactic})"),
        Edit(name.stop, name.stop, f"_by_{tactic}"),
        *(Edit(a.start, a.stop, "") for a in tree.outermost("Lean.Parser.Term.attributes")),
    ]
    return Source(source.path, text).edited(edits).text + "\n"


def closed_by_plain_lean(document: Document, holes: list[Hole]) -> dict[tuple[Hole, str], bool]:
    source, project = document.source, document.project
    text, done, lines = "", 0, {}
    for hole in holes:
        begin = source.offset(document.commands[hole.command].start)
        text, done = text + source.text[done:begin], begin
        for tactic in TACTICS:
            first = text.count("\n") + 1
            text += copy_with(document, hole, tactic)
            lines[hole, tactic] = range(first, text.count("\n") + 1)
    with tempfile.TemporaryDirectory() as scratch:
        file, setup = Path(scratch, source.path.name), Path(scratch, "setup.json")
        file.write_text(text, "utf-8")
        setup.write_text(json.dumps(document.setup))
        command = [project.toolchain.program("lean"), "--json", "-DmaxErrors=0", "--setup", setup]
        ran = run([*command, file], project.root, project.environment)
    if ran.code not in (0, 1):
        raise click.ClickException(f"lean crashed on {source.path}")
    said = [json.loads(line) for line in ran.stdout.split("\n") if line.startswith("{")]
    failed = {m["pos"]["line"] for m in said if m["severity"] == "error" or m["kind"] == "hasSorry"}
    return {pair: failed.isdisjoint(span) for pair, span in lines.items()}


def compare(document: Document, tally: Counter[tuple[str, bool, bool]]) -> None:
    holes = [
        hole
        for command in document.commands
        if len(command.holes) == 1 and not command.errors
        for hole in command.holes
        if hole.form != "macro" and any(node.kind.endswith(".theorem") for node in hole.path)
    ]
    for (hole, tactic), plain in closed_by_plain_lean(document, holes).items():
        attempt = try_at(document, hole, tactic, 4 * DEFAULT_TIMEOUT, allow_native=False)
        tally[tactic, attempt.status == "closed", plain] += 1
        if (attempt.status == "closed") != plain:
            print(f"  line {hole.start.line}, {tactic}: try says", attempt.status, attempt.messages)


def total(tally: Counter[tuple[str, bool, bool]]) -> str:
    agreed = sum(count for (_, tried, plain), count in tally.items() if tried == plain)
    closed = sum(tally[tactic, True, True] for tactic in TACTICS)
    return f"{agreed} of {tally.total()} pairs agree, {closed} of them on closing"


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--every", default=1, help="Take every Nth file.")
def main(folder: Path, every: int) -> None:
    tally = Counter[tuple[str, bool, bool]]()
    for path in lean_files(folder.absolute())[::every]:
        with Workspace(folder) as workspace, workspace.open(Source.read(path)) as document:
            compare(document, tally)
        print(f"after {path.name}: {total(tally)}", flush=True)
    for tactic in TACTICS:
        print(
            f"{tactic}: both close {tally[tactic, True, True]}, "
            f"neither {tally[tactic, False, False]}, only try {tally[tactic, True, False]}, "
            f"only lean {tally[tactic, False, True]}"
        )
    print(total(tally))


if __name__ == "__main__":
    main()
