"""A project and its pool of warm drivers."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import psutil

from leanwright.lean.document import Document
from leanwright.lean.driver_process import Driver
from leanwright.lean.freshness import Freshness
from leanwright.lean.imports import read_header
from leanwright.lean.project import Project, project_root
from leanwright.source.text import Source

DRIVER_MEMORY = 3 * 2**30
"""What we allow for each driver when choosing how many to run."""
MAX_IDLE = 8


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, psutil.virtual_memory().available // DRIVER_MEMORY))


class Workspace:
    """Close it, or use it in a `with`, to stop its drivers. Safe to share between threads."""

    def __init__(self, path: Path | str = ".", jobs: int | None = None) -> None:
        self._project = Project(project_root(Path(path)))
        self.jobs = jobs or default_jobs()
        self._idle: list[tuple[Document, Freshness]] = []
        self._lock = threading.Lock()

    @property
    def project(self) -> Project:
        """Read again whenever its lakefile, manifest or toolchain has changed."""
        if not self._project.is_current:
            self._project = Project(self._project.root)
        return self._project

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop()[0].close()

    @contextmanager
    def open(self, source: Source, skip_proofs: bool = True) -> Iterator[Document]:
        """Lends a document that holds `source`. It answers as a cold one would."""
        document, freshness = self._warm(source, skip_proofs) or self._cold(source, skip_proofs)
        try:
            yield document
            document.release()
        except BaseException:
            document.close()
            raise
        self._keep(document, freshness)

    def imports_among(self, sources: Sequence[Source]) -> dict[Path, set[Path]]:
        """For each of these files, those of them that it imports, directly or not."""
        graph = {source.path: set[Path]() for source in sources}
        if len(sources) < 2:
            return graph
        project = self.project
        by_real_path = {path.resolve(): path for path in graph}
        reached: dict[Path, set[Path]] = {}

        def visit(path: Path, text: str | None = None) -> set[Path]:
            if path not in reached:
                reached[path] = set()
                text = path.read_text("utf-8", "replace") if text is None else text
                for module in read_header(driver, Source(path, text)).imports:
                    if imported := project.own_source_of(module):
                        reached[path] |= {imported, *visit(imported)} & by_real_path.keys()
            return reached[path]

        with Driver(project) as driver:
            for source in sources:
                found = visit(source.path.resolve(), source.raw)
                graph[source.path] = {by_real_path[path] for path in found} - {source.path}
        return graph

    def _cold(self, source: Source, skip_proofs: bool) -> tuple[Document, Freshness]:
        document = Document(self.project, source, skip_proofs)
        return document, Freshness.of(document)

    def _warm(self, source: Source, skip_proofs: bool) -> tuple[Document, Freshness] | None:
        with self._lock:
            same_file = [entry for entry in self._idle if entry[0].source.path == source.path]
            if not same_file:
                return None
            entry = max(reversed(same_file), key=lambda entry: entry[0].skip_proofs == skip_proofs)
            self._idle.remove(entry)
        document, freshness = entry
        try:
            if freshness.holds():
                if (document.source, document.skip_proofs) == (source, skip_proofs):
                    return entry
                if document.accepts(source):
                    document.update(source, skip_proofs)
                    return entry
        except BaseException:
            document.close()
            raise
        document.close()
        return None

    def _keep(self, document: Document, freshness: Freshness) -> None:
        with self._lock:
            self._idle.append((document, freshness))
            while len(self._idle) > MAX_IDLE or (
                len(self._idle) > 1
                and psutil.virtual_memory().available < self.jobs * DRIVER_MEMORY
            ):
                self._idle.pop(0)[0].close()
