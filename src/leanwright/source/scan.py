"""Finds the Lean files that a path stands for."""

import os
from pathlib import Path

from leanwright.errors import BadInput

MAX_FILES = 50_000


def lean_files(path: Path) -> list[Path]:
    if path.is_file():
        if path.suffix != ".lean":
            raise BadInput(f"{path} is not a Lean file; name a .lean file or a folder")
        return [path]
    if not path.is_dir():
        raise BadInput(f"{path} does not exist; name a .lean file or a folder")
    found: dict[Path, Path] = {}
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for name in sorted(names):
            file = Path(folder, name)
            if file.suffix == ".lean" and name != "lakefile.lean" and file.is_file():
                found.setdefault(file.resolve(), file)
        if len(found) > MAX_FILES:
            raise BadInput(f"{path} holds over {MAX_FILES:,} Lean files; name a smaller folder")
    if not found:
        raise BadInput(f"no Lean files in {path}; name a .lean file or a folder that has one")
    return list(found.values())
