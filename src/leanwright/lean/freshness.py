"""Whether a warm driver still has the imports and options that a cold one would get."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from leanwright.lean.document import Document
from leanwright.lean.project import project_root
from leanwright.source.scan import LAKEFILES
from leanwright.source.stamp import Stamp, stamp


@dataclass(frozen=True)
class Freshness:
    """Covers the project's configuration and every import that a user can edit."""

    stamps: dict[Path, Stamp]
    was_overtaken: bool
    """An import was edited while it was being loaded, so its stamp may be of a later text."""

    @classmethod
    def of(cls, document: Document, began_ns: int) -> Self:
        project = document.project
        modules = [*document.setup["importArts"]] or [
            name for name, _ in document.request("modules")["modules"]
        ]
        files = {file for module in modules for file in project.editable_files_of(module)}
        # A dependency that is required by path has a lakefile of its own.
        packages = set(map(project_root, {file.parent for file in files})) - {project.root}
        files |= {package / name for package in packages for name in LAKEFILES}
        stamps = {file: stamp(file) for file in files}
        now_ns = time.time_ns()
        was_overtaken = any(
            found and file.suffix != ".olean" and began_ns <= found[-1] <= now_ns
            for file, found in stamps.items()
        )
        return cls(stamps | project.configuration, was_overtaken)

    def holds(self) -> bool:
        return not self.was_overtaken and all(
            stamp(file) == before for file, before in self.stamps.items()
        )
