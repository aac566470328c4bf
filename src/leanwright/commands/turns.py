"""Lets the threads of one process write to a file one after another, so that none loses work."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from leanwright.errors import FileChanged
from leanwright.lean.cancel import check_cancelled
from leanwright.lean.process import POLL_SECONDS
from leanwright.source.diff import LineMatcher
from leanwright.source.text import Source

_taken: set[Path] = set()
_freed = threading.Condition()


@contextmanager
def turn(files: Iterable[Path]) -> Iterator[None]:
    wanted = {file.resolve() for file in files}
    with _freed:
        while wanted & _taken:
            check_cancelled()
            _freed.wait(POLL_SECONDS)
        _taken.update(wanted)
    try:
        yield
    finally:
        with _freed:
            _taken.difference_update(wanted)
            _freed.notify_all()


def followed_line(before: Source, after: Source, line: int) -> int:
    """Where a line stands after the edits of those who went first."""
    if before == after:
        return line
    for old, new, size in _kept_runs(before, after):
        if old < line <= old + size:
            return line - old + new
    raise FileChanged(f"line {line} was edited while this call waited; `goals` lists the holes")


@lru_cache(maxsize=1)
def _kept_runs(before: Source, after: Source) -> Sequence[tuple[int, int, int]]:
    return LineMatcher(before.text.split("\n"), after.text.split("\n")).get_matching_blocks()
