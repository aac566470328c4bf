"""Renames that Lean's deprecation warnings spell out."""

import re
from collections.abc import Iterator

from leanwright.editing.draft import Draft
from leanwright.editing.edits import fitted
from leanwright.lean.driver_process import Stopped
from leanwright.lean.wire import Message
from leanwright.search.library import Library
from leanwright.search.words import last_component
from leanwright.source.text import Edit

RENAMED = re.compile(r"`(\S+)` has been deprecated[:,] [Uu]se `(\S+)` instead")
CHECK_SECONDS = 60.0


def deprecations(draft: Draft) -> list[Message]:
    return [m for m in draft.messages if not m.is_error and "deprecated" in m.kind.lower()]


def without_deprecations(draft: Draft) -> Draft | None:
    """For a declaration with no error. A name in a statement or in data changes only if it is a
    theorem's, since another definition would be another meaning."""
    edits = sorted(set(_renames(draft)))
    result = _checked(draft, edits) if edits else None
    if result or len(edits) < 2:
        return result
    for edit in reversed(edits):
        result = _checked(result or draft, [edit], wraps=False) or result
    return result


def _checked(draft: Draft, edits: list[Edit], wraps: bool = True) -> Draft | None:
    try:
        result = draft.edited(fitted(draft.source, edits) if wraps else edits, CHECK_SECONDS)
    except Stopped:
        return None
    is_better = len(deprecations(result)) < len(deprecations(draft))
    return result if is_better and not any(m.is_error for m in result.messages) else None


def _renames(draft: Draft) -> Iterator[Edit]:
    source = draft.source
    for warning in deprecations(draft):
        found = RENAMED.search(warning.text)
        if not found or "different type" in warning.text or draft.tree is None:
            continue
        old, new = found.groups()
        start, stop = source.offset(warning.start), source.offset(warning.stop)
        last = re.compile(rf"(?<![\w']){re.escape(last_component(old))}(?![\w'?!])")
        written = last.search(source.text, start, stop + 1)
        in_proof = any(b.start <= start < b.stop and draft.is_theorem(b) for b in draft.bodies)
        if not written or not (in_proof or _is_theorem(draft, new)):
            continue
        if old.rpartition(".")[0] == new.rpartition(".")[0]:
            yield Edit(*written.span(), last_component(new))
        else:
            token = draft.tree.covering(*written.span())
            if old.endswith(source.text[token.start : written.end()]):
                yield Edit(token.start, written.end(), new)


def _is_theorem(draft: Draft, name: str) -> bool:
    return Library.of(draft.document).id_of(name) is not None
