"""Edits to a proof's syntax that keep its layout."""

import re
import textwrap
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import accumulate

from rapidfuzz.distance import Postfix, Prefix

from leanwright.editing.tree import THEN_ALL, Tree, kind_of
from leanwright.lean.syntax import Syntax
from leanwright.search.placement import MAX_COLUMNS
from leanwright.search.proof import indented
from leanwright.search.words import CLOSERS, OPENERS
from leanwright.source.text import Edit, Position, Source, landing_spans

ATOMIC = ("ident", "paren", "anonymousCtor", "hole", "proj", "num", "tuple", "typeAscription")


def replaced(node: Syntax, text: str) -> Edit:
    return Edit(node.start, node.stop, indented(text, node.column))


def as_run(first: Syntax, text: str) -> str:
    """At its own column, so that its later lines still line up."""
    return " " * first.column + text


def before(tree: Tree, step: Syntax, tactics: str) -> Edit:
    if kind_of(tree.parent(step)) != "tacticSeq":
        return Edit(step.start, step.stop, f"({tactics}; {step.text})")
    return Edit(step.start, step.start, tactics + _separator(tree, step, tactics))


def after(tree: Tree, step: Syntax, tactics: str) -> Edit:
    if kind_of(tree.parent(step)) != "tacticSeq":
        return Edit(step.stop, step.stop, f" <;> {tactics}")
    return Edit(
        step.stop, step.stop, _separator(tree, step, tactics) + indented(tactics, step.column)
    )


def _separator(tree: Tree, step: Syntax, tactics: str) -> str:
    block = tree.parent(step)
    lead = block.source[block.start - block.column : block.start]
    if lead.strip(" ·") and "\n" not in block.text + tactics and " by " not in step.text:
        return "; "
    return "\n" + " " * block.column


def deleted(tree: Tree, first: Syntax, last: Syntax | None = None) -> Edit | None:
    """Removes a run of steps. None if they are all that their block has."""
    last, parent = last or first, tree.parent(first)
    if kind_of(parent) == THEN_ALL:
        left, right = parent.children[0], parent.children[-1]
        if first.start == left.start:
            return Edit(left.start, right.start, "")
        return Edit(left.stop, right.stop, "")
    if kind_of(parent) != "tacticSeq":
        is_alone = first.stop == parent.stop
        return without(first.source, parent.start if is_alone else first.start, first.stop)
    steps, text = tree.siblings(first), first.source
    at, end = steps.index(first), steps.index(last)
    if at == 0 and end == len(steps) - 1:
        return None
    if end + 1 < len(steps) and (at == 0 or "\n" not in text[last.stop : steps[end + 1].start]):
        gap = text[last.stop : steps[end + 1].start]
        return Edit(first.start, last.stop + len(gap) - len(gap.lstrip("; \n")), "")
    if not text[steps[at - 1].stop : first.start].strip("; \n"):
        return Edit(steps[at - 1].stop, last.stop, "")
    return without(text, first.start, last.stop)


def without(text: str, start: int, stop: int) -> Edit:
    """With the blanks before it, and its whole line if it starts one."""
    start = len(text[:start].rstrip(" "))
    if text[start - 1 : start] == "\n" and not text[stop:].partition("\n")[0].strip():
        start -= 1
    elif text[start - 1 : start] == "\n":
        return Edit(text.index(text[start:].lstrip(" ")[0], start), stop + 1, "")
    return Edit(start, stop, "")


def atomic(node: Syntax) -> str:
    return node.text if kind_of(node) in ATOMIC else f"({node.text})"


def trimmed(text: str, edit: Edit) -> Edit:
    """The same change, without the start and end that it leaves as they are."""
    old, new = text[edit.start : edit.stop], edit.text
    same = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[same:], new[same:])
    return Edit(edit.start + same, edit.stop - tail, new[same : len(new) - tail])


def line_breaks(source: Source, edits: Sequence[Edit]) -> list[Edit]:
    """Further edits, to the edited text, after which no line that was touched is too long."""
    result = source.edited(edits)
    numbers = {
        number
        for span in landing_spans(edits).values()
        for number in range(result.position(span.start).line, result.position(span.stop).line + 1)
    }
    breaks = []
    for number in sorted(numbers):
        line = result.lines(number, number)
        start = result.offset(Position(number, 0))
        depth = len(line) - len(line.lstrip(" ·")) + 2
        done = lead = 0
        while lead + len(line) - done > MAX_COLUMNS:
            room = range(max(done, depth) + 8, done + MAX_COLUMNS - lead + 1)
            spaces = [at for at in room if line[at] == " " and " --" not in line[: at + 3]]
            if not spaces:
                break
            cut = max(spaces, key=partial(_fitness_to_break, line))
            breaks.append(Edit(start + cut, start + cut + 1, "\n" + " " * depth))
            done, lead = cut + 1, depth
    return breaks


def _fitness_to_break(line: str, at: int) -> int:
    """Late in the line, outside brackets, and after a comma or a connective."""
    head = line[:at]
    nesting = sum(map(head.count, OPENERS)) - sum(map(head.count, CLOSERS))
    return at - 15 * nesting + 40 * head.endswith((",", " by", "=>", ":=", "∧", "∨", "→", "<;>"))


def fitted(source: Source, edits: Sequence[Edit]) -> tuple[Edit, ...]:
    """The edits at their smallest, with long lines broken."""
    if not edits:
        return ()
    start, stop = min(edit.start for edit in edits), max(edit.stop for edit in edits)
    small = [piece for e in edits for piece in differences(source.text, e.start, e.stop, e.text)]
    if not (breaks := line_breaks(source, small)):
        return tuple(small)
    result = source.edited(small).edited(breaks).text
    start, stop = source.text.rfind("\n", 0, start) + 1, (source.text + "\n").index("\n", stop)
    return differences(
        source.text, start, stop, result[start : stop + len(result) - len(source.text)]
    )


def differences(text: str, start: int, stop: int, replacement: str) -> tuple[Edit, ...]:
    """Edits that put `replacement` from `start` to `stop`, and touch no line that stays."""
    old, new = (re.split("(?=\n)", part) for part in (text[start:stop], replacement))
    offsets = list(accumulate(map(len, old), initial=start))
    return tuple(
        trimmed(text, Edit(offsets[i], offsets[j], "".join(new[k:m])))
        for tag, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        if tag != "equal"
    )


def without_by(proof: str) -> str:
    """A `by` block's tactics, or any other text as it is, moved to the margin."""
    text = proof.replace("\r\n", "\n")
    if opener := re.match(r"(\s*)by(?=\s)", text):
        text = f"{opener[1]}  {text[opener.end() :]}"
    first, _, rest = textwrap.dedent(text).strip("\n").partition("\n")
    return f"{first.strip()}\n{rest}".rstrip()
