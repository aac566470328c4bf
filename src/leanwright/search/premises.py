"""The moves that use theorems from the file and its imports."""

import random
from collections.abc import Iterator
from functools import partial

from leanwright.search.moves import Move, Supply
from leanwright.search.relevance import Premise, fitted, ranked_theorems
from leanwright.search.view import View

FIRST_BATCH, SECOND_BATCH = 48, 300
DEEPER = "(gen := 12) (ematch := 8) (splits := 20) "
TYPICAL_CHANCE = 0.12
"""A premise this likely to be cited makes a move of ordinary promise."""


def premise_moves(view: View) -> Iterator[Move | Supply]:
    ranked = ranked_theorems(view, SECOND_BATCH)
    premises = fitted(view, ranked[:FIRST_BATCH])
    yield from _single_uses(view, premises)
    yield from _bundles(view, premises)
    yield Supply("more premises", partial(_more, view, premises, ranked[FIRST_BATCH:]))


def _more(view: View, first: list[Premise], ranked: list[tuple[str, float]]) -> Iterator[Move]:
    rest = fitted(view, ranked)
    yield from _single_uses(view, [premise for premise in rest if premise.fit.strip("s")][:60])
    every = sorted([*first, *rest], key=lambda premise: -premise.chance)
    fitting = [premise for premise in every if set("arf") & set(premise.fit)]
    predicates = [d.spelling for d, _ in view.definitions if d.is_predicate][:4]
    yield _grind(predicates + _spellings(every, 16), 1.2, "wide grind", DEEPER)
    yield _grind(_every_way(every, 8), 1.0, "wide grind")
    yield _grind(_spellings(every, 48), 0.8, "wide grind")
    yield _grind(_spellings(every, 128), 0.6, "wide grind", "(gen := 3) ")
    yield _grind(_definitions(view) + _every_way(every, 3), 0.5, "wide grind", DEEPER)
    yield _grind(_spellings(fitting, 24), 0.4, "wide grind")
    yield _grind(_every_way(every, 24), 0.25, "wide grind", "(gen := 3) ")
    # One lemma that matches without end can swamp the rest, so subsets often do better.
    draw = random.Random(0)
    for turn, size in enumerate((6, 12, 20, 32) * 3):
        drawn = sorted(every, key=lambda premise: -(draw.random() ** (1 / premise.chance)))
        extra = _definitions(view) if turn % 2 else []
        yield _grind(extra + _spellings(drawn, size), 0.35 / (1 + turn / 3), "wide grind")


def _single_uses(view: View, premises: list[Premise]) -> Iterator[Move]:
    for rank, premise in enumerate(premises):
        name, fit = premise.spelling, premise.fit
        promise = min(3.0, (premise.chance / TYPICAL_CHANCE) ** 0.75)
        is_new_to_simp = "s" not in fit
        if "a" in fit:
            yield Move("apply", f"apply {name}", promise * 1.5)
            if view.facts:
                yield Move("citation", f"apply {name} <;> assumption", 3 * promise**0.5)
        if "r" in fit:
            yield Move("rewrite", f"rw [{name}]", promise)
            if is_new_to_simp:
                yield Move("simp premise", f"simp [{name}]", promise)
        if "l" in fit:
            yield Move("rewrite", f"rw [← {name}]", promise * (0.3 if "r" in fit else 0.8))
            yield Move("simp premise", f"simp [← {name}]", promise * 0.2)
        if view.facts and is_new_to_simp and ("h" in fit or "r" in fit):
            yield Move("simp premise", f"simp_all [{name}]", promise * 0.5)
        if "h" in fit:
            yield Move("rewrite", f"simp only [{name}] at *", promise * 0.6)
        if "f" in fit and rank < 24:
            yield from _forward(view, name, promise)
        if rank < 8:
            yield from _loose_uses(view, premise, promise)


def _forward(view: View, name: str, promise: float) -> Iterator[Move]:
    fresh = view.namer().fresh("", is_proof=True)
    for fact in view.facts[-5:]:
        applied = f"{name} {fact.name}"
        yield Move("forward", view.exposing(f"have {fresh} := {applied}"), promise)
        yield Move("citation", view.exposing(f"simpa using {applied}"), promise * 0.5)


def _loose_uses(view: View, premise: Premise, promise: float) -> Iterator[Move]:
    """For a likely premise that fits only after unfolding or simplifying."""
    name = premise.spelling
    if "a" not in premise.fit:
        yield Move("apply", f"apply {name}", promise * 0.5)
        yield Move("apply", f"apply {name}.mp", promise * 0.15)
        yield Move("citation", f"simpa using {name}", promise * 0.5)
        yield Move("citation", f"exact ({name} ..).symm", promise * 0.3)
    if not set("srh") & set(premise.fit):
        yield Move(
            "simp premise", f"{'simp_all' if view.facts else 'simp'} [{name}]", promise * 0.5
        )
    for fact in view.facts[-3:] if "f" not in premise.fit else []:
        yield Move("citation", view.exposing(f"simpa using {name} {fact.name}"), promise * 0.3)


def _bundles(view: View, premises: list[Premise]) -> Iterator[Move]:
    """Lists far longer than a proof needs. Polishing cuts them down to what it used."""
    definitions, rules = _definitions(view), [predicate.spelling for predicate in view.predicates]
    new_to_simp = [p for p in premises if "s" not in p.fit and not p.name.endswith("comm")]
    fitting = _spellings([p for p in new_to_simp if set("rha") & set(p.fit)], 3)
    simp = "simp_all" if view.facts else "simp"
    for lemmas, promise in (
        (fitting, 0.7),
        (_spellings(new_to_simp, 4), 0.8),
        (definitions + _spellings(new_to_simp, 6), 0.5),
        (_spellings(new_to_simp, 12), 0.2),
    ):
        if lemmas:
            yield Move("simp premises", f"{simp} [{', '.join(lemmas)}]", promise)
    yield _grind(rules + _spellings(premises, 4), 1.0)
    yield _grind(rules + definitions + _spellings(premises, 10), 0.9)
    yield _grind(_spellings(premises, 24), 0.4)
    if fitting:
        yield Move("aesop", f"aesop (add simp [{', '.join((definitions + fitting)[:4])}])", 0.7)


def _definitions(view: View) -> list[str]:
    return [definition.spelling for definition, promise in view.definitions[:4] if promise > 0.45]


def _spellings(premises: list[Premise], count: int) -> list[str]:
    return [premise.spelling for premise in premises[:count]]


def _every_way(premises: list[Premise], count: int) -> list[str]:
    """With patterns from both sides, from the hypotheses and from the conclusion."""
    return [way + name for way in ("", "_=_ ", "→ ", "← ") for name in _spellings(premises, count)]


def _grind(
    lemmas: list[str], promise: float, kind: str = "grind premises", limits: str = ""
) -> Move:
    return Move(kind, f"grind +lax {limits}[{', '.join(dict.fromkeys(lemmas))}]", promise)
