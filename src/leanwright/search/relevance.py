"""The chance that a theorem is cited in the proof of a goal."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from leanwright.search import index_store as store
from leanwright.search.library import Ids, Library, Scores, best
from leanwright.search.relevance_weights import FIT_WEIGHTS, WEIGHTS
from leanwright.search.view import View

Features = dict[str, NDArray[np.generic]]
SHORTLIST = 1500
LEADERS = 6
# Lemmas that exist for a tactic to cite, and that no one would want to read in a proof.
TACTIC_INTERNALS = ("Lean.Grind.", "Lean.Omega.", "Int.Linear.", "Nat.Linear.", "Mathlib.")


@dataclass(frozen=True)
class Premise:
    name: str
    spelling: str
    chance: float
    fit: str
    """The letters of `fitOf` in `driver/Driver/Library.lean`."""


def candidates(view: View) -> tuple[Ids, Features]:
    """The theorems worth scoring, and what is known of each without asking Lean."""
    site, library = view.site, view.site.library
    symbols = [*view.symbols, "Eq", "Not"]
    left, right = (library.made_of(symbols, side) for side in (store.LEFT, store.RIGHT))
    matching = np.union1d(left, right)
    promising = library.coverage(view.symbols, matching) + 0.15 * library.popularity(matching)
    cited = {id: w for name, w in site.cited.items() if (id := library.id_of(name)) is not None}
    ids = np.union1d(matching[best(promising, SHORTLIST)], [*site.pool, *cited]).astype(np.intp)
    is_own = ids >= library.first_own
    ids = ids[~is_own | (library.rows[ids, store.LAST_LINE] < site.hole.start.line)]
    is_own = ids >= library.first_own
    coverage = library.coverage(view.symbols, ids)
    likeness = library.likeness(view.symbols, ids)
    nearby, by_like = np.log1p(2 * site.cited_nearby[ids]), np.log1p(8 * site.cited_by_like[ids])
    popularity = library.popularity(ids)
    by_examples = np.zeros(len(ids))
    for id, weight in cited.items():
        by_examples[ids == id] = weight
    left_mass, right_mass = (library.side_mass(ids, side) for side in (store.LEFT, store.RIGHT))
    on_left, on_right = np.isin(ids, left), np.isin(ids, right)
    return ids, {
        "bias": np.ones(len(ids)),
        "likeness": likeness,
        "likeness squared": likeness**2,
        "coverage": coverage,
        "coverage squared": coverage**2,
        "foreign symbols": np.log1p(library.size(ids) * (1 - coverage)),
        "name likeness": site.name_likeness[ids],
        "name coverage": library.name_coverage(site.hole.declaration, ids),
        "left matches": on_left,
        "left is specific": on_left * left_mass / (left_mass + 10),
        "right matches": on_right,
        "right is specific": on_right * right_mass / (right_mass + 10),
        "in this file": is_own,
        "just above": is_own / (1 + site.distance(ids) / 20),
        "popularity": popularity,
        "popularity where covered": popularity * coverage,
        "cited nearby": nearby,
        "cited nearby where covered": nearby * coverage,
        "cited by like theorems": by_like,
        "cited by like theorems where covered": by_like * coverage,
        "cited by an example": by_examples > 0,
        "weight of citing examples": np.sqrt(by_examples),
    }


def ranked_theorems(view: View, count: int) -> list[tuple[str, float]]:
    """Names with their log-odds, best first."""
    ids, features = candidates(view)
    scores = np.zeros(len(ids), np.float32)
    for name, values in features.items():
        scores += WEIGHTS[name] * values.astype(np.float32)
    library = view.site.library
    _lift_rare_symbols(scores, np.flatnonzero(features["left matches"]), ids, library)
    ranked = ((library.names[ids[at]], float(scores[at])) for at in best(scores, count))
    hidden = tuple(
        space for space in TACTIC_INTERNALS if not view.site.hole.declaration.startswith(space)
    )
    return [(name, score) for name, score in ranked if not name.startswith(hidden)]


def _lift_rare_symbols(scores: Scores, matching: Ids, ids: Ids, library: Library) -> None:
    """A proof must do something with the goal's rarest symbols, however little the lemmas about
    them are cited, so the best few for each join the leaders."""
    if len(scores) <= LEADERS:
        return
    level = np.sort(scores)[-LEADERS]
    anchors, rarities = library.rarest(ids[matching], store.LEFT)
    for anchor in list(dict.fromkeys(anchors[np.argsort(-rarities, kind="stable")]))[:2]:
        group = matching[anchors == anchor]
        top = group[best(scores[group], 4)]
        scores[top] = np.maximum(scores[top], level - 0.1 * np.arange(len(top)))


def fitted(view: View, ranked: list[tuple[str, float]]) -> list[Premise]:
    """Asks Lean how each theorem fits the goal, and ranks them again."""
    fits = view.site.document.request("fit", view.state, names=[name for name, _ in ranked])["fits"]
    premises = []
    for (name, score), found in zip(ranked, fits, strict=True):
        if found:
            spelling, fit = found
            odds = FIT_WEIGHTS["bias"] + FIT_WEIGHTS["score"] * score
            odds += sum(FIT_WEIGHTS[letter] for letter in fit)
            premises.append(Premise(name, spelling, float(1 / (1 + np.exp(-odds))), fit))
    return sorted(premises, key=lambda premise: -premise.chance)
