"""Writes tactics into a hole as its author would have."""

import re
from collections.abc import Iterator

from leanwright.lean.document import Document
from leanwright.lean.driver_process import Stopped
from leanwright.lean.holes import Hole
from leanwright.lean.wire import Enclosing
from leanwright.search.proof import bullet, indented
from leanwright.search.words import IDENTIFIER
from leanwright.source.text import Edit, Position, Source

MAX_COLUMNS = 100
ELABORATION_SECONDS = 60.0
# A `by` block may stand bare as the last part of these.
OPEN_ENDED = re.compile(
    r"declValSimple|(have|let)(Id|Pat)Decl|anonymousCtor|structInstField(Def)?|matchAlt|calc(First)?Step"
    r"|\.paren|basicFun|typeAscription|\.tuple|fromTerm|IfThenElse|term_<\|_|Tactic\.obtain"
    r"|Term\.(suffices|have|let|namedArgument)$"
)


def place(document: Document, hole: Hole, tactics: str) -> Edit | None:
    """The first layout under which the hole's declaration gains no error."""
    source, command = document.source, document.commands[hole.command]
    begin, stop = source.offset(command.begin), source.offset(command.stop)
    for edit in layouts(source, hole, tactics):
        text = source.text[begin : edit.start] + edit.text + source.text[edit.stop : stop]
        try:
            commands = document.elaborate(command, text, ELABORATION_SECONDS)
        except Stopped:
            return None
        if sum(len(elaborated.errors) for elaborated in commands) <= len(command.errors):
            return edit
    return None


def layouts(source: Source, hole: Hole, tactics: str) -> Iterator[Edit]:
    """Neatest first. The last is bracketed, and fits anywhere."""
    path = [node for node in hole.path if node.kind != "null"]
    is_tactic = hole.form == "tactic"
    if not is_tactic and path[-2].kind == "Lean.Parser.Tactic.exact":
        path, is_tactic = path[:-1], True
    start, stop = source.offset(path[-1].start), source.offset(hole.stop)
    if is_tactic:
        yield from _tactic_layouts(source, start, stop, path[-2], tactics, hole.open_goals > 1)
    else:
        yield from _term_layouts(source, start, stop, path[-2], tactics)
    opener = "(" if is_tactic else "(by "
    column = source.position(start).column + len(opener)
    yield Edit(start, stop, opener + indented(tactics, column) + ")")


def _tactic_layouts(
    source: Source, start: int, stop: int, parent: Enclosing, tactics: str, shares_goals: bool
) -> Iterator[Edit]:
    if "tacticSeq" not in parent.kind:
        if "\n" not in tactics:
            yield Edit(start, stop, tactics)
        return
    if shares_goals and ("\n" in tactics or "all_goals" in tactics):
        tactics = bullet(tactics)
    column = source.position(start).column
    before = source.text[start - column : start]
    is_alone = (source.offset(parent.start), source.offset(parent.stop)) == (start, stop)
    if is_alone and before.strip(" ·.") and not _fits(source, start, stop, tactics):
        yield _on_next_line(source, start, stop, "", tactics)
    yield Edit(start, stop, indented(wrapped(tactics, column), column))


def _term_layouts(
    source: Source, start: int, stop: int, parent: Enclosing, tactics: str
) -> Iterator[Edit]:
    is_open_ended = bool(OPEN_ENDED.search(parent.kind))
    if tactics.startswith("exact ") and _fits(source, start, stop, term := tactics[6:]):
        yield Edit(
            start, stop, term if is_open_ended or IDENTIFIER.fullmatch(term) else f"({term})"
        )
    line, column = source.position(start)
    if "\n" in tactics and re.search("sorry|admit", source.text[start - column : start]):
        # Filling the hole to its left would shift this one, and break lines aligned under it.
        depth = len(owner := source.lines(line, line)) - len(owner.lstrip(" ·")) + 4
        block = "by" + indented("\n" + wrapped(tactics, depth), depth)
        yield Edit(start, stop, block if is_open_ended else f"({block})")
    if not is_open_ended:
        return
    starts_line = not source.text[start - column : start].strip()
    leading = source.text[:start].rstrip().rpartition("\n")[2]
    fits_inline = _fits(source, start, stop, f"by {tactics}") and not starts_line
    if not fits_inline and leading.endswith((":=", "=>", "↦")) and "--" not in leading:
        yield _on_next_line(source, start, stop, " by", tactics)
    yield Edit(start, stop, "by " + indented(wrapped(tactics, column + 3), column + 3))


def _fits(source: Source, start: int, stop: int, text: str) -> bool:
    line = source.position(start).line
    return (
        "\n" not in text
        and len(source.lines(line, line)) - (stop - start) + len(text) <= MAX_COLUMNS
    )


def _on_next_line(source: Source, start: int, stop: int, opener: str, tactics: str) -> Edit:
    after_token = len(source.text[:start].rstrip())
    line = source.position(after_token).line
    owner = source.lines(line, line)
    if line < source.position(start).line:
        depth = source.position(start).column
    elif _ends_a_statement(source, line):
        depth = 2
    else:
        depth = len(owner) - len(owner.lstrip(" ·")) + 2
    return Edit(after_token, stop, opener + indented("\n" + wrapped(tactics, depth), depth))


def _ends_a_statement(source: Source, line: int) -> bool:
    """A statement's later lines are indented further than its proof will be."""
    while line > 1 and source.text.startswith("    ", source.offset(Position(line, 0))):
        line -= 1
    return not source.text.startswith(" ", source.offset(Position(line, 0)))


def wrapped(tactics: str, column: int) -> str:
    """Breaks long lines after the commas of a list, or else between words."""
    lines = []
    for line in tactics.split("\n"):
        depth = len(line) - len(line.lstrip(" ·")) + 2
        while column + len(line) > MAX_COLUMNS and (
            cut := _break_point(line, MAX_COLUMNS - column, depth)
        ):
            lines.append(line[:cut])
            line = " " * depth + line[cut + 1 :]
        lines.append(line)
    return "\n".join(lines)


def _break_point(line: str, width: int, depth: int) -> int | None:
    # Inside a nested block, a continuation would have to stand right of the block's first column.
    nested = re.search(r"\bby |(?<!fun) => (?=\w)", line)
    limit = min(width, nested.start() if nested else width)
    comma = line.rfind(", ", depth + 8, limit)
    if comma > 0:
        return comma + 1
    space = line.rfind(" ", depth + 8, limit + 1)
    return space if space > 0 else None
