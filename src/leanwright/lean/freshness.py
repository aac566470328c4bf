"""Whether a warm driver still has the imports and options that a cold one would get."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from leanwright.lean.document import Document
from leanwright.source.stamp import Stamp, stamp


@dataclass(frozen=True)
class Freshness:
    """Covers the project's configuration and every import that a user can edit."""

    stamps: dict[Path, Stamp]

    @classmethod
    def of(cls, document: Document) -> Self:
        project = document.project
        modules = [*document.setup["importArts"]] or [
            name for name, _ in document.request("modules")["modules"]
        ]
        files = [file for module in modules for file in project.editable_files_of(module)]
        return cls(project.configuration | {file: stamp(file) for file in files})

    def holds(self) -> bool:
        return all(stamp(file) == before for file, before in self.stamps.items())
