"""Gets a driver as far as a file's imports."""

from collections.abc import Callable
from typing import TypeVar

from leanwright.lean.driver_process import Driver, RequestFailed, Stopped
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


def load_imports(
    driver: Driver, project: Project, source: Source, setup: Setup, ranges: bool
) -> None:
    try:
        driver.request(
            "import",
            FILE_SECONDS,
            file=str(source.path.absolute()),
            text=source.text,
            setup=setup,
            ranges=ranges,
        )
    except RequestFailed as error:
        cause = str(error).partition("\n")[0]
        raise ImportFailure(
            f"an import of {project.name_of(source.path)} is missing: {cause}; "
            "check its name, and that the project provides it"
        ) from error
