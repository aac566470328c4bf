"""A cheap sign that a file has changed."""

import os
from pathlib import Path

Stamp = tuple[int, int, int, int] | None


def stamp(path: Path | str) -> Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116 - making a Path costs more than the call
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
