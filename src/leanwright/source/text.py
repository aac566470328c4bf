"""A file's text as Lean sees it, and edits to it that keep every other byte."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from leanwright.errors import BadInput

MAX_BYTES = 20_000_000
MAX_SORRIES = 20_000


class Position(NamedTuple):
    """Lines count from 1; columns from 0, in code points."""

    line: int
    column: int


@dataclass(frozen=True, order=True)
class Edit:
    """Replaces `Source.text[start:stop]`."""

    start: int
    stop: int
    text: str


@dataclass(frozen=True)
class Source:
    path: Path
    raw: str

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            _require_small(path, path.stat().st_size)
            return cls.decode(path, path.read_bytes())
        except OSError as error:
            raise BadInput(f"cannot read {path}: {error.strerror}; check the path") from error

    @classmethod
    def decode(cls, path: Path, data: bytes) -> Self:
        _require_small(path, len(data))
        if data.count(b"sorry") > MAX_SORRIES:
            raise BadInput(f"{path} is over the limit of {MAX_SORRIES:,} sorries; split it")
        try:
            raw = data.decode()
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise BadInput(f"{path}:{line} is not UTF-8; save the file as UTF-8") from error
        if raw.startswith("\ufeff"):
            raise BadInput(
                f"{path} starts with a byte-order mark, which Lean rejects; "
                "save it as UTF-8 without one"
            )
        return cls(path, raw)

    @cached_property
    def text(self) -> str:
        """With CRLF as LF. Every offset refers to this."""
        return self.raw.replace("\r\n", "\n") if "\r" in self.raw else self.raw

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *map(re.Match.end, re.finditer("\n", self.text))]

    @cached_property
    def _crlf_offsets(self) -> list[int]:
        found = re.finditer("\r\n", self.raw) if len(self.text) < len(self.raw) else ()
        return [match.start() - seen for seen, match in enumerate(found)]

    def offset(self, position: Position) -> int:
        if position.line > len(self._line_starts):
            return len(self.text)
        return self._line_starts[position.line - 1] + position.column

    def raw_offset(self, offset: int) -> int:
        return offset + bisect_left(self._crlf_offsets, offset)

    def position(self, offset: int) -> Position:
        line = bisect_right(self._line_starts, offset)
        return Position(line, offset - self._line_starts[line - 1])

    def lines(self, first: int, last: int) -> str:
        start, stop = self.offset(Position(first, 0)), self.offset(Position(last + 1, 0))
        return self.text[start:stop].removesuffix("\n")

    def edited(self, edits: Iterable[Edit]) -> "Source":
        """New lines end as most of the file's lines do."""
        newline = "\r\n" if 2 * len(self._crlf_offsets) >= len(self._line_starts) else "\n"
        pieces, done, edits = [], 0, sorted(edits)
        for edit in edits:
            start, stop = self.raw_offset(edit.start), self.raw_offset(edit.stop)
            if start < done:
                raise ValueError("edits overlap")
            pieces += [self.raw[done:start], edit.text.replace("\n", newline)]
            done = stop
        result = Source(self.path, "".join([*pieces, self.raw[done:]]))
        # Repair tries many small edits, and finding the lines again would cost more than each.
        if "\r" not in self.text and not any("\r" in edit.text for edit in edits):
            vars(result)["_line_starts"] = self._line_starts_after(edits)
        return result

    def _line_starts_after(self, edits: list[Edit]) -> list[int]:
        old, new, done, shift = self._line_starts, list[int](), 0, 0
        for edit in edits:
            kept = old[done : bisect_right(old, edit.start)]
            new += map(shift.__add__, kept) if shift else kept
            new += (edit.start + shift + match.end() for match in re.finditer("\n", edit.text))
            done = bisect_right(old, edit.stop)
            shift += len(edit.text) - (edit.stop - edit.start)
        return [*new, *map(shift.__add__, old[done:])]


def _require_small(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise BadInput(f"{path} is over the limit of {MAX_BYTES:,} bytes; split it")


def landing_spans(edits: Iterable[Edit]) -> dict[Edit, range]:
    """Where each edit's text stands once all are applied."""
    spans, shift = {}, 0
    for edit in sorted(edits):
        spans[edit] = range(edit.start + shift, edit.start + shift + len(edit.text))
        shift += len(edit.text) - (edit.stop - edit.start)
    return spans


class Shifts:
    """Where some edits move the offsets of a text. Make one to follow many offsets."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        self._landed = list(landing_spans(edits).items())

    def before(self, offset: int) -> int | None:
        """Where an offset of the edited text stood before; None for text that an edit wrote."""
        if not (count := bisect_right(self._landed, offset, key=lambda pair: pair[1].start)):
            return offset
        edit, span = self._landed[count - 1]
        return None if offset < span.stop else offset - span.stop + edit.stop

    def after(self, offset: int) -> int:
        """Where an offset stands after the edits; at an edit's start if that replaced it."""
        if not (count := bisect_right(self._landed, offset, key=lambda pair: pair[0].start)):
            return offset
        edit, span = self._landed[count - 1]
        if offset < edit.stop:
            return span.start + len(edit.text) - len(edit.text.lstrip())
        return offset + span.stop - edit.stop


def offset_before(edits: Iterable[Edit], offset: int) -> int | None:
    return Shifts(edits).before(offset)


def offset_after(edits: Iterable[Edit], offset: int) -> int:
    return Shifts(edits).after(offset)
