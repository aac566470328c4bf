"""A declaration's syntax tree, with the file's offsets, and the tactic steps in it."""

from collections.abc import Iterator

from leanwright.lean.syntax import TACTIC_SEQUENCE, Syntax

BODIES = tuple(
    f"Lean.Parser.Command.{kind}" for kind in ("declValSimple", "declValEqns", "whereStructInst")
)
THEN_ALL = "tactic_<;>_"
BY = ("byTactic", "byTactic'")
# A sequence under one of these must leave no goal.
CLOSING = (
    *BY,
    "cdot",
    "case",
    "inductionAlt",
    "vcAlt",
    "matchAlt",
    "decreasingBy",
    "tacticNext_=>_",
)
TRANSPARENT = ("allGoals", "paren", "tacticClassical_", "classical", "focus")


def kind_of(node: Syntax) -> str:
    return node.kind.rpartition(".")[2]


def shifted(node: Syntax, by: int, source: str) -> Syntax:
    children = tuple(shifted(child, by, source) for child in node.children)
    return Syntax(node.kind, node.start + by, node.stop + by, children, source)


class Tree:
    def __init__(self, root: Syntax) -> None:
        self.root = root
        self._parents = {child: node for node in root.walk() for child in node.children}

    def ancestors(self, node: Syntax) -> Iterator[Syntax]:
        """Innermost first, without the nodes that only group their children."""
        while node in self._parents:
            node = self._parents[node]
            if node.kind not in ("null", "group", "choice") and "tacticSeq1" not in node.kind:
                yield node

    def parent(self, node: Syntax) -> Syntax:
        return next(self.ancestors(node), self.root)

    def covering(self, start: int, stop: int) -> Syntax:
        """The innermost node that spans this range."""
        node = self.root
        while inner := [c for c in node.children if c.start <= start < c.stop and stop <= c.stop]:
            node = inner[0]
        return node

    def find(self, *kinds: str, within: Syntax | None = None) -> list[Syntax]:
        return [node for node in (within or self.root).walk() if kind_of(node) in kinds]

    def is_step(self, node: Syntax) -> bool:
        if node.kind in ("null", "atom", "group", "choice") or "tacticSeq" in node.kind:
            return False
        parent = self.parent(node)
        if kind_of(parent) in ("inductionAlts", "vcAlts"):
            return not node.text.startswith("|")
        return parent.kind == TACTIC_SEQUENCE or kind_of(parent) == THEN_ALL

    def steps_around(self, node: Syntax) -> list[Syntax]:
        """Innermost first."""
        return [outer for outer in (node, *self.ancestors(node)) if self.is_step(outer)]

    def siblings(self, step: Syntax) -> list[Syntax]:
        """The steps of the sequence that `step` is in, or itself if it is in none."""
        parent = self.parent(step)
        steps = parent.steps() if parent.kind == TACTIC_SEQUENCE else []
        unwrapped = [s.children[0] if s.kind == "choice" else s for s in steps]
        return unwrapped if step in unwrapped else [step]

    def is_closing_step(self, step: Syntax) -> bool:
        """Whether it is in a sequence that must leave no goal."""
        return self.parent(step).kind == TACTIC_SEQUENCE and self.is_final(self.siblings(step)[-1])

    def is_final(self, step: Syntax) -> bool:
        """Whether nothing after it could close a goal that it leaves."""
        parent = self.parent(step)
        if parent.kind == TACTIC_SEQUENCE:
            owner = self.parent(parent)
            return self.siblings(step)[-1] is step and (
                kind_of(owner) in CLOSING
                or (kind_of(owner) in TRANSPARENT and self.is_final(owner))
            )
        if step.stop != parent.stop:
            return False
        outer = self.steps_around(parent)
        return bool(outer) and self.is_final(outer[0])
