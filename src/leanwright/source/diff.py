"""Unified diffs that `git apply` and `patch` take."""

import difflib
import io
import re
from collections.abc import Sequence

from leanwright.source.text import Edit, Position, Source

CONTEXT_LINES = 3


def unified_diff(before: Source, after: Source, name: str) -> str:
    old, new = (io.StringIO(source.raw, newline="\n").readlines() for source in (before, after))
    return "".join(
        line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"
        for line in difflib.unified_diff(old, new, f"a/{name}", f"b/{name}")
    )


def diff_of_edits(source: Source, edits: Sequence[Edit], name: str) -> str:
    """Compares only the lines around the edits, so that its cost does not grow with the file."""
    above = max(0, source.position(min(edits).start).line - 1 - CONTEXT_LINES)
    below = source.position(max(edits).stop).line + 1 + CONTEXT_LINES
    start, stop = (source.offset(Position(line, 0)) for line in (above + 1, below))
    part = Source(source.path, source.text[start:stop])
    edited = part.edited(Edit(e.start - start, e.stop - start, e.text) for e in edits)
    return re.sub(
        r"(?m)^@@ -(\d+)(\S*) \+(\d+)",
        lambda hunk: f"@@ -{int(hunk[1]) + above}{hunk[2]} +{int(hunk[3]) + above}",
        unified_diff(part, edited, name),
    )
