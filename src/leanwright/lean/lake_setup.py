"""`lake setup-file` in each of its forms, brought to the newest."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from leanwright.source.scratch import scratch_folder

Setup = dict[str, Any]
"""Lake's `ModuleSetup`: a module's name, options, plugins and built imports."""
LONE_FILE_SETUP: Setup = {
    "name": "_stdin",
    "isModule": False,
    "options": {},
    "importArts": {},
    "dynlibs": [],
    "plugins": [],
}
ARTIFACTS = ((".olean", ".olean.server", ".olean.private"), (".ir.sig", ".ir"))
"""As Lake lists them for an import."""
TAKES_HEADER = (4, 22)


def setup_question(version: tuple[int, int], header: dict[str, Any]) -> tuple[list[str], str]:
    """The arguments after the file's path, and the standard input."""
    if version < TAKES_HEADER:
        return [entry["module"] for entry in header["imports"]], ""
    return ["-"], json.dumps(header)


def setup_from(answer: dict[str, Any], path: Path, source_roots: Sequence[Path]) -> Setup:
    if "paths" in answer:
        answer = {
            "name": _module_name(path, source_roots),
            "options": answer["setupOptions"],
            "dynlibs": answer["paths"].get("loadDynlibPaths", []),
            "plugins": answer["paths"].get("pluginPaths", []),
        }
    listed = answer.get("importArts", {})
    return LONE_FILE_SETUP | answer | {"importArts": {m: _nested(a) for m, a in listed.items()}}


def _module_name(path: Path, source_roots: Sequence[Path]) -> str:
    file = path.resolve().with_suffix("")
    within = [root.resolve() for root in source_roots if file.is_relative_to(root.resolve())]
    if not within:
        return str(LONE_FILE_SETUP["name"])
    parts = file.relative_to(max(within, key=lambda root: len(root.parts))).parts
    return ".".join(part if part.isidentifier() else f"«{part}»" for part in parts)


def _nested(artifacts: list[Any]) -> list[list[str]]:
    """An older Lake lists a module's files in a row."""
    if not artifacts or isinstance(artifacts[0], list):
        return artifacts
    groups = [[f for end in ends for f in artifacts if f.endswith(end)] for ends in ARTIFACTS]
    return [group for group in groups if group]


def relocated(setup: Setup, library_roots: Sequence[Path]) -> list[str]:
    """The imports that are off the search path: in Lake's cache, or in a scratch build."""
    roots = tuple(os.path.normpath(root) + os.sep for root in library_roots)
    return [
        module
        for module, artifacts in setup["importArts"].items()
        if not os.path.normpath(artifacts[0][0]).startswith(roots)
    ]


@contextmanager
def linked(setup: Setup, library_roots: Sequence[Path]) -> Iterator[Setup]:
    """The setup with a `folder` in which a Lean that has only a search path finds those imports.

    Lean looks for all modules with one first name in one place, so their kin are linked too."""
    with scratch_folder() as folder:
        links: dict[Path, Path] = {}
        moved = relocated(setup, library_roots)
        for first in {module_parts(module)[0] for module in moved}:
            for root in reversed(library_roots):
                files = [*root.glob(f"{first}.*"), *(root / first).rglob("*.*")]
                links |= {file.relative_to(root): file for file in files if file.is_file()}
        for module in moved:
            *above, last = module_parts(module)
            listed = list(chain(*setup["importArts"][module]))
            for end in chain(*ARTIFACTS):
                links.pop(name := Path(*above, last + end), None)
                links.update((name, Path(file)) for file in listed if file.endswith(end))
        for name, file in links.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).symlink_to(file.absolute())
        yield setup | {"folder": str(folder)}


def module_parts(module: str) -> list[str]:
    return [part.strip("«»") for part in re.findall(r"«[^»]*»|[^.]+", module)]
