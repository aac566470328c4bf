"""Moves that follow from the shape of the target and of the hypotheses."""

from collections.abc import Iterator
from itertools import combinations

from leanwright.lean.goal import Hypothesis
from leanwright.search.moves import Move
from leanwright.search.view import View

EQUATED_BY_PARTS = ("∀", "Set", "Prod", "Subtype", "Fin", "Array", "Vector", "BitVec", "Finset")


def target_moves(view: View) -> Iterator[Move]:
    goal, namer = view.goal, view.namer()
    head, reduced = goal.target.head, goal.reduced
    if goal.binders:
        yield Move("intro", "intro " + " ".join(map(namer.bind, goal.binders)))
        if len(goal.binders) > 1:
            yield Move("intro", "intro " + view.namer().bind(goal.binders[0]), 0.15)
        return
    if reduced == "∀":
        negated = head in ("Not", "Ne")
        yield Move("intro", "intro " + namer.fresh("", is_proof=negated), 0.6)
        yield Move("intro", "intros", 0.1)
    elif reduced == "Or":
        yield Move("side", "left")
        yield Move("side", "right")
    elif reduced == "Exists":
        yield Move("witness", "constructor", 2)
        hidden = [h.name for h in reversed(view.values) if h.hidden][:3]
        terms = [term for term in goal.witnesses if "✝" not in term and "⋯" not in term]
        names = [h for h in reversed(view.values) if h.name in terms][:2]
        near = [f"{h.name} / 2" if h.head in ("Real", "Rat") else f"{h.name} + 1" for h in names]
        for rank, term in enumerate([*hidden, *terms[:8], *near, "0", "1", "default"]):
            yield Move("witness", view.exposing(f"refine ⟨{term}, ?_⟩"), 1.5 / (1 + rank / 4))
    elif head == "Eq":
        by_parts = goal.target.sides[0] in EQUATED_BY_PARTS
        yield Move("ext", "ext", 2 if by_parts else 0.5)
        yield Move("ext", "ext1", 0.3)
        if goal.target.sides[0] == "∀":
            yield Move("ext", "funext " + namer.fresh(""), 2)
        if goal.target.sides[1] == goal.target.sides[2]:
            yield Move("congr", "congr 1", 2)
            yield Move("congr", "congr")
        if goal.target.sides[0] == "Bool":
            yield Move("ext", "rw [Bool.eq_iff_iff]")
        yield Move("contra", "symm", 0.3)
    else:
        yield Move("constructor", "constructor", 1 if reduced in ("And", "Iff") else 0.5)
    if head != "False":
        yield Move("contra", "by_contra " + view.namer().fresh("", is_proof=True))
    if goal.scrutinees:
        yield Move("split", "split")
    for scrutinee in goal.scrutinees[:3]:
        if (
            scrutinee.text not in view.names
            and "✝" not in scrutinee.text
            and "⋯" not in scrutinee.text
        ):
            name = view.namer().fresh("", is_proof=True)
            verb = "by_cases" if scrutinee.is_prop else "cases"
            yield Move("cases", f"{verb} {name} : {scrutinee.text}", 1.2)


def comparison_moves(view: View) -> Iterator[Move]:
    """Splits on how two variables of one type compare."""
    values = [value for value in view.values if value.in_target and value.head != "∀"][-4:]
    name = view.namer().fresh("", is_proof=True)
    is_ordered = bool(view.symbols.keys() & {"LE.le", "LT.lt", "Max.max", "Min.min"})
    for a, b in combinations(values, 2):
        if a.type == b.type and a.head in ("", "Nat", "Int", "Real", "Rat", "Fin"):
            yield Move("cases", view.exposing(f"by_cases {name} : {a.name} = {b.name}"), 0.5)
            if is_ordered:
                yield Move("cases", view.exposing(f"by_cases {name} : {a.name} ≤ {b.name}"), 0.4)
                total = f"rcases le_total {a.name} {b.name} with {name} | {name}"
                yield Move("cases", view.exposing(total), 0.6)


def hypothesis_moves(view: View) -> Iterator[Move]:
    for age, fact in enumerate(reversed(view.facts[-12:])):
        for kind, tactic, promise in _uses_of(view, fact):
            yield Move(kind, view.exposing(tactic), promise / (1 + age / 6))
    if view.facts:
        yield Move("simp_all", "simp [*]", 0.5)
        yield Move("normalize", "simp at *")


def _uses_of(view: View, fact: Hypothesis) -> Iterator[tuple[str, str, float]]:
    name, namer = fact.name, view.namer()
    if fact.reduced == "And":
        parts = namer.fresh("", is_proof=True), namer.fresh("", is_proof=True)
        yield "destruct", f"obtain ⟨{parts[0]}, {parts[1]}⟩ := {name}", 0.6
    elif fact.reduced == "Exists":
        yield "destruct", f"obtain ⟨{namer.fresh('')}, {namer.fresh('', True)}⟩ := {name}", 1
    elif fact.reduced == "Or":
        yield "destruct", f"rcases {name} with {name} | {name}", 0.7
    elif fact.head == "Eq":
        if "" in fact.sides[1:]:
            yield "destruct", f"subst {name}", 1
        else:
            yield "hypothesis", f"cases {name}", 0.4
    elif fact.reduced == "Nat.le" and "HPow.hPow" in view.symbols:
        yield "induction", f"induction {name}", 0.7
    if fact.conclusion in ("Eq", "Iff"):
        yield "hypothesis", f"rw [{name}]", 1
        yield "hypothesis", f"rw [← {name}]", 0.6
    if fact.reduced == "∀":
        yield "hypothesis", f"apply {name}", 1.5
        for value in view.values[-3:]:
            if fact.head == "∀":
                yield "forward", f"have := {name} {value.name}", 1
    yield "normalize", f"simpa using {name}", 1
    yield "normalize", f"simp at {name}", 1.5
    if any(symbol in ("ite", "dite", "cond") or ".match_" in symbol for symbol in fact.symbols):
        yield "split", f"split at {name}", 0.6
