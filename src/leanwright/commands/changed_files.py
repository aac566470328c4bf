"""What has changed in a project since its last commit."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from leanwright.errors import BadInput
from leanwright.lean.project import CONFIGURATION, project_root
from leanwright.source.git import Change, Repository
from leanwright.source.scan import LAKEFILES, is_project


@dataclass(frozen=True)
class ChangedFiles:
    repository: Repository
    root: Path
    lean: list[Change]
    configuration: list[Change]
    others: list[Change]

    @classmethod
    def of(cls, root: Path, without_git: str) -> "ChangedFiles":
        """`without_git` is the advice for a project that is in no repository."""
        if not (repository := Repository.holding(root / "lakefile")):
            raise BadInput(f"{root} is in no git repository; {without_git}")
        real = root.resolve()
        found = cls(repository, root, [], [], [])
        for change in repository.changes(real):
            if change.path.is_symlink():
                found.others.append(change)
            elif change.path.parent == real and change.path.name in CONFIGURATION:
                found.configuration.append(change)
            elif _is_source(change.path, real):
                found.lean.append(change)
            elif change.path.relative_to(real).parts[0] != ".lake":
                found.others.append(change)
        return found

    def among(self, paths: list[Path]) -> "ChangedFiles":
        wanted = {path.resolve() for path in paths}
        ours = [*self.lean, *self.configuration]
        return replace(
            self,
            lean=[change for change in self.lean if change.path in wanted],
            configuration=[change for change in self.configuration if change.path in wanted],
            others=[*self.others, *(change for change in ours if change.path not in wanted)],
        )

    def name(self, path: Path) -> str:
        """From the project's root, where git gave it from the repository's."""
        return os.path.relpath(path, self.root.resolve())

    @property
    def sources(self) -> list[Path]:
        """The changed Lean files that are there now."""
        return [self.root / self.name(c.path) for c in self.lean if c.kind != "deleted"]


def _is_source(path: Path, root: Path) -> bool:
    """As a folder scan would have it."""
    parts = path.relative_to(root).parts
    home = project_root(path)
    return (
        path.suffix == ".lean"
        and path.name not in LAKEFILES
        and not any(part.startswith(".") for part in parts)
        and not (is_project(home) and root in home.parents)
    )
