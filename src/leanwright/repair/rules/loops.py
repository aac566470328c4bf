"""Rules for loop invariants. A `do` loop's state was once in alphabetical order, in `MProd`s;
it is now in the order of declaration, in `Prod`s."""

import re
from collections.abc import Iterator
from itertools import combinations, permutations

from leanwright.editing.tree import kind_of
from leanwright.lean.syntax import Syntax
from leanwright.repair.rules.rule import Proposals
from leanwright.repair.site import Site
from leanwright.source.text import Edit

HALVES = {"fst": "snd", "snd": "fst", "1": "2", "2": "1"}
MAX_GUESSED = 3
"""Up to this many variables, every order is tried."""


def _new_names(site: Site) -> tuple[Edit, ...]:
    edits = []
    for node in site.within_proof("ident"):
        if node.text.endswith("withEarlyReturn"):
            edits.append(Edit(node.stop, node.stop, "NewDo"))
        elif node.text.partition(".")[0] == "MProd":
            edits.append(Edit(node.start, node.start + 1, ""))
    return tuple(edits)


def new_loop_state(site: Site) -> Proposals:
    if renames := _new_names(site):
        states = [variables for variables in _states(site) if len(variables) > 1]
        orders = [(state, next(_declared_orders(site, len(state)), None)) for state in states]
        yield (*renames, *(e for state, order in orders if order for e in _reordered(state, order)))
        yield renames


def _parts(pattern: Syntax) -> list[Syntax]:
    """`⟨a, ⟨b, c⟩⟩` has three."""
    if kind_of(pattern) not in ("anonymousCtor", "tuple"):
        return [pattern]
    parts = []
    pending = list(pattern.children)
    while pending:
        node = pending.pop(0)
        if node.kind == "null":
            pending[:0] = node.children
        elif node.kind != "atom" and "hygiene" not in node.kind:
            parts.append(node)
    return [*parts[:-1], *_parts(parts[-1])] if parts else []


def _states(site: Site) -> Iterator[list[Syntax]]:
    """The variables that each invariant binds for the state."""
    for pattern in site.within_proof("anonymousCtor", "tuple"):
        lead = site.text[site.proof.start : pattern.start]
        if re.search(r"⇓\??\s*$", lead):
            yield _parts(pattern)[1:]
        elif "withEarlyReturn" in lead and re.search(r"(fun|λ) (\S+|\([^()]*\)) $", lead):
            yield _parts(pattern)


def _declared_orders(site: Site, size: int) -> Iterator[tuple[int, ...]]:
    """What each definition above, nearest first, would do to a state of this size."""
    above = site.text[: site.draft.start]
    blocks = [block for block in re.split(r"\n(?=\S)", above) if "let mut" in block][::-1]
    blocks.sort(key=lambda b: not set(re.findall(r"def (\S+)", b)) & set(site.draft.header.split()))
    for block in blocks[:2]:
        declared = list(dict.fromkeys(re.findall(r"let mut ([^\s:(⟨]+)", block)))
        for chosen in combinations(declared[:7], size):
            yield tuple(sorted(chosen).index(name) for name in chosen)


def _reordered(variables: list[Syntax], order: tuple[int, ...]) -> tuple[Edit, ...]:
    return tuple(
        Edit(old.start, old.stop, variables[new].text)
        for old, new in zip(variables, order, strict=True)
        if old.text != variables[new].text
    )


def _swapped_projections(site: Site) -> tuple[Edit, ...]:
    """For a state of two variables that is bound whole."""
    edits = []
    for [state] in (variables for variables in _states(site) if len(variables) == 1):
        owner = next((n for n in site.tree.ancestors(state) if "=>" in n.text), state)
        field = re.compile(rf"(?<![\w.]){re.escape(state.text)}\.({'|'.join(HALVES)})\b")
        uses = field.finditer(site.text, state.stop, owner.stop)
        edits += [Edit(*use.span(1), HALVES[use[1]]) for use in uses]
    return tuple(edits)


def loop_state_order(site: Site) -> Proposals:
    if _new_names(site):
        return
    yield _swapped_projections(site) or None
    states = [variables for variables in _states(site) if len(variables) > 1]
    for size in dict.fromkeys(map(len, states)):
        alike = [variables for variables in states if len(variables) == size]
        guesses = permutations(range(size)) if size <= MAX_GUESSED else ()
        for order in dict.fromkeys([*_declared_orders(site, size), *guesses]):
            yield tuple(edit for state in alike for edit in _reordered(state, order)) or None
            if len(alike) > 1:
                yield from (_reordered(state, order) or None for state in alike)
