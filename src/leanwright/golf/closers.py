"""Single tactics that might do the work of a whole tail, armed with the lemmas that it cites."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from leanwright.editing.tree import kind_of
from leanwright.golf.rewrites import split_head
from leanwright.golf.tails import Tail
from leanwright.lean.document import Document
from leanwright.lean.driver_process import Stopped
from leanwright.lean.goal import Goal, Scope
from leanwright.lean.holes import Command
from leanwright.lean.syntax import Syntax

INEQUALITY = "(a b : Nat) (h : a < b) : a + 1 ≤ b + b"
TRIALS = {
    "omega": INEQUALITY,
    "grind": INEQUALITY,
    "linarith": "(a b : Int) (h : a < b) : a ≤ b",
    "ring": "(a b : Nat) : a * b = b * a",
    "positivity": "(a : Nat) : 0 < a + 1",
    "norm_num": ": 2 + 2 < 5",
    "tauto": "(p q : Prop) (h : p ∧ q) : q ∧ p",
}
TRIAL_SECONDS = 5.0
ARITHMETIC = ("omega", "ring", "linarith", "positivity", "norm_num")
NUMBERS = frozenset({"Nat", "Int", "Fin", "HAdd.hAdd", "HMul.hMul", "LE.le", "LT.lt"})
MAX_TERMS = 2
MAX_LEMMAS = 24


@dataclass(frozen=True)
class Cited:
    """What a tail cites that also makes sense before its first step."""

    simplifiers: list[str]
    rewrites: list[str]
    constants: list[str]
    theorems: list[str]
    terms: list[str]
    """That might be the whole proof, likeliest first."""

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

        given = [node.children[-1] for node in tail.nodes("exact", "apply")]
        given += [n.children[-1] for n in tail.nodes("null") if n.text.startswith("using")]
        terms = [
            term.text for term in reversed(given) if is_portable(term) and "\n" not in term.text
        ]
        theorems = [name for name, c in found.items() if c and c.kind == "theorem"]
        return cls(listed("simpLemma"), listed("rwRule"), constants, theorems, terms[:MAX_TERMS])


Closers = Callable[[Tail, Goal, Cited, set[str]], Iterator[str]]


def _names(node: Syntax) -> list[Syntax]:
    """Without those that follow a dot, which are fields."""
    return [n for n in node.walk() if n.kind == "ident" and n.source[n.start - 1] != "."]


def working_tactics(document: Document, command: Command) -> set[str]:
    """Which exist depends on a file's imports, and one may parse but lack its lemmas."""

    def works(tactic: str, claim: str) -> bool:
        try:
            commands = document.elaborate(command, f"example {claim} := by {tactic}", TRIAL_SECONDS)
        except Stopped:
            return False
        return not any(elaborated.errors for elaborated in commands)

    return {tactic for tactic, claim in TRIALS.items() if works(tactic, claim)}


def plain_closers(tail: Tail, goal: Goal, cited: Cited, working: set[str]) -> Iterator[str]:
    """Lightest first."""
    yield "rfl"
    yield from (f"exact {term}" for term in cited.terms)
    yield from (f"exact {name} .." for name in cited.theorems[-MAX_TERMS:])
    if len(tail.tokens) > 2:  # `exact h` says more
        yield "assumption"
    if any(NUMBERS & set(formula.symbols) for formula in (goal.target, *goal.hypotheses)):
        yield from (tactic for tactic in ARITHMETIC if tactic in working)
    yield "simp_all"
    yield from (tactic for tactic in ("tauto", "grind") if tactic in working)


def armed_closers(tail: Tail, goal: Goal, cited: Cited, working: set[str]) -> Iterator[str]:
    """Dearer, and less often right. Polishing cuts their lists down."""
    rules = cited.simplifiers + cited.rewrites
    uncovered = [name for name in cited.constants if not any(name in rule for rule in rules)]
    armed = [f"simp_all{_list(rules + uncovered)}"]
    if "grind" in working and cited.constants:
        armed.append(f"grind +lax{_list(cited.constants)}")
    if len(tail.steps) > 1:
        yield from (f"simpa{_list(rules)} using {term}" for term in cited.terms[:1])
    if len(tail.steps) > 1 or tail.nodes("tacticSeq", "tactic_<;>_"):
        yield from (tactic for tactic in armed if tactic != "simp_all")
    head = split_head(tail.steps[0])
    if head and len(tail.nodes("cdot", "inductionAlt")) > 1:
        yield from (f"{head} <;> {tactic}" for tactic in armed)


def _list(lemmas: list[str]) -> str:
    return f" [{', '.join(list(dict.fromkeys(lemmas))[:MAX_LEMMAS])}]" if lemmas else ""
