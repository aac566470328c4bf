"""Gets a driver as far as a file's imports."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeVar

from leanwright.lean.driver_process import Driver, Reply, RequestFailed, Stopped
from leanwright.lean.lake_setup import linked, relocated
from leanwright.lean.project import ImportFailure, Project, Setup
from leanwright.lean.wire import Header
from leanwright.source.text import Source

T = TypeVar("T")
FILE_SECONDS = 3600.0
"""The longest that importing, opening or compiling one file may take."""


def once_more_if_crashed(work: Callable[[], T]) -> T:
    """The system may have killed Lean for no fault of the file's, as when memory ran short."""
    try:
        return work()
    except Stopped as stopped:
        if stopped.outcome != "crashed":
            raise
    return work()


def read_header(driver: Driver, source: Source) -> Header:
    return Header.from_wire(driver.request("header", FILE_SECONDS, text=source.text))


def importing(
    driver: Driver, project: Project, op: str, setups: dict[str, Setup], **fields: Any
) -> Reply:
    """A request that imports modules. An older Lean cannot be told where each one is."""
    roots = project.library_roots
    sent = {
        key: setup | {"relocated": bool(relocated(setup, roots))} for key, setup in setups.items()
    }
    try:
        return driver.request(op, FILE_SECONDS, by_work=False, **sent, **fields)
    except RequestFailed as error:
        if str(error) != "needs a folder":
            raise
    with ExitStack() as stack:
        sent = {key: stack.enter_context(linked(setup, roots)) for key, setup in setups.items()}
        return driver.request(op, FILE_SECONDS, by_work=False, **sent, **fields)


def load_imports(
    driver: Driver, project: Project, source: Source, setup: Setup, ranges: bool
) -> None:
    file = str(source.path.absolute())
    try:
        importing(
            driver, project, "import", {"setup": setup}, file=file, text=source.text, ranges=ranges
        )
    except RequestFailed as error:
        cause = str(error).partition("\n")[0]
        raise ImportFailure(
            f"an import of {project.name_of(source.path)} is missing: {cause}; "
            "check its name, and that the project provides it"
        ) from error
