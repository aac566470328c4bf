"""What a command is asked to work on: files, a line, or a declaration."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from leanwright.errors import BadInput, LeanwrightError
from leanwright.lean.document import Document
from leanwright.lean.holes import Command, Hole
from leanwright.lean.project import ImportFailure, project_root
from leanwright.lean.syntax import UnparsableText
from leanwright.lean.wire import Message
from leanwright.lean.workspace import Workspace
from leanwright.source.scan import is_project, lean_files, require_lean_files, scan
from leanwright.source.text import Source

PLACE = re.compile(r"(.+\.lean):([0-9]+)(?::([0-9]+))?")
NAME = re.compile(r"(«[^»]+»|[^\W\d][\w'!?]*)(\.(«[^»]+»|[\w'!?]+))*")
DECLARES = "(theorem|lemma|def|abbrev|instance|opaque|axiom|structure|class|inductive)"


@dataclass(frozen=True)
class Scope:
    files: list[Path]
    line: int | None = None
    """With one file: only the holes on this line, or else those of the declaration around it."""
    column: int | None = None
    notes: tuple[str, ...] = ()

    def commands(self, document: Document) -> list[Command]:
        if self.line is None:
            return document.commands
        return [
            c
            for c in document.commands
            if c.start.line <= self.line <= c.stop.line and c.start < c.stop
        ]

    def messages(self, document: Document) -> list[Message]:
        own = (message for command in self.commands(document) for message in command.messages)
        return [*document.header.messages, *own]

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
    """The path whose project a target belongs to. A folder around one project stands for it."""
    place = PLACE.fullmatch(target or "")
    path = Path(place.group(1) if place else target or ".")
    path = path if os.path.exists(path) else Path()  # noqa: PTH110 - never raises
    if path.is_dir() and not is_project(project_root(path)):
        found = scan(path)
        if not found.files and len(found.nested_projects) == 1:
            return found.nested_projects[0]
    return path


def resolve(workspace: Workspace, target: str | Path | None) -> Scope:
    """A relative path starts at the working directory."""
    text = str(target or "")
    if not text:
        return _own_files(workspace, workspace.project.root)
    if place := PLACE.fullmatch(text):
        path, line, column = place.groups()
        whole = _own_files(workspace, Path(path))
        return replace(whole, line=int(line), column=int(column) if column else None)
    if os.path.exists(text) or text.endswith(".lean") or not NAME.fullmatch(text):  # noqa: PTH110
        return _own_files(workspace, Path(text))
    return _declaration(workspace, text)


def _own_files(workspace: Workspace, path: Path) -> Scope:
    project = workspace.project
    start = Path(os.path.abspath(path))  # noqa: PTH100 - a linked file belongs where its link is
    found = require_lean_files(project.root if start in project.root.parents else start)
    home = project_root(found.files[0])
    if (project.uses_lake or is_project(home)) and home.resolve() != project.root.resolve():
        raise BadInput(f"{path} is not part of the project at {project.root}; open its own project")
    notes = (
        f"{project.name_of(nested)} was left out: it is a separate Lake project"
        for nested in found.nested_projects
    )
    return Scope(found.files, notes=tuple(notes))


def _declaration(workspace: Workspace, name: str) -> Scope:
    last, found = name.rpartition(".")[2], list[tuple[str, Scope]]()
    unopened: list[LeanwrightError] = []
    likely, others = _mentions(workspace.project.root, last)
    for at, path in enumerate([*likely, *others]):
        if found and at == len(likely):
            break
        try:
            with workspace.open(Source.read(path)) as document:
                found += [
                    (full, DeclarationScope([path], command.start.line))
                    for command in document.commands
                    for full in declared_names(document, command, last)
                    if full == name or full.endswith("." + name)
                ]
        except (BadInput, ImportFailure) as failure:
            unopened.append(failure)
    found = [entry for entry in found if entry[0] == name] or found
    if not found and unopened:
        raise unopened[0]
    if not found:
        raise BadInput(
            f"no file, folder or declaration named {name} here; `leanwright goals` lists the holes"
        )
    if len(found) > 1:
        places = ", ".join(f"{workspace.project.name_of(s.files[0])}:{s.line}" for _, s in found)
        raise BadInput(f"{name} could be any of {places}; name one as File.lean:LINE")
    return found[0][1]


def _mentions(root: Path, word: str) -> tuple[list[Path], list[Path]]:
    """The files that seem to declare it, and the rest, which may be thousands. Lean decides."""
    cited = rf"[\s.]{re.escape(word)}(?![\w'])"
    likely, others = list[Path](), list[Path]()
    for path in lean_files(root):
        if re.search(cited.encode(), text := path.read_bytes()):
            seems_to = re.search(rf"\b{DECLARES}(\s+\S*)?{cited}".encode(), text)
            (likely if seems_to else others).append(path)
    return likely, others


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
