"""Runs one job on many files in parallel, so that a bad file costs only itself."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from queue import SimpleQueue
from typing import TypeVar

from pydantic import BaseModel

from leanwright.errors import BadInput, FileChanged, LeanwrightError, WriteFailure
from leanwright.lean.cancel import Workers, cancellable
from leanwright.lean.driver_process import RequestFailed, Stopped
from leanwright.lean.import_graph import ImportGraph
from leanwright.lean.project import ImportFailure
from leanwright.lean.workspace import Workspace

T = TypeVar("T")
FILE_FAULTS = (BadInput, FileChanged, ImportFailure, Stopped, RequestFailed, WriteFailure, OSError)


class FileFailure(BaseModel):
    file: str
    message: str
    exit_code: int

    @classmethod
    def of(
        cls, workspace: Workspace, path: Path, error: LeanwrightError | OSError
    ) -> "FileFailure":
        name = workspace.project.name_of(path)
        message = str(error).replace(str(path), name)
        return cls(
            file=name,
            message=message if name in message else f"{name}: {message}",
            exit_code=getattr(error, "exit_code", LeanwrightError.exit_code),
        )


def each_file(
    workspace: Workspace,
    files: Sequence[Path],
    job: Callable[[Path], T],
    imports: ImportGraph | None = None,
) -> tuple[dict[Path, T], list[FileFailure]]:
    """A file's job waits for those of its `imports`. Results keep the files' order."""
    wanted = set(files)
    order = TopologicalSorter((imports or ImportGraph(files)).between(files))
    try:
        order.prepare()
    except CycleError as error:
        names = ", ".join(map(workspace.project.name_of, error.args[1][1:]))
        raise BadInput(f"these files import each other: {names}; break the cycle") from error
    running: dict[Future[T], Path] = {}
    ended: SimpleQueue[Future[T]] = SimpleQueue()
    results: dict[Path, T] = {}
    failures: dict[Path, FileFailure] = {}
    with cancellable() as stop, Workers(workspace.jobs) as workers:
        try:
            while order.is_active():
                ready = order.get_ready()
                for path in ready:
                    if path in wanted:
                        running[future := workers.submit(job, path)] = path
                        future.add_done_callback(ended.put)
                    else:
                        order.done(path)
                if not ready:
                    order.done(path := running.pop(future := ended.get()))
                    try:
                        results[path] = future.result()
                    except FILE_FAULTS as error:
                        failures[path] = FileFailure.of(workspace, path, error)
        finally:
            stop.set()
            workers.shutdown(cancel_futures=True)
    return (
        {path: results[path] for path in files if path in results},
        [failures[path] for path in files if path in failures],
    )


def exit_code(failures: Sequence[FileFailure], work_remains: bool) -> int:
    return max((failure.exit_code for failure in failures), default=int(work_remains))
