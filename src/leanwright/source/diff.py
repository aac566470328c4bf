"""Unified diffs that `git apply` and `patch` take."""

import difflib
import io

from leanwright.source.text import Source


def unified_diff(before: Source, after: Source, name: str) -> str:
    old, new = (io.StringIO(source.raw, newline="\n").readlines() for source in (before, after))
    return "".join(
        line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"
        for line in difflib.unified_diff(old, new, f"a/{name}", f"b/{name}")
    )
