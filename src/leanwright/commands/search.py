"""`search`: theorems from the project and its imports."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel

from leanwright.commands.each_file import FileFailure, each_file
from leanwright.commands.scope import PLACE, resolve
from leanwright.commands.try_tactics import hole_at
from leanwright.errors import BadInput, EnvironmentFailure
from leanwright.lean.built_module import BuiltModule
from leanwright.lean.document import Document
from leanwright.lean.project import ImportFailure
from leanwright.lean.workspace import MAX_IDLE, Workspace
from leanwright.search.library import Library
from leanwright.search.lookup import Hit, by_goal, by_query
from leanwright.search.services import SERVICES, ask
from leanwright.source.text import Source

MAX_QUERY_CHARACTERS = 2000
REMOTE_SCORE = 10.0


class Lemma(BaseModel):
    name: str
    type: str
    module: str
    """The file's path, for a theorem of a file that was opened and not imported."""
    found_by: str = "local"


Scored = list[tuple[float, Lemma]]


class Lemmas(BaseModel):
    results: list[Lemma]
    notes: list[str] = []
    failures: list[FileFailure] = []


def search(
    workspace: Workspace,
    query: str,
    limit: int = 10,
    within: str | Path | None = None,
    remote: Sequence[str] = (),
) -> Lemmas:
    """`query` is a name, words, a statement or `File.lean:LINE`. `remote` names services to ask."""
    query = query.strip()
    if not 0 < len(query) <= MAX_QUERY_CHARACTERS:
        raise BadInput(f"a query needs 1 to {MAX_QUERY_CHARACTERS:,} characters")
    if unknown := sorted(set(remote) - SERVICES.keys()):
        raise BadInput(f"no service is named {unknown[0]}; choose from {', '.join(SERVICES)}")
    is_place = bool(PLACE.fullmatch(query))
    scope = resolve(workspace, query if is_place else within)
    notes: list[str] = []
    suggested = {} if is_place else _suggestions(remote, query, limit, notes)

    def look(source: Source) -> Scored:
        with workspace.open(source) as document:
            if not is_place:
                return _described(document, by_query(document, query, limit), suggested)
            hole = hole_at(document, scope)
            asked = _suggestions(remote, document.show(hole.states[0]), limit, notes)
            return _described(document, by_goal(document, hole, limit), asked)

    files = _outermost(workspace, scope.files)
    built = workspace.project.built_modules(files) if len(files) > MAX_IDLE else {}
    found = dict(_together(workspace, list(built.items()), look))
    rest = [file for file in files if file not in found]
    opened, failures = each_file(workspace, rest, lambda path: look(Source.read(path)))
    found |= opened
    lemmas: dict[tuple[str, str], Lemma] = {}
    for _, lemma in sorted(
        (pair for pairs in found.values() for pair in pairs), key=lambda p: -p[0]
    ):
        lemmas.setdefault((lemma.name, lemma.type), lemma)
    local = [lemma for lemma in lemmas.values() if lemma.found_by == "local"]
    others = [lemma for lemma in lemmas.values() if lemma.found_by != "local"]
    return Lemmas(results=others + local[:limit], notes=notes, failures=failures)


def _outermost(workspace: Workspace, files: list[Path]) -> list[Path]:
    """The files that no other imports. Between them they see every theorem."""
    imported = workspace.imports_among(files).imported_by(files)
    return [file for file in files if file not in imported]


def _together(
    workspace: Workspace, modules: list[tuple[Path, BuiltModule]], look: Callable[[Source], Scored]
) -> Iterator[tuple[Path, Scored]]:
    """Imports built files all at once, or in halves where their names clash. Skips lone ones."""
    if len(modules) > 1:
        text = "".join(module.import_line for _, module in modules)
        try:
            found = look(Source(workspace.project.root / "<search>", text))
        except ImportFailure:
            half = len(modules) // 2
            yield from _together(workspace, modules[:half], look)
            yield from _together(workspace, modules[half:], look)
        else:
            yield from ((path, [] if at else found) for at, (path, _) in enumerate(modules))


def _suggestions(remote: Sequence[str], query: str, limit: int, notes: list[str]) -> dict[str, str]:
    """Each suggested name, with the service that gave it. A failure costs only that service."""
    suggested: dict[str, str] = {}
    for service in remote:
        try:
            suggested = dict.fromkeys(ask(service, query, limit), service) | suggested
        except EnvironmentFailure as failure:
            notes.append(str(failure))
    return suggested


def _described(document: Document, hits: list[Hit], suggested: dict[str, str]) -> Scored:
    library, file = Library.of(document), document.project.name_of(document.source.path)
    hits = [*(Hit(name, REMOTE_SCORE) for name in suggested), *hits]
    types = document.request("types", names=[hit.name for hit in hits])["types"]
    return [
        (
            hit.score,
            Lemma(
                name=hit.name,
                type=type,
                module=library.theorem(id).module or file,
                found_by=suggested.get(hit.name, "local"),
            ),
        )
        for hit, type in zip(hits, types, strict=True)
        if type and (id := library.id_of(hit.name)) is not None
    ]
