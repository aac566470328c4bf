"""Line-by-line comparison, and unified diffs that `git apply` and `patch` take."""

import io
import re
from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher
from itertools import compress, count
from operator import ne

from leanwright.source.text import Edit, Position, Source

CONTEXT_LINES = 3
SMALL = 200
"""So many lines are left to difflib, whose time grows with the square or worse."""
ANCHOR = 3
"""A run of so many equal lines is no accident."""


class LineMatcher(SequenceMatcher[str]):
    """difflib's comparison, made only between the long runs that a fast alignment finds."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        super().__init__()
        self.old, self.new = old, new

    def get_matching_blocks(self) -> list[Match]:
        blocks: list[Match] = []
        i = j = 0
        for anchor in self._anchors():
            old, new = self.old[i : anchor.a], self.new[j : anchor.b]
            between = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
            for block in (*(Match(i + a, j + b, size) for a, b, size in between), anchor):
                _join(blocks, block)
            i, j = anchor.a + anchor.size, anchor.b + anchor.size
        return [*blocks, Match(i, j, 0)]

    def _anchors(self) -> Iterator[Match]:
        old, new = self.old, self.new
        shorter, tail = min(len(old), len(new)), _alike(old[::-1], new[::-1])
        # Among like lines a change could slide to the end, and leave its hunk with no context.
        head = min(_alike(old, new), shorter - min(tail, CONTEXT_LINES))
        tail = min(tail, shorter - head)
        yield Match(0, 0, head)
        for a, b, size in _long_runs(old[head : len(old) - tail], new[head : len(new) - tail]):
            yield Match(head + a, head + b, size)
        yield Match(len(old) - tail, len(new) - tail, tail)


def _alike(old: Sequence[str], new: Sequence[str]) -> int:
    """How many lines they start with alike."""
    return next(compress(count(), map(ne, old, new)), min(len(old), len(new)))


def _long_runs(old: Sequence[str], new: Sequence[str]) -> Iterator[Match]:
    if max(len(old), len(new)) <= SMALL:
        return
    from rapidfuzz.distance import Levenshtein

    numbers: dict[str, int] = {}
    a, b = ([numbers.setdefault(line, len(numbers)) for line in lines] for lines in (old, new))
    done = 0
    for run in Levenshtein.editops(a, b, score_hint=SMALL).as_matching_blocks():
        if run.size >= ANCHOR or run.a - done > SMALL:
            yield Match(run.a, run.b, run.size)
            done = run.a + run.size


def _join(blocks: list[Match], block: Match) -> None:
    last = blocks[-1] if blocks else None
    if last and (last.a + last.size, last.b + last.size) == (block.a, block.b):
        blocks[-1] = last._replace(size=last.size + block.size)
    elif block.size:
        blocks.append(block)


def unified_diff(before: Source, after: Source, name: str) -> str:
    old, new = (io.StringIO(source.raw, newline="\n").readlines() for source in (before, after))
    hunks = "".join(
        line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"
        for line in _hunks(old, new)
    )
    return hunks and f"--- {_quoted('a/' + name)}\n+++ {_quoted('b/' + name)}\n{hunks}"


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    for group in LineMatcher(old, new).get_grouped_opcodes():
        (_, i, _, j, _), (_, _, last_i, _, last_j) = group[0], group[-1]
        yield f"@@ -{_lines(i, last_i)} +{_lines(j, last_j)} @@\n"
        for tag, i, i_stop, j, j_stop in group:
            yield from ((" " if tag == "equal" else "-") + line for line in old[i:i_stop])
            yield from ("+" + line for line in new[j:j_stop] if tag != "equal")


def _lines(start: int, stop: int) -> str:
    size = stop - start
    return str(start + 1) if size == 1 else f"{start + bool(size)},{size}"


def _quoted(name: str) -> str:
    """As git writes it. Without the tab, `patch` would take a space for the name's end."""
    escaped = re.sub(r'[\0-\x1f"\\]', lambda found: f"\\{ord(found[0]):03o}", name)
    return f'"{escaped}"' if escaped != name else name + "\t" * (" " in name)


def diff_of_edits(source: Source, edits: Sequence[Edit], name: str) -> str:
    """Compares only the lines around the edits, so that its cost does not grow with the file."""
    if not edits:
        return ""
    above = max(0, source.position(min(edits).start).line - 1 - CONTEXT_LINES)
    below = source.position(max(edits).stop).line + 1 + CONTEXT_LINES
    start, stop = (source.offset(Position(line, 0)) for line in (above + 1, below))
    part = Source(source.path, source.raw[source.raw_offset(start) : source.raw_offset(stop)])
    edited = part.edited(Edit(e.start - start, e.stop - start, e.text) for e in edits)
    return re.sub(
        r"(?m)^@@ -(\d+)(\S*) \+(\d+)",
        lambda hunk: f"@@ -{int(hunk[1]) + above}{hunk[2]} +{int(hunk[3]) + above}",
        unified_diff(part, edited, name),
    )


def changed_lines(before: Source, after: Source) -> int:
    """Added plus deleted."""
    matcher = LineMatcher(before.text.split("\n"), after.text.split("\n"))
    changes = (change for change in matcher.get_opcodes() if change[0] != "equal")
    return sum(old_end - old + new_end - new for _, old, old_end, new, new_end in changes)
