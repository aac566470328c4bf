"""An unknown name that a module which is not imported declares."""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import islice

from leanwright.editing.draft import Draft, drafts_of
from leanwright.lean.document import Document
from leanwright.lean.project import ImportFailure, Project
from leanwright.repair.parent import CONFIRM_SECONDS
from leanwright.repair.rules.names import UNKNOWN, without_projections
from leanwright.source.text import Edit

MAX_TRIED = 3
"""Each costs a new Lean process."""


def missing_import(draft: Draft) -> tuple[Edit, str] | None:
    """An import after which the declaration, as it stands, has no error."""
    found = draft.problems[0].says(UNKNOWN)
    if not found:
        return None
    document = draft.document
    imported = {name for name, _ in document.request("modules")["modules"]}
    modules = _declaring(document.project, without_projections(found[1]))
    for module in islice((module for module in modules if module not in imported), MAX_TRIED):
        at = draft.source.offset(document.header.stop)
        line_end = (draft.source.text + "\n").index("\n", at)
        edit = (
            Edit(line_end, line_end, f"\nimport {module}")
            if at
            else Edit(0, 0, f"import {module}\n")
        )
        if _mends(draft, edit):
            return edit, f"import {module}"
    return None


def _declaring(project: Project, name: str) -> Iterator[str]:
    """Only narrows the modules down; Lean says what they declare. The project's own are left out,
    since they may import this file."""
    *namespaces, last = name.split(".")
    keyword = (
        rf"(?:theorem|lemma|def|abbrev|class|structure|inductive) (?:\S+\.)?{re.escape(last)}\s"
    )
    declares = re.compile(keyword.encode())
    for root in dict.fromkeys(project.source_roots):
        for file in sorted(root.glob("[A-Z]*/**/*.lean")):
            text = file.read_bytes()
            if last.encode() in text and all(part.encode() in text for part in namespaces):
                module = ".".join(file.relative_to(root).with_suffix("").parts)
                is_built = declares.search(text) and project.olean_of(module)
                if is_built and not project.own_source_of(module):
                    yield module


def _mends(draft: Draft, edit: Edit) -> bool:
    try:
        with closing(Document(draft.document.project, draft.source.edited([edit]))) as document:
            moved = (d for d in drafts_of(document) if d.start == draft.start + len(edit.text))
            return any(not other.edited([], CONFIRM_SECONDS).problems for other in moved)
    except ImportFailure:
        return False
