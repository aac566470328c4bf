"""One declaration as it would read after some edits, and what Lean says of it."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from leanwright.editing.edits import differences
from leanwright.editing.tree import BODIES, Tree, kind_of, shifted
from leanwright.lean.document import Document
from leanwright.lean.holes import Command, Hole
from leanwright.lean.syntax import Syntax, UnparsableText
from leanwright.lean.wire import Message
from leanwright.search.words import IDENTIFIER
from leanwright.source.text import Edit, Source, offset_before

ECHO = re.compile(r"unsolved goals|`?\w+`? made no progress|`grind` failed")
END_OF_FILE = "Lean.Parser.Command.eoi"


@dataclass(frozen=True)
class Problem:
    """An error, by its offsets."""

    start: int
    stop: int
    message: Message
    is_foreign: bool = False
    """It was there before, and is not the one being repaired."""

    @property
    def text(self) -> str:
        return self.message.text

    def says(self, pattern: str) -> re.Match[str] | None:
        return re.search(pattern, self.text, re.I | re.S)


@dataclass(frozen=True, eq=False)
class Draft:
    document: Document
    command: Command
    """The one that it stands in for, in the open file."""
    source: Source
    start: int
    stop: int
    messages: tuple[Message, ...]
    holes: tuple[Hole, ...]
    foreign: frozenset[int] = frozenset()
    """Where the errors start that are someone else's to repair."""
    elaborated: dict[str, list[Command]] = field(default_factory=dict)
    """Lean's answers so far, shared by all drafts of this declaration."""

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.stop]

    @cached_property
    def words(self) -> set[str]:
        """Each component of each name in it."""
        return {part for name in IDENTIFIER.findall(self.text) for part in name.split(".")}

    @cached_property
    def problems(self) -> list[Problem]:
        """In order. A tactic's failure around another error is its echo, and is left out."""
        offset = self.source.offset
        found = [
            Problem(offset(m.start), offset(m.stop), m, offset(m.start) in self.foreign)
            for m in self.messages
            if m.is_error
        ]

        def is_echo(outer: Problem) -> bool:
            return bool(ECHO.match(outer.text)) and any(
                outer.start < inner.start <= outer.stop
                or (outer.start <= inner.start and self.tree is None and inner is not outer)
                for inner in found
            )

        return sorted((p for p in found if not is_echo(p)), key=lambda p: p.start)

    @property
    def target(self) -> Problem | None:
        return next((problem for problem in self.problems if not problem.is_foreign), None)

    def aimed_at(self, target: Problem) -> "Draft":
        others = frozenset(problem.start for problem in self.problems) - {target.start}
        return replace(self, foreign=others)

    def edited(self, edits: Sequence[Edit], timeout: float) -> "Draft":
        """Elaborates this declaration again, and no other. Raises `Stopped`."""
        source = self.source.edited(edits)
        stop = self.stop + len(source.text) - len(self.source.text)
        begin = self.document.source.offset(self.command.begin)
        text = source.text[begin:stop]
        if text not in self.elaborated:
            self.elaborated[text] = self.document.elaborate(self.command, text, timeout)
        commands = self.elaborated[text]
        messages = tuple(message for command in commands for message in command.messages)
        starts = (source.offset(message.start) for message in messages if message.is_error)
        return replace(
            self,
            source=source,
            stop=stop,
            messages=messages,
            holes=tuple(hole for command in commands for hole in command.holes),
            foreign=frozenset(at for at in starts if offset_before(edits, at) in self.foreign),
        )

    def edits_to(self, source: Source) -> tuple[Edit, ...]:
        """From this text to that of a file which differs from ours in this declaration only."""
        stop = self.stop + len(source.text) - len(self.source.text)
        return differences(self.source.text, self.start, self.stop, source.text[self.start : stop])

    def holes_in(self, start: int, stop: int) -> list[Hole]:
        return [hole for hole in self.holes if start <= self.source.offset(hole.start) < stop]

    @cached_property
    def tree(self) -> Tree | None:
        """None if the text does not parse."""
        return self._parsed(self.text)

    @cached_property
    def outline(self) -> Tree | None:
        """The tree, or if only the body does not parse, that of the header with `sorry` after."""
        cuts = (self.text[: found.end()] + " sorry" for found in re.finditer(":=", self.text))
        return self.tree or next(filter(None, map(self._parsed, cuts)), None)

    def _parsed(self, text: str) -> Tree | None:
        try:
            root = self.document.parse(text, "commands", self.command)
        except UnparsableText:
            return None
        whole = self.source.text
        if text != self.text:  # or each declaration's tree would hold its own copy of the file
            whole = whole[: self.start] + text + whole[self.stop :]
        return Tree(shifted(root, self.start, whole))

    @property
    def bodies(self) -> list[Syntax]:
        """Several in a `mutual` block."""
        return list(self.outline.root.outermost(*BODIES)) if self.outline else []

    @property
    def header(self) -> str:
        """All that lies outside the bodies: attributes, modifiers, names and statements."""
        starts = [self.start, *(body.stop for body in self.bodies)]
        text = self.source.text
        return "".join(text[at : body.start] for at, body in zip(starts, self.bodies, strict=False))

    def is_theorem(self, body: Syntax) -> bool:
        around = self.outline.ancestors(body) if self.outline else ()
        return any(kind_of(node) in ("theorem", "lemma") for node in around)

    @property
    def name(self) -> str:
        written = self.outline.find("declId") if self.outline else []
        if not written:
            return f"the command at line {self.source.position(self.start).line}"
        name, namespace = written[0].children[0].text, self.command.namespace
        is_absolute = name.startswith("_root_.") or namespace == "[anonymous]"
        return name.removeprefix("_root_.") if is_absolute else f"{namespace}.{name}"


def drafts_of(document: Document) -> Iterator[Draft]:
    """Each command as it stands. What spills from a syntax error stays with the error's command."""
    source = document.source
    groups: list[list[Command]] = []
    for command in document.commands:
        if groups and _is_spill(groups[-1], command):
            groups[-1].append(command)
        else:
            groups.append([command])
    messages = [message for command in document.commands for message in command.messages]
    if len(groups) > 1:
        groups.pop()  # the end of the file, whose errors are those of the command before it
    starts = [source.offset(max(group[0].start, group[0].begin)) for group in groups]
    if groups and (strays := [at for m in messages if (at := source.offset(m.start)) < starts[0]]):
        starts[0] = max(min(strays), source.offset(groups[0][0].begin))
    ends = [*starts[1:], len(source.text) + 1]
    said = defaultdict[int, list[Message]](list)
    for message in messages:
        said[bisect_right(ends, source.offset(message.start))].append(message)
    for index, (group, start, after) in enumerate(zip(groups, starts, ends, strict=True)):
        own = tuple(said[index])
        stop = max(start, *(source.offset(command.stop) for command in group))
        if len(group) > 1 or any(map(is_syntax_error, own)):
            stop = max(start, len(source.text[:after].rstrip()))
        holes = tuple(hole for command in group for hole in command.holes)
        yield Draft(document, group[0], source, start, stop, own, holes)


def is_syntax_error(message: Message) -> bool:
    return message.is_error and message.text.startswith(
        ("unexpected ", "expected ", "unknown tactic", "unterminated ")
    )


def _is_spill(group: list[Command], command: Command) -> bool:
    if command.kind == END_OF_FILE or not any(c.errors for c in group):
        return False
    is_stray_end = command.kind.endswith(".end") and bool(command.errors)
    is_broken = any(is_syntax_error(error) for c in group for error in c.errors)
    is_indented = command.start.column > group[0].start.column
    return is_stray_end or command.start >= command.stop or (is_broken and is_indented)
