"""What a patch may be. The worker checks this, and its parent checks it again."""

from collections import Counter
from difflib import SequenceMatcher

from leanwright.editing.draft import Draft
from leanwright.lean.refusal import refusal
from leanwright.search.placement import MAX_COLUMNS

MAX_LINES = 5
NEVER_ADDED = ("sorry", "admit", "stop", "sorryAx", "axiom", "native_decide", "set_option")


def _changes(old: Draft, new: Draft) -> list[tuple[list[str], list[str]]]:
    first = old.source.position(old.start).line
    a, b = (d.source.lines(first, d.source.position(d.stop).line).split("\n") for d in (old, new))
    runs = SequenceMatcher(None, a, b, autojunk=False).get_opcodes()
    return [(a[i:j], b[k:m]) for tag, i, j, k, m in runs if tag != "equal"]


def changed_lines(old: Draft, new: Draft) -> int:
    """Each run of changed lines counts as the larger of what it removes and what it adds."""
    return sum(max(len(removed), len(added)) for removed, added in _changes(old, new))


def fault(old: Draft, new: Draft) -> str | None:
    """Any but its size."""
    if new.tree is None:
        return "it does not parse" if old.tree else None
    if new.header != old.header:
        return "it changes the header"
    if any(len(line) > MAX_COLUMNS for _, added in _changes(old, new) for line in added):
        return f"it has a line of over {MAX_COLUMNS} columns"
    words = Counter(node.text for node in new.tree.find("atom", "ident"))
    had = Counter(node.text for node in old.tree.find("atom", "ident")) if old.tree else None
    for word in NEVER_ADDED:
        if words[word] > (old.text.count(word) if had is None else had[word]):
            return f"it adds `{word}`"
    refused = refusal(new.tree.root, allow_native=False)
    return refused if old.tree and refused != refusal(old.tree.root, allow_native=False) else None
