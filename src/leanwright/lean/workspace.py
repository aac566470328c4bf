"""A project and its pool of warm drivers."""

import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import psutil

from leanwright.errors import BadInput, FileChanged
from leanwright.lean.document import Document
from leanwright.lean.driver_process import Driver
from leanwright.lean.freshness import Freshness
from leanwright.lean.import_graph import ImportGraph
from leanwright.lean.imports import read_header
from leanwright.lean.project import Project, project_root
from leanwright.lean.wire import Header
from leanwright.source.text import Source

DRIVER_MEMORY = 3 * 2**30
"""What we allow for each driver when choosing how many to run."""
LEAST_DRIVER_MEMORY = 2**30
"""What we allow for each when the user has chosen."""
CONTAINER_LIMITS = (
    Path("/sys/fs/cgroup/memory.max"),
    Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
)
WORTH_A_BUILD = 4
MAX_IDLE = 8
IDLE_SHARE = 0.4
"""Of the machine's memory, for all idle drivers together."""
MAX_GROWTH = 2 * 2**30
"""A driver that has gained this much since it opened its file is replaced."""


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, available_memory() // DRIVER_MEMORY))


def available_memory() -> int:
    """A container sees all of the machine's memory, but may use only its own share."""
    available: int = psutil.virtual_memory().available
    for file in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            available = min(available, int(file.read_text()))
    return available


@dataclass(eq=False)
class Pooled:
    document: Document
    freshness: Freshness
    first_memory: int
    memory: int = 0
    """When it was last given back."""

    def is_sound(self) -> bool:
        """A process that has died holds no memory."""
        return 0 < self.document.memory() < self.first_memory + MAX_GROWTH


class Workspace:
    """Close it, or use it in a `with`, to stop its drivers. Safe to share between threads."""

    def __init__(self, path: Path | str = ".", jobs: int | None = None) -> None:
        self._project = Project(project_root(Path(path)))
        self.jobs = jobs or default_jobs()
        self._idle: list[Pooled] = []
        self._lock = threading.Lock()
        self.keeps_both_modes = False
        """Gives a file one driver that skips proofs and one that does not, for a caller who
        alternates. A single driver would elaborate the whole file again at each switch."""

    @property
    def jobs(self) -> int:
        """How many drivers work at once: as many as were asked for, if memory holds them."""
        return self._jobs

    @jobs.setter
    def jobs(self, wanted: int) -> None:
        self._jobs = max(1, min(wanted, available_memory() // LEAST_DRIVER_MEMORY))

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
                self._idle.pop().document.close()

    @contextmanager
    def open(self, source: Source, skip_proofs: bool = True) -> Iterator[Document]:
        """Lends a document that holds `source`. It answers as a cold one would."""
        pooled = self._warm(source, skip_proofs) or self._cold(source, skip_proofs)
        try:
            yield pooled.document
        except (BadInput, FileChanged):
            self._keep(pooled)  # the fault is not the driver's
            raise
        except BaseException:
            pooled.document.close()
            raise
        self._keep(pooled)

    def header_of(self, source: Source) -> Header:
        """Elaborates nothing. Any warm driver can tell, which saves starting one."""
        with self._lock:
            for pooled in self._idle:
                if pooled.is_sound():
                    reply = pooled.document.request("header", text=source.text)
                    return Header.from_wire(reply)
        with Driver(self.project) as driver:
            return read_header(driver, source)

    def imports_among(self, files: Sequence[Source | Path]) -> ImportGraph:
        return ImportGraph.read(self.project, files)

    def clean_files(self, files: Sequence[Path], silent: bool = False) -> set[Path]:
        """Those that need not be elaborated, since Lake's build shows no error or hole in them.

        If `silent`, no warning or other message either. What some of the rest import is built
        first: opening them would do that too, but with a call of Lake for each.
        """
        with self._lock:
            warm = {pooled.document.source.path for pooled in self._idle}
        project = self.project
        if warm.issuperset(files) or not project.uses_lake:
            return set()
        clean = set(project.built_without_holes(files, silent))
        rest = [path for path in files if path not in clean]
        if len(rest) >= WORTH_A_BUILD and (imported := self.imports_among(rest).imported_by(rest)):
            project.build_errors(sorted(imported), self.jobs)
            clean.update(project.built_without_holes(sorted(imported), silent))
        return clean

    def _cold(self, source: Source, skip_proofs: bool) -> Pooled:
        began = time.time_ns()
        document = Document(self.project, source, skip_proofs)
        try:
            return Pooled(document, Freshness(document, began), document.memory())
        except BaseException:
            document.close()
            raise

    def _warm(self, source: Source, skip_proofs: bool) -> Pooled | None:
        def likeness(pooled: Pooled) -> tuple[bool, bool]:
            return pooled.document.skip_proofs == skip_proofs, pooled.document.source == source

        with self._lock:
            same_file = [p for p in reversed(self._idle) if p.document.source.path == source.path]
            pooled = max(same_file, key=likeness, default=None)
            if pooled is None or (self.keeps_both_modes and not likeness(pooled)[0]):
                return None
            self._idle.remove(pooled)
        document = pooled.document
        try:
            if pooled.is_sound() and pooled.freshness.holds():
                if all(likeness(pooled)):
                    return pooled
                if document.accepts(source):
                    document.update(source, skip_proofs)
                    return pooled
        except BaseException:
            document.close()
            raise
        document.close()
        return None

    def _keep(self, pooled: Pooled) -> None:
        try:
            pooled.document.release()
        except BaseException:
            pooled.document.close()
            raise
        pooled.memory = pooled.document.memory()
        with self._lock:
            self._idle.append(pooled)
            while len(self._idle) > 1 and self._is_crowded():
                self._idle.pop(0).document.close()

    def _is_crowded(self) -> bool:
        machine = psutil.virtual_memory()
        return (
            len(self._idle) > MAX_IDLE
            or sum(pooled.memory for pooled in self._idle) > IDLE_SHARE * machine.total
            or machine.available < self.jobs * DRIVER_MEMORY
        )
