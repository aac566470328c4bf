"""What might be missing from a tactic's list: definitions, hypotheses and lemmas."""

import numpy as np

from leanwright.repair.site import Site
from leanwright.search import index_store as store
from leanwright.search.library import Library, best

PLUMBING = frozenset(
    {"OfNat.ofNat", "Not", "Ne", "ite", "dite", "Decidable.decide", "GetElem.getElem", "Neg.neg"}
    | {"LE.le", "LT.lt", "GE.ge", "GT.gt", "HAdd.hAdd", "HSub.hSub", "HMul.hMul", "HDiv.hDiv"}
    | {"HMod.hMod", "HPow.hPow", "List.length", "Array.size", "Prod.fst", "Prod.snd", "Fin.val"}
)
"""Unfolding these never helps."""


def symbols(site: Site) -> list[str]:
    """Those of the target first."""
    formulas = [goal.target for goal in site.goals]
    facts = [h for goal in site.goals[:1] for h in reversed(goal.hypotheses) if h.is_proof]
    return list(dict.fromkeys(s for formula in (*formulas, *facts) for s in formula.symbols))


def definitions(site: Site, shipped: int = 12) -> list[str]:
    """That the goal or the step mentions. The project's come before the toolchain's."""
    if site.scope is None:
        return []
    written = site.tree.find("ident", within=site.step) if site.step else []
    cited = [c for c in site.scope.resolve([node.text for node in written]) if c]
    names = [*symbols(site), *(symbol for constant in cited for symbol in constant.body[:6])]
    ships = site.document.project.toolchain.ships
    found = [
        constant
        for constant in site.scope.constants(dict.fromkeys(names))
        if constant.kind in ("definition", "projection") and constant.name not in PLUMBING
    ]
    own = [constant for constant in found if not ships(constant.module)]
    return [c.spelling for c in own + [c for c in found if c not in own][:shipped]]


def facts(site: Site) -> list[str]:
    hypotheses = site.goals[-1].hypotheses if site.goals else ()
    return [h.name for h in reversed(hypotheses) if h.is_proof and not h.hidden]


def lemmas(site: Site, count: int) -> list[tuple[str, str]]:
    """Theorems like the goal, each with the letters that say how it fits."""
    if not site.states:
        return []
    library, known = Library.of(site.document), [*symbols(site), "Eq", "Not", "Iff"]
    scores = library.likeness(known)
    for side, weight in ((store.LEFT, 0.8), (store.RIGHT, 0.3)):
        ids = library.made_of(known, side)
        mass = library.side_mass(ids, side)
        scores[ids] += weight * mass / (mass + 10)
    scores[library.first_own :] *= np.float32(1.5)
    names = [library.names[id] for id in best(scores, count)]
    return fitting(site, names)


def fitting(site: Site, names: list[str]) -> list[tuple[str, str]]:
    """Those in scope, as they are written here."""
    fits = site.document.request("fit", site.states[0], names=names)["fits"]
    return [(fit[0], fit[1]) for fit in fits if fit]
