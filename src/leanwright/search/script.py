"""A written proof, cut into the steps that can be replayed one at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from leanwright.lean.syntax import TACTIC_SEQUENCE, Syntax

TACTIC = "Lean.Parser.Tactic."
FOCUSING = ("Lean.cdot", TACTIC + "paren")
NAMING = (TACTIC + "case", TACTIC + "tacticNext_=>_")
EVERY_GOAL = (TACTIC + "allGoals", TACTIC + "anyGoals")
BRANCHING = tuple(
    TACTIC + name for name in ("induction", "cases", "funInduction", "funCases", "match")
)
THEN_ALL = TACTIC + "tactic_<;>_"
BY = ("Lean.Parser.Term.byTactic", "Lean.Parser.Term.byTactic'")
PLACEHOLDER = "?_"

Script = tuple["Line", ...]


@dataclass(frozen=True, eq=False)
class Line:
    text: str
    """Empty for a block that only focuses on a goal; its steps are `blocks[0]`."""
    opening: str = ""
    """The step without its `blocks`, which it leaves as goals."""
    blocks: tuple[Script, ...] = ()

    def mapped(self, change: Callable[[str], str]) -> "Line":
        blocks = tuple(tuple(line.mapped(change) for line in block) for block in self.blocks)
        return replace(self, text=change(self.text), opening=change(self.opening), blocks=blocks)


def lines_of(script: Script) -> Iterator[Line]:
    for line in script:
        if line.text:
            yield line
        for block in line.blocks:
            yield from lines_of(block)


def script_of(proof: Syntax) -> Script:
    """From a declaration's value: `:= by …`, `:= term`, or equations."""
    body = proof.children[1] if proof.kind.endswith("declValSimple") else proof
    if body.kind in BY:
        return _block_of(body)
    inner = tuple(Line("", blocks=(_sequence(block),)) for block in body.outermost(TACTIC_SEQUENCE))
    if body is proof:
        return inner
    term = _dedented(body, []).replace("\n", "\n  ")
    return (Line(f"exact {term}"), *inner)


def _block_of(by: Syntax) -> Script:
    return _sequence(by.children[1]) if len(by.children) > 1 else ()


def _sequence(sequence: Syntax) -> Script:
    return tuple(map(_line, sequence.steps()))


def _line(step: Syntax) -> Line:
    inner = list(step.outermost(TACTIC_SEQUENCE))
    text = _dedented(step, [])
    if len(inner) == 1 and step.kind in FOCUSING + NAMING + EVERY_GOAL:
        block = _sequence(inner[0])
        names = [node.text for node in step.outermost("Lean.binderIdent", TACTIC_SEQUENCE)][:-1]
        names = names[step.kind == TACTIC + "case" :] if step.kind in NAMING else []
        naming = (Line("rename_i " + " ".join(names)),) if names else ()
        return Line("", blocks=((*naming, *block),))
    if step.kind == THEN_ALL:
        first, *then = _chain(step)
        return Line(text, _dedented(first, []), (tuple(map(_line, then)),))
    if inner and step.kind in BRANCHING:
        arms = [arm for arm in inner if step.source[: arm.start].rstrip().endswith("=>")]
        return Line(text, _dedented(step, arms), tuple(map(_sequence, arms)))
    last_by = [node for node in step.outermost(*BY) if node.stop == step.stop]
    if last_by and text.startswith(("have ", "obtain ", "replace ")):
        return Line(text, _dedented(step, last_by), (_block_of(last_by[0]),))
    if inner and step.kind == TACTIC + "classical":
        return Line("", blocks=((Line("classical"), *_sequence(inner[0])),))
    return Line(text)


def _chain(step: Syntax) -> list[Syntax]:
    if step.kind != THEN_ALL:
        return [step]
    return [*_chain(step.children[0]), *_chain(step.children[-1])]


def _dedented(node: Syntax, holes: list[Syntax]) -> str:
    """The node's text as if it began a line, with each of `holes` as a placeholder."""
    pieces, at = [], node.start
    for hole in holes:
        pieces += [node.source[at : hole.start].rstrip(), " " + PLACEHOLDER]
        at = hole.stop
    first, *rest = "".join([*pieces, node.source[at : node.stop]]).split("\n")
    rest = [line for line in rest if line.strip() and not line.lstrip().startswith("--")]
    least = min((len(line) - len(line.lstrip()) for line in rest), default=0)
    shift = min(least, node.column)
    pad = "  " if least < node.column and rest and not rest[0].lstrip().startswith("|") else ""
    return "\n".join([first, *(pad + line[shift:] for line in rest)])
