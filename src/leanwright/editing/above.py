"""Where a helper lemma goes: above the declaration that needs it."""

from leanwright.lean.document import Document
from leanwright.lean.holes import Command
from leanwright.search.placement import MAX_COLUMNS, wrapped
from leanwright.search.proof import indented
from leanwright.source.text import Position, Source

LEMMA_KEYWORD = "private theorem"


def lemma_header(name: str, binders: str, conclusion: str) -> str:
    head, claim = " ".join(filter(None, [LEMMA_KEYWORD, name, binders, ":"])), f"{conclusion} := by"
    if len(head) + len(claim) < MAX_COLUMNS:
        return f"{head} {claim}"
    return indented(wrapped(head, 2), 2) + indented("\n" + wrapped(claim, 4), 4)


def openings_of(document: Document, command: Command) -> str:
    """The command's `open … in` prefixes, which the names in its lemmas may need as well."""
    if command.kind != "Lean.Parser.Command.in":
        return ""
    source = document.source
    text = source.text[source.offset(command.start) : source.offset(command.stop)]
    opens = document.parse(text, "commands", command).outermost("Lean.Parser.Command.open")
    return "".join(f"{node.text} in\n" for node in opens)


def place_above(source: Source, command: Command) -> int:
    """Before the command, and before the comment lines that lead up to it."""
    line, start = command.start.line, source.offset(command.start)
    if source.text[start - command.start.column : start].strip():
        return start
    while line > 2 and source.lines(line - 1, line - 1).lstrip().startswith("--"):
        line -= 1
    return source.offset(Position(line, 0))
