"""Imports of modules that have moved."""

import re
from collections.abc import Iterator
from pathlib import Path

from leanwright.lean.driver_process import Driver
from leanwright.lean.imports import read_header
from leanwright.lean.project import Project
from leanwright.source.text import Edit, Source

ALWAYS_IMPORTED = "Init"


def moved_imports(project: Project, source: Source) -> Iterator[tuple[Edit, str]]:
    """An edit for each missing module whose successor is plain, and what the edit does."""
    with Driver(project) as driver:
        header = read_header(driver, source)
    top = source.text[: source.offset(header.stop)]
    for module in dict.fromkeys(header.imports):
        if project.source_of(module) or project.olean_of(module):
            continue
        successor = _successor(project, module)
        line = rf"(?:(?:public|meta) +)*\bimport\s+(?:all\s+)?({re.escape(module)})(?![\w.])"
        for written in re.finditer(line, top):
            if successor == ALWAYS_IMPORTED and ALWAYS_IMPORTED in header.imports:
                stop = written.end() + source.text.startswith("\n", written.end())
                yield Edit(written.start(), stop, ""), f"{module} is now part of the prelude"
            elif successor:
                yield Edit(*written.span(1), successor), f"{module} is now {successor}"


def _successor(project: Project, module: str) -> str | None:
    """The one module that shares most of its name's end, or the prelude, or the module above."""
    parts = module.split(".")

    def shared(other: list[str]) -> tuple[int, int]:
        pairs = zip(reversed(parts), reversed(other), strict=False)
        ending = next(
            (at for at, (a, b) in enumerate(pairs) if a != b), min(len(parts), len(other))
        )
        return ending, len(set(parts) & set(other)) - len(set(other) - set(parts))

    namesakes = {
        ".".join(found): shared(found)
        for root in dict.fromkeys(project.source_roots)
        for found in _modules_named(root, parts[-1])
    }
    best = max(namesakes.values(), default=(0, 0))
    winners = [name for name, score in namesakes.items() if score == best]
    if len(winners) == 1 and (best[0] > 1 or best[1] > 0):
        return winners[0]
    if parts[0] == "Std" and any(name.startswith(f"{ALWAYS_IMPORTED}.") for name in namesakes):
        return ALWAYS_IMPORTED
    above = (".".join(parts[:length]) for length in range(len(parts) - 1, 1, -1))
    return next((name for name in above if project.source_of(name)), None)


def _modules_named(root: Path, last: str) -> Iterator[list[str]]:
    for folder in (path for path in root.glob("[A-Z]*") if path.is_dir()):
        for file in folder.rglob(f"{last}.lean"):
            yield list(file.relative_to(root).with_suffix("").parts)
