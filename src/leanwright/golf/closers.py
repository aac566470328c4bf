"""Single tactics that might do the work of a whole tail, armed with the lemmas that it cites."""

from collections.abc import Iterator
from dataclasses import dataclass

from leanwright.editing.tree import kind_of
from leanwright.golf.drops import first_word
from leanwright.golf.rewrites import split_head
from leanwright.golf.tails import Tail
from leanwright.lean.goal import Goal, Scope
from leanwright.lean.syntax import Syntax

# Lightest first, so that the first to work is the one to prefer.
DIRECT = ("rfl", "assumption", "contradiction")
SOLVERS = ("simp", "omega", "simp_all")
FROM_LIBRARIES = ("ring", "linarith", "positivity", "norm_num", "tauto")
MAX_LEMMAS = 24


@dataclass(frozen=True)
class Cited:
    """What a tail cites that also makes sense before its first step."""

    simplifiers: list[str]
    rewrites: list[str]
    constants: list[str]
    last_term: str | None
    """What its final `exact` or `simpa` gives."""

    @classmethod
    def by(cls, tail: Tail, goal: Goal, scope: Scope) -> "Cited":
        visible = {h.name for h in goal.hypotheses if not h.hidden}
        names = [n.text for step in tail.steps for n in _names(step)]
        names = [name for name in dict.fromkeys(names) if name.partition(".")[0] not in visible]
        found = dict(zip(names, scope.resolve(names), strict=True))
        unfolded = {n.text for node in tail.nodes("unfold", "simpLemma") for n in _names(node)}
        constants = [
            name
            for name, constant in found.items()
            if constant
            and (constant.kind == "theorem" or (constant.kind == "definition" and name in unfolded))
        ]

        def is_portable(node: Syntax) -> bool:
            has_gap = any(kind_of(inner) in ("byTactic", "syntheticHole") for inner in node.walk())
            return not has_gap and all(found.get(name.text, True) for name in _names(node))

        def listed(kind: str) -> list[str]:
            return [" ".join(node.text.split()) for node in tail.nodes(kind) if is_portable(node)]

        last = tail.steps[-1]
        term = last.children[-1] if first_word(last) in ("exact", "apply") else None
        is_given = term is not None and is_portable(term) and "\n" not in term.text
        given = term.text if term and is_given else None
        return cls(listed("simpLemma"), listed("rwRule"), constants, given)


def _names(node: Syntax) -> list[Syntax]:
    """Without those that follow a dot, which are fields."""
    return [n for n in node.walk() if n.kind == "ident" and n.source[n.start - 1] != "."]


def bare_closers() -> Iterator[str]:
    yield from (*DIRECT, *SOLVERS, *FROM_LIBRARIES)


def armed_closers(tail: Tail, cited: Cited) -> Iterator[str]:
    """Their lists are longer than they need be; polishing cuts them down."""
    rules = cited.simplifiers + cited.rewrites
    uncovered = [name for name in cited.constants if not any(name in rule for rule in rules)]
    forward = [rule for rule in rules if not rule.startswith(("←", "<-"))]
    lists = [_list(cited.simplifiers), _list(rules + uncovered), _list(forward + uncovered)]
    if cited.last_term and len(tail.steps) > 1:
        yield f"simpa{_list(rules)} using {cited.last_term}"
    yield from (f"simp{lemmas}" for lemmas in lists)
    yield from (f"simp_all{lemmas}" for lemmas in lists[::2])
    grind = f"grind +lax{_list(cited.constants)}" if cited.constants else "grind"
    yield from ("grind", grind)
    head = split_head(tail.steps[0])
    if head and len(tail.nodes("cdot", "inductionAlt")) > 1:
        yield from (f"{head} <;> {closer}" for closer in ("simp", "omega"))
        yield from (f"{head} <;> simp_all{lemmas}" for lemmas in lists[::2])
        yield f"{head} <;> {grind}"


def _list(lemmas: list[str]) -> str:
    return f" [{', '.join(list(dict.fromkeys(lemmas))[:MAX_LEMMAS])}]" if lemmas else ""
