"""Reads back the unified diff that a worker hands over."""

import io
import re

from leanwright.source.text import Source

HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+\d+(?:,\d+)? @@")


class DiffMismatch(Exception):
    """The diff is not one against this text."""


def patched(source: Source, diff: str) -> Source:
    old = io.StringIO(source.raw, newline="\n").readlines()
    lines = io.StringIO(diff.replace("\n\\ No newline at end of file\n", "\0\n"), newline="\n")
    new: list[str] = []
    done = 0
    for line in lines.readlines()[2:]:
        mark, content = line[0], line[1:].removesuffix("\0\n")
        if hunk := HUNK.match(line):
            first = int(hunk[1]) - (hunk[2] != "0")
            new += old[done:first]
            done = max(done, first)
        elif mark == "+":
            new.append(content)
        elif mark in " -" and old[done : done + 1] == [content]:
            new += [content] * (mark == " ")
            done += 1
        else:
            raise DiffMismatch(f"the diff does not match line {done + 1}")
    return Source(source.path, "".join([*new, *old[done:]]))
