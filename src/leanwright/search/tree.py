"""The and/or tree: a goal needs one edge, and an edge needs all of its goals."""

from dataclasses import dataclass, field
from typing import NamedTuple

from leanwright.lean.holes import State
from leanwright.search.moves import Guide, Move, Supply
from leanwright.search.proof import Proof
from leanwright.search.view import View


class Entry(NamedTuple):
    rank: float
    """Lowest first: the move's worth per unit of its goal's weight, negated."""
    order: int
    """Unique, so that moves are never compared."""
    move: Move | Supply
    patience: int = 1
    """How many times the usual limit it may take."""


@dataclass(eq=False, slots=True)
class Node:
    """Equal goals share a node."""

    state: State
    key: int
    size: int
    count: int
    depth: int
    origin: str = ""
    """The kind of move that first made it."""
    weight: float = 0.0
    """The chance that the best path to it leads to a proof. 0 until it is first needed."""
    agenda: list[Entry] = field(default_factory=list)
    outcomes: dict[str, "Edge | None"] = field(default_factory=dict)
    parents: list["Edge"] = field(default_factory=list)
    guides: list[Guide] = field(default_factory=list)
    view: View | None = None
    proof: Proof | None = None

    def is_needed(self) -> bool:
        pending, seen = [self], {self}
        while pending:
            node = pending.pop()
            if node.proof is None:
                if node.depth == 0:
                    return True
                fresh = {edge.parent for edge in node.parents} - seen
                seen |= fresh
                pending += fresh
        return False


@dataclass(eq=False, slots=True)
class Edge:
    """Its goals are worked on one at a time, since any of them can sink it."""

    parent: Node
    move: Move
    children: list[Node]
    weight: float = 0.0
    guides: dict[int, list[Guide]] = field(default_factory=dict)
    """For the children that have not had their turn yet."""

    def first_open(self) -> int | None:
        return next((at for at, child in enumerate(self.children) if child.proof is None), None)

    def proof(self) -> Proof:
        proofs = tuple(child.proof for child in self.children if child.proof)
        joint = any(child.count > 1 for child in self.children)
        return Proof(self.move.tactic, proofs, self.move.kind, self.parent.state, joint)
