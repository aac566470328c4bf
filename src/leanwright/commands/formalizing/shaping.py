"""Turns a proposal into definitions and one unproved theorem, going by syntax alone."""

import re
from typing import NamedTuple

from leanwright.commands.screened_snippet import command_refusal
from leanwright.lean.document import Document
from leanwright.lean.syntax import Syntax

COMMAND = "Lean.Parser.Command."
VALUES = tuple(COMMAND + kind for kind in ("declValSimple", "declValEqns", "whereStructInst"))
SELF_CONTAINED = ("declaration", "lemma", "in", "mutual", "universe", "deriving")
LEADING_OPENS = re.compile(r"(?:open [^\n]*(?<! in)\n\s*)+")


class Misshapen(Exception):
    """Its message says what to change."""


class Shaped(NamedTuple):
    code: str
    name: str
    theorem_offset: int


def shaped(document: Document, code: str, is_at_end: bool) -> Shaped:
    """For the end of `document`. Raises `UnparsableText` too. Any proof of the theorem is cut."""
    code = _with_opens_scoped(document, code)
    commands = document.parse(code, "commands", document.commands[-1]).children
    if not commands:
        raise Misshapen("there is no theorem in it")
    last = commands[-1]
    words = [node.text for node in last.walk() if node.kind == "atom"]
    names, values = list(last.outermost(COMMAND + "declId")), list(last.outermost(*VALUES))
    if not ({"theorem", "lemma"} & {*words} and len(names) == len(values) == 1):
        raise Misshapen("it must end with one named theorem, in no namespace or section")
    code = code[: values[0].start].rstrip(" ") + " := by\n  sorry"
    commands = document.parse(code, "commands", document.commands[-1]).children
    for command in commands:
        _screen(command)
    if not is_at_end and (len(commands) > 1 or "@[" in words):
        raise Misshapen("code follows it, so it must be one theorem, with no attribute")
    return Shaped(code, names[0].children[0].text, last.start)


def _screen(command: Syntax) -> None:
    if reason := command_refusal(command, allow_native=False):
        raise Misshapen(reason)
    if command.kind.rpartition(".")[2] not in SELF_CONTAINED:
        keyword = command.text.split()[0]
        raise Misshapen(f"`{keyword}` would reach past it; give the theorem its own binders")
    for word in (node.text for node in command.walk() if node.kind == "ident"):
        if word.endswith(("autoImplicit", "AutoImplicit", "sorryAx")):
            raise Misshapen(f"`{word}` can hide a gap in a statement")


def _with_opens_scoped(document: Document, code: str) -> str:
    """An `open` becomes an `open … in` on each declaration, so that it changes nothing after."""
    opens = LEADING_OPENS.match(code)
    if not opens:
        return code
    prefix = "".join(f"{line.strip()} in\n" for line in opens[0].splitlines() if line.strip())
    # `mutual` is only there to have several commands parsed with the namespaces open.
    text = f"{prefix}mutual\n{code[opens.end() :]}\nend"
    blocks = document.parse(text, "commands", document.commands[-1]).outermost(COMMAND + "mutual")
    return "\n\n".join(prefix + part.text for b in blocks for part in b.children[1].children)
