"""Syntax trees from Lean's parser."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

from leanwright.source.text import Position

TACTIC_SEQUENCE = "Lean.Parser.Tactic.tacticSeq"


class UnparsableText(Exception):
    """Lean's parser rejected a text; the message is its own."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        found = re.match(r"<input>:(\d+):(\d+): (?:error: )?(.*)", message, re.S)
        line, column, self.reason = found.groups() if found else ("1", "0", message)
        self.position = Position(int(line), int(column))


@dataclass(slots=True, eq=False)  # not frozen, since that makes each node much dearer to build
class Syntax:
    """`kind` is Lean's, or `atom`, `ident` or `null`. Offsets count code points of `source`."""

    kind: str
    start: int
    stop: int
    children: tuple["Syntax", ...]
    source: str

    @classmethod
    def from_wire(cls, data: list[Any] | None, source: str) -> Self:
        kind, start, stop, children = data or ("null", 0, 0, ())
        below = tuple([cls.from_wire(child, source) for child in children]) if children else ()
        return cls(kind, start, stop, below, source)

    @property
    def text(self) -> str:
        return self.source[self.start : self.stop]

    @property
    def column(self) -> int:
        return self.start - self.source.rfind("\n", 0, self.start) - 1

    def walk(self) -> Iterator["Syntax"]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    def outermost(self, *kinds: str) -> Iterator["Syntax"]:
        """The nodes of these kinds below this one that no other such node holds."""
        for child in self.children:
            if child.kind in kinds:
                yield child
            else:
                yield from child.outermost(*kinds)

    def within(self, span: range) -> "Syntax":
        """The largest nodes that lie in the span, gathered under one."""
        if span.start <= self.start and self.stop <= span.stop:
            return self
        touched = (c for c in self.children if c.start < span.stop and span.start < c.stop)
        parts = tuple(child.within(span) for child in touched)
        return Syntax("null", span.start, span.stop, parts, self.source) if self.children else self

    def steps(self) -> list["Syntax"]:
        """The tactics of a tactic sequence."""
        lists = [node for node in self.children[0].children if node.kind == "null"]
        return [step for node in lists for step in node.children if step.kind != "atom"]
