"""The part of a declaration that a repair may touch: a proof, never a statement or data."""

import re
from collections.abc import Iterator

from leanwright.editing.draft import Draft, Problem
from leanwright.editing.tree import BY, Tree, kind_of
from leanwright.lean.syntax import Syntax
from leanwright.source.text import Edit

HOLDS_A_VALUE = ("structInstFieldDef", "matchAlt", "letIdDecl", "decreasingBy")
INDEX_NOT_SHOWN = "^failed to prove index is valid"


class OffLimits(Exception):
    """The error is not in a proof. The message says where it is."""


def territory(draft: Draft, problem: Problem, timeout: float) -> range:
    bodies = [body for body in draft.bodies if body.start <= problem.start]
    if problem.says("elaboration function for .* has not been implemented"):
        raise OffLimits("the code behind this syntax has an error of its own; mend that first")
    if problem.says("docstring on `#guard_msgs` does not match"):
        raise OffLimits("Lean now says something else; read it, then update the docstring")
    if not draft.bodies:
        raise OffLimits("the error is in a command that has no proof")
    if not bodies or (draft.tree and problem.start > bodies[-1].stop):
        bodies = draft.bodies[:1]
        if not (draft.is_theorem(bodies[0]) and _is_about_the_proof(draft, bodies[0], timeout)):
            if problem.says("fail(ed)? to (show|prove) termination|structural recursion"):
                raise OffLimits("Lean cannot show that the recursion terminates")
            raise OffLimits("the error is in the header, so the statement does not elaborate")
    body = bodies[-1]
    whole = range(body.start + 2 * body.text.startswith(":="), body.stop)
    if draft.tree is None:
        whole = range(whole.start, _end_of_unparsed(draft, whole.start))
        if draft.source.text[whole.stop : problem.start + 1].strip() or problem.says("^unterm"):
            raise OffLimits("the text after the proof does not parse")
    if draft.is_theorem(body) or _is_proof(draft, body.start, whole.stop, ":= sorry", timeout):
        return whole
    for node in _values_around(draft.tree, body, problem) if draft.tree else ():
        if _is_proof(draft, node.start, node.stop, "sorry", timeout):
            return range(node.start, node.stop)
    if problem.says(INDEX_NOT_SHOWN):
        return range(problem.start, problem.stop)
    raise OffLimits(
        "the error is in a definition's data, and a change there could alter its meaning"
    )


def _end_of_unparsed(draft: Draft, start: int) -> int:
    """A line at the margin may be a misspelt declaration, which is no part of this proof."""
    margin = draft.source.position(draft.start).column
    outside = re.compile(rf"\s*\n {{0,{margin}}}(?!begin\b|end\b|by\b)\S")
    found = outside.search(draft.source.text, start, draft.stop)
    return found.start() if found else draft.stop


def _is_about_the_proof(draft: Draft, body: Syntax, timeout: float) -> bool:
    """Lean reports some faults of a proof, such as a timeout, at the theorem's name."""
    stop = body.stop if draft.tree else draft.stop
    return not draft.edited([Edit(body.start, stop, ":= sorry")], timeout).problems


def _values_around(tree: Tree, body: Syntax, problem: Problem) -> Iterator[Syntax]:
    """Outermost first."""
    inner = tree.covering(problem.start, problem.start)
    for node in reversed([inner, *tree.ancestors(inner)]):
        parent = tree.parent(node)
        is_value = kind_of(parent) in HOLDS_A_VALUE and node.stop == parent.stop
        if node.start > body.start and (kind_of(node) in BY or is_value):
            yield node
        elif kind_of(node) == "decreasingBy":
            yield node.children[-1]


def _is_proof(draft: Draft, start: int, stop: int, hole: str, timeout: float) -> bool:
    holes = draft.edited([Edit(start, stop, hole)], timeout).holes_in(start, start + len(hole))
    return bool(holes) and all(hole.is_proof for hole in holes)
