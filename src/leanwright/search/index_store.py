"""Each module's theorems as tables of hashed features, cached by the module's content."""

import hashlib
import re
import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from leanwright.errors import BadInput
from leanwright.lean.document import Document
from leanwright.lean.driver_process import Reply
from leanwright.lean.project import Project
from leanwright.search.words import last_component, name_words
from leanwright.source.stamp import Stamp, stamp
from leanwright.source.text import Source

FORMAT = 1
TABLE = "create table if not exists modules (key text primary key, names, rows)"
BUCKETS = 1 << 20
# The columns of a theorem's row. Unused cells hold 0, which no feature hashes to.
FIRST_LINE, LAST_LINE, LAST_NAME = 0, 1, 2
SYMBOLS, WORDS, LEFT, RIGHT = slice(3, 27), slice(27, 37), slice(37, 47), slice(47, 57)
CITES = slice(57, 73)
"""The last components of the names in its proof."""
WIDTH = CITES.stop
CITATION = re.compile(r"[^\W\d_][\w'?!]*_[\w'?!]+|(?<=\w\.)[a-z]\w{2,}")
Rows = NDArray[np.int32]

_loaded: dict[str, "ModuleIndex"] = {}
_building = threading.Lock()


@lru_cache(maxsize=1 << 18)
def feature(text: str) -> int:
    return zlib.crc32(text.encode()) % (BUCKETS - 1) + 1


def word_features(words: Iterable[str]) -> list[int]:
    return [feature(" " + word.lower()) for word in dict.fromkeys(words)]


@dataclass(frozen=True)
class ModuleIndex:
    names: list[str]
    rows: Rows

    @classmethod
    def from_wire(cls, reply: Reply, source: Source | None) -> "ModuleIndex":
        table = [feature(symbol) for symbol in reply["symbols"]]
        rows = []
        for name, first, last, symbols, left, right in reply["theorems"]:
            row = [first, last, feature(last_component(name))]
            for columns, cells in (
                (SYMBOLS, [table[at] for at in reversed(symbols)]),
                (WORDS, word_features(reversed(name_words(name)))),
                (LEFT, [table[at] for at in left]),
                (RIGHT, [table[at] for at in right]),
                (CITES, _citations(source.lines(first, last), name) if source and first else []),
            ):
                width = columns.stop - columns.start
                row += cells[:width] + [0] * (width - len(cells))
            rows.append(row)
        names = [theorem[0] for theorem in reply["theorems"]]
        return cls(names, np.array(rows, np.int32).reshape(-1, WIDTH))


def _citations(declaration: str, name: str) -> list[int]:
    """A rough list is all that ranking needs, so this does not parse."""
    words = CITATION.findall(declaration.rpartition("-/\n")[2].partition(":=")[2])
    return [feature(word) for word in dict.fromkeys(words) if word != last_component(name)]


def imported_indexes(document: Document) -> list[tuple[str, ModuleIndex]]:
    modules: Sequence[tuple[str, int]] = document.request("modules")["modules"]
    # The count tells a module seen through its exports from the same module seen whole.
    keys = [f"{name} {count} {_content_key(document.project, name)}" for name, count in modules]
    with _building:
        if missing := [
            (at, modules[at][0], key) for at, key in enumerate(keys) if key not in _loaded
        ]:
            _load(document, missing)
    return [(name, _loaded[key]) for (name, _), key in zip(modules, keys, strict=True)]


def _load(document: Document, missing: list[tuple[int, str, str]]) -> None:
    def fetch(store: sqlite3.Connection) -> None:
        for _, _, key in missing:
            found = store.execute("select names, rows from modules where key = ?", [key]).fetchone()
            if found:
                rows = np.frombuffer(found[1], np.int32).reshape(-1, WIDTH)
                _loaded[key] = ModuleIndex(found[0].split("\n")[: len(rows)], rows)

    _with_store(fetch)
    new = []
    for position, module, key in missing:
        if key not in _loaded:
            theorems = document.request("theorems", module=position)
            index = _loaded[key] = ModuleIndex.from_wire(
                theorems, module_source(document.project, module)
            )
            new.append((key, "\n".join(index.names), index.rows.tobytes()))
    if new:
        _with_store(lambda s: s.executemany("insert or replace into modules values (?, ?, ?)", new))


def _with_store(use: Callable[[sqlite3.Connection], object]) -> None:
    """It is only a cache, so one that is full, read-only or damaged costs time and no more."""
    with suppress(OSError):
        path = user_cache_path("leanwright", ensure_exists=True) / f"index-v{FORMAT}.sqlite"
        try:
            with closing(sqlite3.connect(path, timeout=120)) as store, store:
                store.execute(TABLE)
                use(store)
        except sqlite3.Error as error:
            if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                path.unlink()


def module_source(project: Project, module: str) -> Source | None:
    path = project.source_of(module)
    return _read(path, stamp(path)) if path else None


@lru_cache(maxsize=128)
def _read(path: Path, _: Stamp) -> Source | None:
    try:
        return Source.read(path)
    except BadInput:
        return None


def _content_key(project: Project, module: str) -> str:
    olean = None if project.toolchain.ships(module) else project.olean_of(module)
    if olean is None:
        return project.toolchain.description
    # Where declarations stand is kept beside the `.olean`, so the source counts too.
    files = (olean.with_suffix(".olean.hash"), project.source_of(module) or olean)
    hashed = files if files[0].exists() else (olean, files[1])
    return " ".join(_digest(file, stamp(file)) for file in hashed)


@lru_cache(maxsize=1 << 16)
def _digest(file: Path, _: Stamp) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()[:24]
