"""Reads proposed tactics with Lean's parser, and screens them. Nothing is elaborated."""

import re
from typing import Literal

from leanwright.editing.edits import without_by
from leanwright.lean.document import Document
from leanwright.lean.holes import Hole
from leanwright.lean.refusal import attribute_refusal, refusal
from leanwright.lean.syntax import Syntax, UnparsableText
from leanwright.search.proof import indented
from leanwright.sketch.setback import Unusable
from leanwright.source.text import Edit, Source

MOST_CUTS = 40
STEP_OPENER = re.compile(r"(?:\bby|=>|·|<;>|;) +(?=\S)")
NO_STEP = re.compile(r"(?:\s|[·()]|\b(?:by|exact|all_goals|skip|sorry|admit)\b)*")
SEARCHES = ("exact?", "apply?", "rw?", "try?")


def screen(tree: Syntax, allow_native: bool) -> None:
    if reason := refusal(tree, allow_native) or attribute_refusal(tree):
        raise Unusable("refused", reason)


def screened(document: Document, hole: Hole, proof: str, allow_native: bool) -> Syntax:
    """The proof as tactics, whether it came as tactics, as a `by` block or as a term."""
    text, errors = without_by(proof), []
    for tactics in (text, "exact " + indented(text, 2)):
        try:
            tree = document.parse(tactics, "tactics", hole.states[0])
        except UnparsableText as error:
            errors.append(str(error))
            continue
        screen(tree, allow_native)
        return tree
    raise Unusable("error", errors[0])


def tactics_of(tree: Syntax) -> str:
    return tree.source[: tree.stop]  # a last comment would swallow what follows the hole


def forgivingly(
    document: Document, hole: Hole, proof: str, allow_native: bool
) -> tuple[str, list[str]]:
    """Tactics with a hole for each step that does not parse or only searches; and the errors."""
    text = without_by(proof)
    try:
        tree, errors = parsed_in_part(document, hole, text, "tactics")
    except Unusable:
        tree, errors = screened(document, hole, text, allow_native), []
    if errors and (term := _as_term(document, hole, text, allow_native, tree)):
        tree, errors = term, []
    probes = [
        Edit(atom.start, atom.stop, "sorry" if atom.text in SEARCHES else atom.text[:-1])
        for atom in tree.walk()
        if atom.kind == "atom" and re.fullmatch(r"\w+\?", atom.text)
    ]
    text = Source(document.source.path, tree.source).edited(probes).text
    return tactics_of(screened(document, hole, text, allow_native)), errors


def _as_term(
    document: Document, hole: Hole, text: str, allow_native: bool, partial: Syntax
) -> Syntax | None:
    """Tactics that Lean does not know often parse as a term, so one must also earn its place."""
    try:
        term = screened(document, hole, text, allow_native)
    except Unusable as unusable:
        if unusable.outcome == "refused":
            raise
        return None
    is_all = not has_a_step(partial.source)
    return term if is_all or document.attempt(hole.states[0], term.source, 5).succeeded else None


def has_a_step(proof: str) -> bool:
    return not NO_STEP.fullmatch(proof)


def parsed_in_part(
    document: Document, hole: Hole, text: str, category: Literal["tactics", "commands"]
) -> tuple[Syntax, list[str]]:
    """With `sorry` for the steps that do not parse, and what Lean said of those."""
    lines, errors = text.split("\n"), list[str]()
    while len(errors) < MOST_CUTS:
        try:
            return document.parse("\n".join(lines), category, hole.states[0]), errors
        except UnparsableText as error:
            line, column = error.position
            errors.append(f"`{lines[line - 1].strip()}` does not parse: {error.reason}")
        if not _cut(lines, line - 1, column, least_depth=category == "commands"):
            break
    raise Unusable("error", errors[0])


def _cut(lines: list[str], at: int, column: int, least_depth: int) -> bool:
    """Gives up the least more at that place; an open bracket is noticed only on a later line."""
    for number in range(at, -1, -1):
        line = lines[number]
        depth, bulleted = len(line) - len(line.lstrip()), len(line) - len(line.lstrip(" ·"))
        before = column + 1 if number == at else len(line)
        starts = [found.end() for found in STEP_OPENER.finditer(line) if found.end() <= before]
        for start in reversed([depth] * (depth >= least_depth) + starts):
            if line[start:].strip() not in ("", "sorry"):
                stop, floor = number + 1, bulleted if start >= bulleted else depth
                while stop < len(lines) and not lines[stop][: floor + 1].strip():
                    stop += 1
                lines[number:stop] = [line[:start] + "sorry"]
                return True
    return False
