"""Rules that change the list of a `simp`, `rw` or `grind`."""

from collections.abc import Iterator
from itertools import combinations

from leanwright.editing.edits import replaced, without
from leanwright.editing.tree import kind_of
from leanwright.lean.syntax import Syntax
from leanwright.repair import hints
from leanwright.repair.rules.rule import Proposals
from leanwright.repair.site import Site
from leanwright.search.lemma_list import REWRITERS, SIMPLIFIERS, LemmaList
from leanwright.source.text import Edit

ITEMS = ("rwRule", "simpLemma", "simpErase", "simpStar", "grindParam")
GRIND_LIMITS = ("(splits := 40)", "(gen := 20)", "(ematch := 20)", "(instances := 5000)")


def items_of(site: Site, step: Syntax) -> list[Syntax]:
    if not LemmaList.leading(step.text):
        return []
    found = site.tree.find(*ITEMS, within=step)
    return [item for item in found if site.tree.steps_around(item)[0] is step]


def blamed_item(site: Site) -> Syntax | None:
    around = (site.node, *site.tree.ancestors(site.node))
    return next((node for node in around if kind_of(node) in ITEMS), None)


def dropped(site: Site, step: Syntax, *gone: Syntax) -> Edit:
    items = items_of(site, step)
    kept = [item for item in items if item not in gone]
    if not kept:
        opener = site.text.rindex("[", 0, items[0].start)
        return without(site.text, opener, site.text.index("]", items[-1].stop) + 1)
    gaps = {b: site.text[a.stop : b.start] for a, b in zip(items, items[1:], strict=False)}  # noqa: RUF007
    text = kept[0].text + "".join(gaps[item] + item.text for item in kept[1:])
    return Edit(items[0].start, items[-1].stop, text)


def added(site: Site, step: Syntax, lemma: str) -> Edit | None:
    found, items = LemmaList.leading(step.text), items_of(site, step)
    if found is None or lemma in found.lemmas:
        return None
    if items:
        return Edit(items[-1].stop, items[-1].stop, f", {lemma}")
    return Edit(step.start, step.stop, found.render([lemma]))


def _lists(site: Site, earlier: int = 0) -> Iterator[tuple[Syntax, LemmaList]]:
    steps = site.earlier[:earlier] if earlier else site.steps[:1]
    for step in steps:
        if found := LemmaList.leading(step.text):
            yield step, found


def other_direction(site: Site) -> Proposals:
    blamed = blamed_item(site)
    for step, found in _lists(site):
        if found.tactic in (*REWRITERS, *SIMPLIFIERS) and not site.problem.says("recursion"):
            for item in [blamed] if blamed else items_of(site, step):
                forward = item.text.removeprefix("←").removeprefix("<-").lstrip()
                yield Edit(
                    item.start, item.stop, forward if forward != item.text else f"← {forward}"
                )


def drop_blamed_lemma(site: Site) -> Proposals:
    if site.step and (item := blamed_item(site)) and item in items_of(site, site.step):
        yield dropped(site, site.step, item)


def drop_lemmas(site: Site) -> Proposals:
    for step, _ in _lists(site):
        items = items_of(site, step)[::-1]
        yield from (dropped(site, step, item) for item in items)
        if site.problem.says("recursion|timeout|loop"):
            yield from (dropped(site, step, *pair) for pair in combinations(items[:7], 2))


def add_definition(site: Site) -> Proposals:
    for step, found in _lists(site):
        # `grind` is slow to fail, and has rules of its own for what the toolchain defines.
        names = hints.definitions(site, shipped=2 if found.tactic == "grind" else 12)
        yield from (added(site, step, name) for name in names[:12])
        yield from (added(site, step, ", ".join(pair)) for pair in combinations(names[:4], 2))


def add_hypothesis(site: Site) -> Proposals:
    for step, found in _lists(site):
        if found.tactic in SIMPLIFIERS:
            yield from (added(site, step, name) for name in [*hints.facts(site)[:8], "*"])


def other_options(site: Site) -> Proposals:
    for step, found in _lists(site):
        rest = step.text.removeprefix(found.tactic)
        if "only" in found.options:
            yield Edit(step.start, step.stop, step.text.replace(" only", "", 1))
        if found.tactic == "dsimp":
            yield replaced(step, "simp" + rest)
        options = ("+arith", "+decide", "+instances", "+contextual", "+zetaDelta")
        for option in GRIND_LIMITS if found.tactic == "grind" else options:
            yield Edit(step.start, step.stop, f"{found.tactic} {option}{rest}")


def add_lemma(site: Site) -> Proposals:
    for step, found in _lists(site):
        ranked = hints.lemmas(site, 200)
        if found.tactic == "grind":
            chosen = [name for name, _ in ranked[:15]]
        else:
            knows_simp = "only" not in found.options and found.tactic in SIMPLIFIERS
            chosen = [
                name
                for name, fit in ranked
                if set(fit) & set("rah") and not (knows_simp and "s" in fit)
            ]
        yield from (added(site, step, name) for name in chosen[:30])


def earlier_list(site: Site) -> Proposals:
    """An earlier step may now do more, or less, than the failing one counts on."""
    for step, found in _lists(site, earlier=3):
        yield from (dropped(site, step, item) for item in items_of(site, step)[::-1])
        if found.tactic in SIMPLIFIERS:
            yield from (added(site, step, name) for name in hints.definitions(site)[:5])
            rest = step.text.removeprefix(found.tactic)
            yield Edit(step.start, step.stop, f"{found.tactic} +instances{rest}")
            if "only" in found.options:
                yield Edit(step.start, step.stop, step.text.replace(" only", "", 1))
