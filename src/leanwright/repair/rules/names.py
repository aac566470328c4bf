"""Rules for a name that is misspelt, unqualified, renamed or gone."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz, process

from leanwright.editing.edits import before
from leanwright.repair import hints
from leanwright.repair.rules.rule import Proposals
from leanwright.repair.site import Site
from leanwright.search.library import Library, best
from leanwright.search.words import last_component
from leanwright.source.text import Edit

UNKNOWN = r"unknown (?:identifier|constant) [`']([^`\s]+?)[`'](?:\s|$)"
NO_FIELD = r"environment does not contain [`']([^`\s]+?)[`'][,\s]"
PROJECTIONS = ("mp", "mpr", "symm", "trans", "left", "right", "elim", "le", "ne")


@dataclass(frozen=True)
class Missing:
    name: str
    start: int
    stop: int
    is_field: bool
    """Only its last component is written, after a term."""


def without_projections(name: str) -> str:
    """Lean shows `foo.mp` whole when `foo` is what is missing. `Foo.symm` is a name of its own."""
    owner, _, last = name.rpartition(".")
    is_projection = last in PROJECTIONS and last_component(owner)[:1].islower()
    return without_projections(owner) if is_projection else name


def missing_name(site: Site) -> Missing | None:
    found = site.problem.says(UNKNOWN) or site.problem.says(NO_FIELD)
    if not found:
        return None
    name = without_projections(found[1].replace("✝", ""))
    last = last_component(name)
    start = site.text.rfind(last, site.problem.start, max(site.problem.stop, site.node.stop))
    if start < 0:
        return None
    token = site.tree.covering(start, start + len(last))
    written = site.text[token.start : start + len(last)]
    is_field = not name.endswith(written) or site.text[token.start - 1] == "."
    return Missing(name, start if is_field else token.start, start + len(last), is_field)


def _renames(site: Site, missing: Missing, names: list[str]) -> Iterator[Edit]:
    namespace = missing.name.rpartition(".")[0]
    spelt = {c.name: c for c in site.scope.constants(names)} if site.scope else {}
    for name in dict.fromkeys(names):
        if site.scope and (name not in spelt or spelt[name].deprecated):
            continue
        if not missing.is_field:
            is_qualified = "." in site.text[missing.start : missing.stop]
            text = name if is_qualified or not site.scope else spelt[name].spelling
            yield Edit(missing.start, missing.stop, text)
        elif name.rpartition(".")[0] == namespace:
            yield Edit(missing.start, missing.stop, last_component(name))


def _by_goal(site: Site, missing: Missing, names: list[str]) -> list[str]:
    """The nearest in spelling first, and those in the namespace of a type that the goal has."""
    types = set(hints.symbols(site))
    return sorted(
        names,
        key=lambda name: (
            -fuzz.ratio(name.lower(), missing.name.lower())
            - 25 * (name.rpartition(".")[0] in types)
        ),
    )


def nearest_name(site: Site) -> Proposals:
    missing = missing_name(site)
    if missing is None:
        return
    last = last_component(missing.name).lower()
    endings = [last, f"{last}_iff", f"{last}'", last.removesuffix("_iff"), last.rstrip("'")]
    namesakes = site.document.request("ending_in", endings=endings)["names"]
    names = Library.of(site.document).names
    near = process.extract(missing.name, names, scorer=fuzz.ratio, limit=6, score_cutoff=85)
    ranked = _by_goal(site, missing, [*namesakes, *(name for name, _, _ in near)])
    yield from list(_renames(site, missing, ranked[:40]))[:10]
    if "." not in missing.name and site.goals:
        local = [h.name for h in site.goals[-1].hypotheses if not h.hidden]
        for name, _, _ in process.extract(missing.name, local[::-1], scorer=fuzz.ratio, limit=4):
            yield Edit(missing.start, missing.stop, name)
        if any(h.hidden and h.is_proof for h in site.goals[-1].hypotheses):
            yield Edit(missing.start, missing.stop, "‹_›")


def primed_name(site: Site) -> Proposals:
    """Where a name now means the library's lemma, the project's own has been given a prime."""
    written = site.tree.find("ident", within=site.step or site.tree.parent(site.node))
    endings = [f"{last_component(node.text).lower()}'" for node in written]
    names = site.document.request("ending_in", endings=endings)["names"]
    ships = site.document.project.toolchain.ships
    for constant in site.scope.constants(names) if names and site.scope else ():
        for node in written if constant.kind == "theorem" and not ships(constant.module) else ():
            if last_component(constant.name) == last_component(node.text) + "'":
                yield Edit(node.stop, node.stop, "'")


def unnamed_hypothesis(site: Site) -> Proposals:
    """It was never introduced, or was introduced with no name."""
    missing = missing_name(site)
    if not (missing and site.step and site.goals) or "." in missing.name:
        return
    goal = site.goals[-1]
    hidden = sum(hypothesis.hidden for hypothesis in goal.hypotheses)
    for skipped in range(min(len(goal.binders), 4)):
        yield before(site.tree, site.step, f"intro {'_ ' * skipped}{missing.name}")
    for later in range(min(hidden, 4)):
        yield before(site.tree, site.step, f"rename_i {missing.name}{' _' * later}")


def name_by_type(site: Site) -> Proposals:
    """Theorems that share the old name's words and the goal's symbols."""
    missing = missing_name(site)
    if missing is None:
        return
    library = Library.of(site.document)
    scores = library.name_likeness(missing.name)
    spelling = process.cdist([missing.name], library.names, scorer=fuzz.ratio)[0] / 100
    known = dict.fromkeys([*hints.symbols(site), "Eq", "Iff"], 1.0)
    ids = best((scores + spelling).astype(np.float32), 600)
    weight = scores[ids] + spelling[ids] + 0.6 * library.coverage(known, ids)
    names = [library.names[ids[at]] for at in best(weight.astype(np.float32), 120)]
    yield from _renames(site, missing, names)
    if not missing.is_field:
        fits = [name for name, fit in hints.lemmas(site, 200) if set(fit) & set("arlh")]
        yield from (Edit(missing.start, missing.stop, name) for name in fits[:30])


def ambiguous_name(site: Site) -> Proposals:
    if site.problem.says("^ambiguous") and site.node.kind == "ident":
        ending = last_component(site.node.text).lower()
        for name in site.document.request("ending_in", endings=[ending])["names"]:
            if name in site.problem.text and name.endswith(site.node.text):
                spelling = name if name != site.node.text else f"_root_.{name}"
                yield Edit(site.node.start, site.node.stop, spelling)
