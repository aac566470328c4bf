"""Which of a project's files import which."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cache, cached_property
from pathlib import Path
from typing import Self

from leanwright.errors import BadInput
from leanwright.lean.driver_process import Driver
from leanwright.lean.imports import once_more_if_crashed, read_header
from leanwright.lean.project import Project
from leanwright.source.text import Source

Edges = Mapping[Path, set[Path]]


class ImportGraph(Mapping[Path, set[Path]]):
    """Maps each of some files to those of them that it imports, directly or not.

    Only direct imports are stored, so each look-up is a walk. Ask about many files at once.
    """

    def __init__(self, files: Iterable[Path], direct: Edges | None = None) -> None:
        """`direct` also covers the files through which these import each other."""
        self._files, self._direct = dict.fromkeys(files), direct or {}

    @classmethod
    def read(cls, project: Project, files: Sequence[Source | Path], whole: bool = False) -> Self:
        """A path stands for the text on disk. If `whole`, what they import is among the files."""
        given = {file.path if isinstance(file, Source) else file: file for file in files}
        if len(given) < 2 and not whole:
            return cls(given)
        spelling = {path.resolve(): path for path in given}
        source_of = cache(project.own_source_of)
        direct: dict[Path, set[Path]] = {}
        pending = list(given)
        with closing(HeaderReader(project)) as reader:
            while pending:
                if (path := pending.pop()) not in direct:
                    found = map(source_of, reader.imports_of(given.get(path, path)))
                    direct[path] = {spelling.get(real, real) for real in found if real} - {path}
                    pending += direct[path]
        return cls(direct if whole else given, direct)

    def __getitem__(self, path: Path) -> set[Path]:
        if path not in self._files:
            raise KeyError(path)
        return self.imported_by([path])

    def __iter__(self) -> Iterator[Path]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)

    def imported_by(self, paths: Iterable[Path]) -> set[Path]:
        return {path for path in _reached(self._direct, paths) if path in self._files}

    def importers_of(self, paths: Iterable[Path]) -> set[Path]:
        return {path for path in _reached(self._reversed, paths) if path in self._files}

    def between(self, paths: Sequence[Path]) -> dict[Path, set[Path]]:
        """The direct imports among these files and those on the way from one to another."""
        ways = _reached(self._direct, paths) & _reached(self._reversed, paths)
        nodes = dict.fromkeys([*paths, *ways])
        return {path: {to for to in self._direct.get(path, ()) if to in nodes} for path in nodes}

    @cached_property
    def _reversed(self) -> Edges:
        importers = defaultdict[Path, set[Path]](set)
        for path, imports in self._direct.items():
            for imported in imports:
                importers[imported].add(path)
        return importers


class HeaderReader:
    """One driver for the headers of many files. Threads may share it. Close it."""

    def __init__(self, project: Project) -> None:
        self._project, self._lock = project, threading.Lock()
        self._driver: Driver | None = None

    def close(self) -> None:
        if self._driver:
            self._driver.close()

    def imports_of(self, file: Source | Path) -> list[str]:
        """A file that cannot be read imports nothing."""
        try:
            source = file if isinstance(file, Source) else Source.read(file)
        except BadInput:
            return []
        with self._lock:
            return once_more_if_crashed(lambda: self._read(source))

    def _read(self, source: Source) -> list[str]:
        if not (self._driver and self._driver.alive):
            self._driver = Driver(self._project)
        return read_header(self._driver, source).imports


def _reached(edges: Edges, starts: Iterable[Path]) -> set[Path]:
    """In one step or more."""
    reached, pending = set[Path](), list(starts)
    while pending:
        new = edges.get(pending.pop(), set()) - reached
        reached |= new
        pending += new
    return reached
