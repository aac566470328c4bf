"""Lets the threads of one process write to a file one after another, so that none loses work."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import SequenceMatcher
from pathlib import Path

from leanwright.errors import FileChanged
from leanwright.lean.cancel import check_cancelled
from leanwright.lean.process import POLL_SECONDS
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
    matcher = SequenceMatcher(None, before.text.split("\n"), after.text.split("\n"), False)
    for old, new, size in matcher.get_matching_blocks():
        if old < line <= old + size:
            return line - old + new
    raise FileChanged(f"line {line} was edited while this call waited; `goals` lists the holes")
