"""The Lean file that a run writes its statements into."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from leanwright.commands.formalizing.slot import Slot
from leanwright.commands.scope import declared_names
from leanwright.errors import BadInput, FileChanged
from leanwright.lean.holes import Command
from leanwright.lean.workspace import Workspace
from leanwright.source.git import Repository
from leanwright.source.scratch import scratch_folder
from leanwright.source.text import Position, Source
from leanwright.source.writer import require_writable, write
from leanwright.state.folder import state_folder

MARKER = re.compile(r"^-- draft: (.+) as (\S+) \([\dTZ:-]+\)$", re.M)


def marker(key: str, name: str) -> str:
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    return f"-- draft: {' '.join(key.split())} as {name} ({now})\n"


class Sheet:
    """A write fails if someone else has changed or made the file since it was last read."""

    def __init__(
        self, workspace: Workspace, path: Path, blank: bool = False, mathlib_header: bool = False
    ) -> None:
        """With `blank`, what the file holds is dropped at the first write."""
        if path.suffix != ".lean":
            raise BadInput(f"{path} is no Lean file; give the output a name that ends in .lean")
        self.workspace, self.path, self._mathlib_header = workspace, path.absolute(), mathlib_header
        self.name = workspace.project.name_of(self.path)
        self._on_disk = Source.read(self.path) if path.exists() else None
        if self._on_disk:
            require_writable(self.path)
        self.is_new, self.is_temporary, self.is_written = self._on_disk is None, False, False
        self.source = Source(self.path, "") if blank or not self._on_disk else self._on_disk
        self.original = self._on_disk or Source(self.path, "")

    def save(self, source: Source) -> None:
        if self._on_disk is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            try:
                self.path.touch(exist_ok=False)
            except FileExistsError:
                raise FileChanged(f"{self.name} appeared during the run; run again") from None
        write(self._on_disk or Source(self.path, ""), source)
        self._on_disk, self.source, self.is_written = source, source, True

    def follow(self, source: Source) -> None:
        """Takes over the text that a proving run read or left. It may differ only by that run."""
        if not self.path.is_file() or Source.read(self.path) != source:
            raise FileChanged(f"{self.name} changed during the run, and was left so; run again")
        self.is_written |= source != self.source
        self._on_disk = self.source = source

    def end(self) -> Slot:
        return Slot(self.workspace, self.source, len(self.source.text), self._mathlib_header)

    def after(self, command: Command) -> Slot:
        offset = self.source.offset(Position(command.stop.line + 1, 0))
        return Slot(self.workspace, self.source, offset)

    def find(self, name: str) -> Command | None:
        last = name.rpartition(".")[2]
        if not last or last not in self.source.text:
            return None
        with self.workspace.open(self.source) as document:
            found = (c for c in document.commands if name in declared_names(document, c, last))
            return next(found, None)

    def drafted(self) -> dict[str, str]:
        """The theorem's name for each claim that has a marker, by the claim's key."""
        return dict(MARKER.findall(self.source.text))

    def sorries(self) -> int:
        if not self.source.text.strip():
            return 0
        with self.workspace.open(self.source) as document:
            return len(document.holes)

    @contextmanager
    def copy(self) -> Iterator["Sheet"]:
        """To work on instead, when nothing is to be written."""
        drafts = state_folder(self.workspace.project.root, "drafts")
        with scratch_folder(drafts) as folder:
            copy = Sheet(self.workspace, folder / self.path.name, True, self._mathlib_header)
            copy.save(Source(copy.path, self.source.raw))
            copy.name, copy.is_new, copy.is_temporary = self.name, self.is_new, True
            copy.original, copy.is_written = Source(copy.path, self.original.raw), False
            yield copy


@dataclass(frozen=True)
class Output:
    kind: Literal["chat", "scratch", "file"] = "chat"
    path: Path | None = None
    overwrite: bool = False
    mathlib_header: bool = False

    def sheet(self, workspace: Workspace, command: str) -> Sheet:
        """Blank. For `chat` it is one that must never be saved; work on its `copy`."""
        if self.kind != "file":
            stamp = time.strftime("%Y%m%dT%H%M%S", time.gmtime())
            path = workspace.project.root / ".scratch" / "lean4" / f"{command}-{stamp}.lean"
            while path.exists():
                path = path.with_stem(path.stem + "a")
            return Sheet(workspace, path)
        if self.path is None or (self.path.exists() and not self.overwrite):
            raise BadInput("--output=file needs a new file as --out, or else --overwrite")
        return Sheet(workspace, self.path, True, self.mathlib_header)

    def advice(self, sheet: Sheet) -> Iterator[str]:
        """Once it has been written."""
        if self.kind == "scratch":
            repository = Repository.holding(sheet.path)
            if repository and not repository.ignores(sheet.path):
                yield "git does not ignore .scratch/; add it to .gitignore"
        elif self.mathlib_header:
            yield "run `lake exe mk_all` to add the new file to Mathlib's list of modules"
