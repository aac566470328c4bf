"""What a command is asked to work on: files, a line, or a declaration."""

import re
from dataclasses import dataclass
from pathlib import Path

from leanwright.errors import BadInput
from leanwright.lean.document import Document
from leanwright.lean.holes import Command, Hole
from leanwright.lean.project import ImportFailure, project_root
from leanwright.lean.syntax import UnparsableText
from leanwright.lean.workspace import Workspace
from leanwright.source.scan import lean_files
from leanwright.source.text import Source

PLACE = re.compile(r"(.+\.lean):([0-9]+)(?::([0-9]+))?")
NAME = re.compile(r"(«[^»]+»|[^\W\d][\w'!?]*)(\.(«[^»]+»|[\w'!?]+))*")


@dataclass(frozen=True)
class Scope:
    files: list[Path]
    line: int | None = None
    """With one file: only the holes on this line, or else those of the declaration around it."""
    column: int | None = None

    def commands(self, document: Document) -> list[Command]:
        if self.line is None:
            return document.commands
        return [
            c
            for c in document.commands
            if c.start.line <= self.line <= c.stop.line and c.start < c.stop
        ]

    def holes(self, document: Document) -> list[Hole]:
        around = [hole for command in self.commands(document) for hole in command.holes]
        on_line = [hole for hole in around if hole.start.line == self.line]
        if self.column is not None:
            return [
                hole for hole in on_line if hole.start.column <= self.column <= hole.stop.column
            ]
        return on_line or around


@dataclass(frozen=True)
class DeclarationScope(Scope):
    def holes(self, document: Document) -> list[Hole]:
        return [hole for command in self.commands(document) for hole in command.holes]


def anchor(target: str | None) -> Path:
    """The path whose project a target belongs to."""
    place = PLACE.fullmatch(target or "")
    path = Path(place.group(1) if place else target or ".")
    return path if path.exists() else Path()


def resolve(workspace: Workspace, target: str | Path | None) -> Scope:
    """A relative path starts at the working directory."""
    text = str(target or "")
    if not text:
        return Scope(lean_files(workspace.project.root))
    if place := PLACE.fullmatch(text):
        path, line, column = place.groups()
        return Scope(_own_files(workspace, Path(path)), int(line), int(column) if column else None)
    if Path(text).exists() or text.endswith(".lean") or not NAME.fullmatch(text):
        return Scope(_own_files(workspace, Path(text)))
    return _declaration(workspace, text)


def _own_files(workspace: Workspace, path: Path) -> list[Path]:
    files = lean_files(path.absolute())
    root = workspace.project.root
    if not workspace.project.uses_lake or project_root(files[0]) == root or len(files) > 1:
        return files
    raise BadInput(f"{path} is not part of the project at {root}; run from its own project")


def _declaration(workspace: Workspace, name: str) -> Scope:
    last, found = name.rpartition(".")[2], []
    for path in lean_files(workspace.project.root):
        # Only narrows down the files to open; Lean says what they declare.
        if not re.search(rf"[\s.]{re.escape(last)}(?![\w'])".encode(), path.read_bytes()):
            continue
        try:
            with workspace.open(Source.read(path)) as document:
                found += [
                    (full, DeclarationScope([path], command.start.line))
                    for command in document.commands
                    for full in declared_names(document, command, last)
                    if full == name or full.endswith("." + name)
                ]
        except (BadInput, ImportFailure):
            continue
    found = [entry for entry in found if entry[0] == name] or found
    if not found:
        raise BadInput(
            f"no file, folder or declaration named {name} here; `leanwright goals` lists the holes"
        )
    if len(found) > 1:
        places = ", ".join(f"{workspace.project.name_of(s.files[0])}:{s.line}" for _, s in found)
        raise BadInput(f"{name} could be any of {places}; name one as File.lean:LINE")
    return found[0][1]


def declared_names(document: Document, command: Command, containing: str = "") -> set[str]:
    source = document.source
    text = source.text[source.offset(command.start) : source.offset(command.stop)]
    names = {hole.declaration for hole in command.holes}
    if containing not in text:
        return names
    try:
        identifiers = document.parse(text, "commands", command).outermost(
            "Lean.Parser.Command.declId"
        )
    except UnparsableText:
        return names
    for written in (node.children[0].text for node in identifiers):
        is_absolute = written.startswith("_root_.") or command.namespace == "[anonymous]"
        names.add(
            written.removeprefix("_root_.") if is_absolute else f"{command.namespace}.{written}"
        )
    return names
