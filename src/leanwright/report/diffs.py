"""A unified diff, read for display."""

import re
from dataclasses import dataclass, field
from itertools import groupby

from rapidfuzz.distance import Postfix, Prefix

FILE_HEADER = re.compile(r"^--- a/.*\n\+\+\+ b/(.*)\n(?=@@ )", re.MULTILINE)
CHANGES = ("added", "deleted")
KINDS = {"+": "added", "-": "deleted", "@": "hunk", "\\": "hunk"}


@dataclass
class Line:
    kind: str
    before: str
    changed: str = ""
    """What sets it apart from the line that it replaces, or that replaces it."""
    after: str = ""


@dataclass
class FileDiff:
    file: str
    lines: list[Line] = field(default_factory=list)

    def count(self, kind: str) -> int:
        return sum(line.kind == kind for line in self.lines)

    @property
    def core(self) -> list[Line]:
        """Without the context past a blank line, which belongs to other declarations."""
        changed = [at for at, line in enumerate(self.lines) if line.kind in CHANGES]
        edges = [at for at, x in enumerate(self.lines) if x.kind == "hunk" or not x.before.strip()]
        first = max((at for at in edges if at < min(changed, default=0)), default=-1)
        last = min((at for at in edges if at > max(changed, default=0)), default=None)
        return self.lines[first + 1 : last]


def file_diffs(diff: str) -> list[FileDiff]:
    _, *parts = FILE_HEADER.split(diff.replace("\r\n", "\n"))
    return list(map(FileDiff, parts[::2], map(_lines, parts[1::2])))


def _lines(body: str) -> list[Line]:
    lines = []
    for text in body.removesuffix("\n").split("\n"):
        kind = KINDS.get(text[:1], "kept")
        lines.append(Line(kind, text if kind == "hunk" else text[1:]))
    for _, run in groupby(lines, lambda line: line.kind in CHANGES):
        block = list(run)
        old, new = ([line for line in block if line.kind == kind] for kind in ("deleted", "added"))
        if len(old) == len(new):
            for pair in zip(old, new, strict=True):
                _mark_change(*pair)
    return lines


def _mark_change(*pair: Line) -> None:
    words = [re.findall(r"\w+|.", line.before) for line in pair]
    head = Prefix.similarity(words[0], words[1])
    tail = Postfix.similarity(words[0][head:], words[1][head:])
    if "".join(words[0][:head]).strip() or tail:
        for line, each in zip(pair, words, strict=True):
            parts = each[:head], each[head : len(each) - tail], each[len(each) - tail :]
            line.before, line.changed, line.after = map("".join, parts)
