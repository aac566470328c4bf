"""Replies on disk, under `.leanwright/replies`.

The nth time that a run asks one question is its own entry. So a run that starts again is given
its earlier replies in order, while a retry within a run gets a new one.
"""

import hashlib
import json
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Literal

from leanwright.lean.frozen import Frozen
from leanwright.source.writer import replace_atomically
from leanwright.state.folder import state_folder


class Entry(Frozen):
    version: Literal["leanwright-reply/v1"]
    text: str


class ReplyCache:
    """A damaged entry, or a folder that cannot be written, only costs a call."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._asked: Counter[str] = Counter()
        self._lock = threading.Lock()

    def next_key(self, *question: object) -> str:
        digest = hashlib.sha256(json.dumps(question).encode()).hexdigest()[:32]
        with self._lock:
            self._asked[digest] += 1
            return f"{digest}-{self._asked[digest]}"

    def read(self, key: str) -> str | None:
        with suppress(OSError, ValueError):
            return Entry.model_validate_json(self._path(key).read_bytes()).text
        return None

    def write(self, key: str, text: str) -> None:
        entry = Entry(version="leanwright-reply/v1", text=text)
        with suppress(OSError):
            replace_atomically(self._path(key), entry.model_dump_json().encode())

    def _path(self, key: str) -> Path:
        return state_folder(self._root, "replies") / f"{key}.json"
