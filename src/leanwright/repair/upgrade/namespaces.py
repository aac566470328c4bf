"""A namespace that the library has moved whole, as it moved `Std.Range` to `Std.Legacy.Range`."""

from leanwright.editing.draft import Draft
from leanwright.editing.edits import fitted
from leanwright.repair.rules.names import UNKNOWN
from leanwright.source.text import Edit

SHELTERS = ("Legacy", "Deprecated", "Old")
"""A name under one of these is the old thing, kept. Any other namesake may be a redesign."""


def moved_namespace(draft: Draft) -> tuple[tuple[Edit, ...], str] | None:
    """Edits to every mention in the declaration, and what they do."""
    unknown = (found[1] for problem in draft.problems if (found := problem.says(UNKNOWN)))
    for name in dict.fromkeys(unknown) if draft.tree else ():
        parts = name.split(".")
        endings = [part.lower() for part in parts]
        existing = set(draft.document.request("ending_in", endings=endings)["names"])
        for length in range(2, len(parts) + 1):
            old = ".".join(parts[:length])
            moves = (".".join([*parts[: length - 1], s, parts[length - 1]]) for s in SHELTERS)
            new = next((move for move in moves if move in existing), None)
            if new and old not in existing and draft.tree:
                edits = [
                    Edit(node.start, node.start + len(old), new)
                    for node in draft.tree.find("ident")
                    if f"{node.text}.".startswith(f"{old}.")
                ]
                if edits:
                    return fitted(draft.source, edits), f"{old} is now {new}"
    return None
