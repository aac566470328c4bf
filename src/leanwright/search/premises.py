"""Chooses the theorems that may help with a goal, and the moves that use them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from leanwright.search import index_store as store
from leanwright.search.library import Ids, Scores, best
from leanwright.search.moves import Move, Supply
from leanwright.search.view import View

FIRST_BATCH, SECOND_BATCH = 60, 400


@dataclass(frozen=True)
class Premise:
    name: str
    spelling: str
    relevance: float
    fit: str
    """The letters of `fitOf` in `driver/Driver/Library.lean`."""


def ranked_theorems(view: View, count: int) -> list[tuple[str, float]]:
    site, library = view.site, view.site.library
    symbols = [*view.symbols, "Eq", "Not"]
    left, right = (library.made_of(symbols, side) for side in (store.LEFT, store.RIGHT))
    cited = {id: w for name, w in site.cited.items() if (id := library.id_of(name)) is not None}
    alike = best(site.likeness + site.name_likeness, 60)
    nearby = best(site.cited_nearby, 60)
    ids = np.unique(np.concatenate([left, right, alike, nearby, np.fromiter(cited, np.intp)]))
    later = (ids >= library.first_own) & (
        library.rows[ids, store.LAST_LINE] >= site.hole.start.line
    )
    ids = ids[~later]
    scores = (
        0.8 * library.likeness(view.symbols, ids)
        + 0.4 * library.coverage(view.symbols, ids)
        + 0.5 * site.name_likeness[ids]
        + np.maximum(
            _specificity(view, ids, left, store.LEFT),
            0.6 * _specificity(view, ids, right, store.RIGHT),
        )
        + 0.2 * (ids >= library.first_own)
        + 0.45 * site.cited_nearby[ids]
    ).astype(np.float32)
    for id, weight in cited.items():
        scores[ids == id] += 0.25 + 0.5 * min(weight, 1)
    return [(library.names[ids[at]], float(scores[at])) for at in best(scores, count)]


def _specificity(view: View, ids: Ids, matching: Ids, side: slice) -> Scores:
    """A side that the goal could contain counts for more the rarer its symbols are."""
    mass = view.site.library.side_mass(ids, side)
    return (np.isin(ids, matching) * 0.7 * mass / (mass + 10)).astype(np.float32)


def fitted(view: View, ranked: list[tuple[str, float]]) -> list[Premise]:
    fits = view.site.document.request("fit", view.state, names=[name for name, _ in ranked])["fits"]
    return [
        Premise(name, fit[0], score, fit[1])
        for (name, score), fit in zip(ranked, fits, strict=True)
        if fit
    ]


def premise_moves(view: View) -> Iterator[Move | Supply]:
    ranked = ranked_theorems(view, SECOND_BATCH)
    premises = fitted(view, ranked[:FIRST_BATCH])
    yield from _single_uses(view, premises, 1.0)
    yield from _bundles(view, premises)
    yield Supply(
        "more premises", lambda: _single_uses(view, fitted(view, ranked[FIRST_BATCH:]), 0.4)
    )


def _single_uses(view: View, premises: list[Premise], scale: float) -> Iterator[Move]:
    def ranks(letters: str, simp_known: bool = True) -> Iterator[tuple[str, float]]:
        chosen = [
            p for p in premises if set(letters) & set(p.fit) and (simp_known or "s" not in p.fit)
        ]
        for rank, premise in enumerate(chosen[:16]):
            yield premise.spelling, scale * min(1.3, premise.relevance / 1.2) ** 2 / (1 + rank / 3)

    for name, promise in ranks("a"):
        yield Move("apply", f"apply {name}", promise)
        if view.facts:
            yield Move("trivial", f"apply {name} <;> assumption", 2 * promise**0.5)
    for name, promise in ranks("r"):
        yield Move("rewrite", f"rw [{name}]", promise)
    for name, promise in ranks("l"):
        yield Move("rewrite", f"rw [← {name}]", promise * 0.4)
        yield Move("simp premise", f"simp [← {name}]", promise * 0.25)
    for name, promise in ranks("r", simp_known=False):
        yield Move("simp premise", f"simp [{name}]", promise)
        if view.facts:
            yield Move("simp premise", f"simp_all [{name}]", promise * 0.4)
    for name, promise in ranks("h", simp_known=False):
        yield Move("simp premise", f"simp_all [{name}]", promise * 0.6)
    for rank, premise in enumerate(premises[:6] if scale == 1 else []):
        promise = min(1.3, premise.relevance / 1.2) ** 2 / (1 + rank)
        yield Move("apply", f"apply {premise.spelling}", promise * 0.4)
        yield Move("simp premise", f"simpa using {premise.spelling}", promise * 0.3)
        if "s" not in premise.fit:
            yield Move("simp premise", f"simp [{premise.spelling}]", promise * 0.4)
        for fact in view.facts[-3:]:
            applied = f"{premise.spelling} {fact.name}"
            yield Move("forward", view.exposing(f"have := {applied}"), promise * 2)
            yield Move("trivial", view.exposing(f"simpa using {applied}"), promise * 0.7)


def _bundles(view: View, premises: list[Premise]) -> Iterator[Move]:
    """Lists far longer than a proof needs. Polishing cuts them down to what it used."""
    definitions = [d.spelling for d, promise in view.definitions[:4] if promise > 0.6]
    new_to_simp = [p for p in premises if "s" not in p.fit and not p.name.endswith("comm")]
    fitting = [p.spelling for p in new_to_simp if set("rha") & set(p.fit)]
    cited = [p.spelling for p in new_to_simp if p.name in view.site.cited]
    everything = [p.spelling for p in premises]
    rules = [c.spelling for c in view.predicates]
    simp = "simp_all" if view.facts else "simp"
    for kind, tactic, lemmas, promise in (
        ("simp premises", simp, fitting[:3], 0.8),
        ("simp premises", simp, cited[:8], 0.7),
        ("simp premises", simp, definitions + fitting[:3] + cited[:5], 0.6),
        ("simp premises", simp, [p.spelling for p in new_to_simp[:10]], 0.4),
        ("grind premises", "grind +lax", rules + definitions + everything[:6], 1.0),
        (
            "grind premises",
            "grind +lax",
            rules + [p.spelling for p in premises if p.fit.strip("s")][:12],
            0.7,
        ),
        ("grind premises", "grind +lax", everything[:24], 0.5),
    ):
        if lemmas:
            yield Move(kind, f"{tactic} [{', '.join(dict.fromkeys(lemmas))}]", promise)
    if fitting:
        yield Move("aesop", f"aesop (add simp [{', '.join((definitions + fitting)[:4])}])", 0.7)
