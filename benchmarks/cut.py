"""Makes a suite of holes by cutting proofs out of copies of library modules.

A suite file has one module a line, followed by the theorems to cut. For a module with none,
SAMPLE tactic proofs of two or more lines are drawn.
"""

import random
import re
from functools import cache
from pathlib import Path

from leanwright.commands.each_file import each_file
from leanwright.commands.scope import declared_names
from leanwright.lean.document import Document
from leanwright.lean.project import Project
from leanwright.lean.syntax import UnparsableText
from leanwright.lean.workspace import Workspace
from leanwright.source.text import Edit, Source

SUITES = Path(__file__).parent / "suites"
SAMPLE = 8
HOLE = ":= by\n  sorry"
Proofs = dict[Path, dict[str, str]]


def cut(suite: str, folder: Path) -> Proofs:
    """Returns the proofs that were cut, by file and theorem."""
    folder.mkdir(parents=True)
    (folder / "lakefile.toml").write_text('name = "holes"\n')
    wanted: dict[Path, list[str]] = {}
    with Workspace(folder) as workspace:
        for line in (SUITES / f"{suite}.txt").read_text().splitlines():
            module, *names = line.split()
            path = folder / f"{module.replace('.', '_')}.lean"
            path.write_text(copy_of(workspace.project, module))
            wanted[path] = names

        def cut_file(path: Path) -> dict[str, str]:
            source = Source.read(path)
            with workspace.open(source) as document:
                found = _tactic_proofs(document, wanted[path])
            drawn = random.Random(path.name).sample(sorted(found), min(SAMPLE, len(found)))
            names = wanted[path] or drawn
            path.write_text(source.edited(found[name] for name in names).raw)
            return {name: source.text[found[name].start : found[name].stop] for name in names}

        proofs, failures = each_file(workspace, list(wanted), cut_file)
    if failures:
        raise SystemExit(failures[0].message)
    return proofs


def _tactic_proofs(document: Document, names: list[str]) -> dict[str, Edit]:
    source, found = document.source, {}
    for command in document.commands:
        start = source.offset(command.start)
        text = source.text[start : source.offset(command.stop)]
        is_wanted = not names or any(name.rpartition(".")[2] in text for name in names)
        if not (is_wanted and re.search(r"\b(theorem|lemma) ", text)):
            continue
        try:
            tree = document.parse(text, "commands", command)
        except UnparsableText:
            continue
        for value in tree.outermost("Lean.Parser.Command.declValSimple"):
            if value.children[1].kind.endswith("byTactic") and (
                names or value.text.count("\n") > 1
            ):
                edit = Edit(start + value.start, start + value.stop, HOLE)
                found |= dict.fromkeys(declared_names(document, command), edit)
    return found


def copy_of(project: Project, module: str) -> str:
    """The toolchain's modules import so little that even `omega` may be missing, so a copy also
    imports every part of `Init` that does not itself depend on the module."""
    path = project.source_of(module)
    if path is None:
        raise SystemExit(f"no source for {module}; for Mathlib, run under its `lake env`")
    graph = _init_graph(project.toolchain.prefix / "src" / "lean")
    dependants = {module}
    while more := {name for name, imports in graph.items() if imports & dependants} - dependants:
        dependants |= more
    imports = "".join(f"import {name}\n" for name in graph if name not in dependants)
    return path.read_text().replace("\nprelude\n", f"\nprelude\n{imports}", 1)


@cache
def _init_graph(sources: Path) -> dict[str, set[str]]:
    return {
        ".".join(path.relative_to(sources).with_suffix("").parts): set(
            re.findall(r"^(?:\w+ )*import (?:all )?(Init\S*)", path.read_text(), re.M)
        )
        for path in sorted((sources / "Init").rglob("*.lean"))
    }
