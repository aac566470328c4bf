"""Fits the premise ranker's weights to what real proofs cite, and rewrites relevance_weights.py.

    lake env python benchmarks/fit_relevance.py    (in a built Mathlib)

The training modules appear in no suite that is reported on.
"""

import tempfile
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from cut import cut
from numpy.typing import NDArray

from leanwright.lean.document import Document
from leanwright.lean.holes import Hole
from leanwright.lean.workspace import Workspace
from leanwright.search import relevance_weights
from leanwright.search.examples import examples_for
from leanwright.search.relevance import candidates
from leanwright.search.site import Site
from leanwright.search.view import View
from leanwright.search.words import IDENTIFIER
from leanwright.source.text import Source

LETTERS = "arlhfs"
FITTED = 120
Array = NDArray[np.float64]


@dataclass
class Sample:
    names: list[str]
    features: Array
    cited: Array
    fits: dict[int, str]


def sample(document: Document, hole: Hole, proof: str) -> Sample:
    site = Site(document, hole, hole.states[0], allow_native=False)
    for example in islice(examples_for(site, site.goal), 3):
        site.learn_from(example.cited, example.weight)
    view = View(site, site.state, site.goal)
    ids, features = candidates(view)
    identifiers = IDENTIFIER.findall(proof)
    cited = {constant.name for constant in site.scope.resolve(identifiers) if constant}
    fields = {field for identifier in identifiers for field in identifier.split(".")[1:]}
    cited |= {f"{fact.head}.{field}" for fact in view.facts for field in fields}
    names = [site.library.names[id] for id in ids]
    table = np.column_stack(list(features.values())).astype(float)
    weights = np.array([relevance_weights.WEIGHTS.get(name, 1.0) for name in features])
    top = np.argsort(-table @ weights)[: 2 * FITTED]
    fits = document.request("fit", site.state, names=[names[at] for at in top])["fits"]
    found = {int(at): fit[1] for at, fit in zip(top, fits, strict=True) if fit}
    return Sample(list(features), table, np.array([name in cited for name in names], float), found)


def logistic(features: Array, labels: Array) -> Array:
    """Newton's method, with a little ridge."""
    weights, ridge = np.zeros(features.shape[1]), 0.3 * np.eye(features.shape[1])
    for _ in range(25):
        chances = 1 / (1 + np.exp(-features @ weights))
        curvature = (features.T * (chances * (1 - chances))) @ features + ridge
        weights += np.linalg.solve(curvature, features.T @ (labels - chances) - ridge @ weights)
    return weights


def main() -> None:
    samples = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "training")
        for path, proofs in cut("training", folder).items():
            with Workspace(folder) as workspace, workspace.open(Source.read(path)) as document:
                holes = [hole for hole in document.holes if hole.declaration in proofs]
                samples += [sample(document, hole, proofs[hole.declaration]) for hole in holes]
    first = logistic(
        np.vstack([s.features for s in samples]), np.hstack([s.cited for s in samples])
    )
    rows, labels, ranks = [], [], []
    for s in samples:
        scores = s.features @ first
        order = np.argsort(-scores)
        ranks += list(np.flatnonzero(s.cited[order]))
        for at in (at for at in order[:FITTED] if at in s.fits):
            rows.append([1, scores[at], *(letter in s.fits[at] for letter in LETTERS)])
            labels.append(s.cited[at])
    second = logistic(np.array(rows, float), np.array(labels))
    tables = {
        "WEIGHTS": zip(samples[0].names, first, strict=True),
        "FIT_WEIGHTS": zip(["bias", "score", *LETTERS], second, strict=True),
    }
    lines = ['"""Log-odds, written by `benchmarks/fit_relevance.py`."""', ""]
    for name, pairs in tables.items():
        lines += [f"{name} = {{", *(f'    "{key}": {value:.2f},' for key, value in pairs), "}"]
    Path(relevance_weights.__file__).write_text("\n".join(lines) + "\n")
    recall = {top: f"{np.mean(np.array(ranks) < top):.0%}" for top in (4, 16, 64, 256)}
    print(
        f"{len(samples)} proofs cite {len(ranks)} candidates; the share ranked in the top: {recall}"
    )


if __name__ == "__main__":
    main()
