"""Finds the Lean files that a path stands for."""

import os
from dataclasses import dataclass
from pathlib import Path

from leanwright.errors import BadInput

LAKEFILES = ("lakefile.lean", "lakefile.toml")
MAX_FILES = 50_000


@dataclass(frozen=True)
class Scan:
    files: list[Path]
    nested_projects: list[Path]
    """Left out of `files`, since they have their own toolchain, options and imports."""


def is_project(folder: Path) -> bool:
    return any(os.path.isfile(folder / name) for name in LAKEFILES)  # noqa: PTH113 - never raises


def scan(path: Path) -> Scan:
    found: dict[Path, Path] = {}
    nested: list[Path] = []
    for folder, subfolders, names in os.walk(path):
        visible = sorted(Path(folder, name) for name in subfolders if not name.startswith("."))
        projects = dict.fromkeys(filter(is_project, visible))
        nested += projects
        subfolders[:] = [subfolder.name for subfolder in visible if subfolder not in projects]
        for name in sorted(names):
            file = Path(folder, name)
            is_source = file.suffix == ".lean" and name not in LAKEFILES
            if is_source and not name.startswith(".") and file.is_file():
                found.setdefault(file.resolve(), file)
        if len(found) > MAX_FILES:
            raise BadInput(f"{path} holds over {MAX_FILES:,} Lean files; name a smaller folder")
    return Scan(list(found.values()), nested)


def require_lean_files(path: Path) -> Scan:
    if path.is_file():
        if path.suffix != ".lean":
            raise BadInput(f"{path} is not a Lean file; name a .lean file or a folder")
        return Scan([path], [])
    if not path.is_dir():
        raise BadInput(f"{path} does not exist; name a .lean file or a folder")
    found = scan(path)
    if not found.files and found.nested_projects:
        names = ", ".join(os.path.relpath(project) for project in found.nested_projects)
        raise BadInput(f"{path} holds only separate Lake projects; name one of them: {names}")
    if not found.files:
        raise BadInput(f"no Lean files in {path}; name a .lean file or a folder that has one")
    return found


def lean_files(path: Path) -> list[Path]:
    return require_lean_files(path).files
