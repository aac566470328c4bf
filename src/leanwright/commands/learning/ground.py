"""What a lesson stands on: the project's declarations, or the library's."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from leanwright.commands.changed_files import ChangedFiles
from leanwright.commands.each_file import each_file
from leanwright.commands.formalizing.shaping import VALUES
from leanwright.commands.formalizing.sheet import Output
from leanwright.commands.formalizing.user import User
from leanwright.commands.learning.profile import is_claim
from leanwright.commands.scope import NAME, Scope, declared_names, resolve
from leanwright.commands.search import Lemma, search
from leanwright.errors import BadInput
from leanwright.lean.document import Document
from leanwright.lean.syntax import UnparsableText
from leanwright.lean.workspace import Workspace
from leanwright.source.scan import lean_files, scan
from leanwright.source.text import Source

Mode = Literal["repo", "mathlib"]
Extent = Literal["file", "changed", "project", "topic"]
LARGE_PROJECT = 50
QUERY_CHARACTERS = 500


class Declaration(BaseModel):
    file: str
    line: int
    name: str
    header: str
    has_hole: bool


class Ground(BaseModel):
    mode: Mode
    scope: Extent
    declarations: list[Declaration] = []
    library: list[Lemma] = []
    notes: list[str] = []

    def lines(self) -> Iterator[str]:
        for d in self.declarations:
            yield f"{d.file}:{d.line} {d.header}" + " (unfinished)" * d.has_hole
        yield from (f"{lemma.name} : {lemma.type} ({lemma.module})" for lemma in self.library)


def ground(
    workspace: Workspace, topic: str, mode: Mode | None, extent: Extent | None, user: User
) -> Ground:
    """None stands for `auto`."""
    own, is_local, notes = _own(workspace, topic), extent not in (None, "topic"), []
    library = _library(workspace, topic) if topic and not own and mode != "repo" else []
    if mode is None and not (own or is_local) and is_claim(topic):
        mode = "mathlib"
        notes.append("that reads as a claim; `leanwright formalize` would state and prove it")
    if mode is None and (own or is_local or any(lemma.name == topic for lemma in library)):
        mode = "repo" if own or is_local else "mathlib"
    modes: list[Mode] = ["mathlib", "repo"]
    mode = mode or user.choose("Explore the library or this project", modes, modes[not topic])
    if mode == "mathlib" and is_local and not own:
        notes.append(f"--scope={extent} is for your own code, so the topic was explored instead")
        extent = "topic"
    extent = extent or ("topic" if mode == "mathlib" else "file")
    found = Ground(mode=mode, scope=extent, notes=notes)
    if extent == "topic" and not (own and mode == "repo"):
        found.library = library or (_library(workspace, topic) if topic else [])
        return found
    scope = _scope(workspace, own, extent, user)

    def look(path: Path) -> list[Declaration]:
        with workspace.open(Source.read(path)) as document:
            if any(message.severity == "error" for message in scope.messages(document)):
                name = workspace.project.name_of(path)
                found.notes.append(f"{name} has an error, so its map may be incomplete")
            return list(_declarations(document, scope))

    maps, failures = each_file(workspace, scope.files, look)
    found.declarations = [declaration for listed in maps.values() for declaration in listed]
    found.notes += [failure.message for failure in failures]
    return found


def _own(workspace: Workspace, topic: str) -> Scope | None:
    if topic.endswith(".lean"):
        return resolve(workspace, topic)
    with suppress(BadInput):
        return resolve(workspace, topic) if NAME.fullmatch(topic) else None
    return None


def _library(workspace: Workspace, topic: str) -> list[Lemma]:
    project, query = workspace.project, topic[:QUERY_CHARACTERS]
    has_mathlib = project.olean_of("Mathlib") is not None
    if not has_mathlib and project.uses_lake and scan(project.root).files:
        return search(workspace, query).results
    with Output().sheet(workspace, "learn").copy() as sheet:
        sheet.save(Source(sheet.path, "import Mathlib\n" * has_mathlib))
        return search(workspace, query, within=sheet.path).results


def _scope(workspace: Workspace, own: Scope | None, extent: Extent, user: User) -> Scope:
    if extent in ("file", "topic"):
        if own is None:
            raise BadInput("name a file, a declaration or a subject, or give --scope=project")
        return own if extent == "topic" else Scope(own.files)
    root = workspace.project.root
    if extent == "changed":
        return Scope(ChangedFiles.of(root, "name a file instead").sources)
    files = lean_files(root)
    question = f"The project has {len(files)} files. Read them all"
    if len(files) > LARGE_PROJECT and user.choose(question, ["no", "yes"], "no") == "no":
        raise BadInput(f"the project has {len(files)} files; name one, or confirm at a terminal")
    return Scope(files)


def _declarations(document: Document, scope: Scope) -> Iterator[Declaration]:
    source = document.source
    for command in scope.commands(document):
        if not (names := declared_names(document, command)):
            continue
        text = source.text[source.offset(command.start) : source.offset(command.stop)]
        with suppress(UnparsableText):
            tree = document.parse(text, "commands", command)
            start = next((d.stop for d in tree.outermost("Lean.Parser.Command.docComment")), 0)
            stop = next((value.start for value in tree.outermost(*VALUES)), len(text))
            text = text[start if start < stop and text.startswith("/--") else 0 : stop]
        yield Declaration(
            file=document.project.name_of(source.path),
            line=command.start.line,
            name=min(names, key=len),
            header=" ".join(text.split()),
            has_hole=bool(command.holes),
        )
