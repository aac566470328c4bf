"""Finds the arguments that one theorem of the library already makes."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from leanwright.golf.items import Argument, Item, Plan
from leanwright.golf.style import in_place_of, rejection
from leanwright.golf.tails import Tail
from leanwright.golf.theorem import revised
from leanwright.lean.driver_process import RequestFailed, Stopped
from leanwright.search.relevance import fitted, ranked_theorems
from leanwright.search.site import Site
from leanwright.search.view import View
from leanwright.search.words import IDENTIFIER

PREMISES = 48
TRIES = 12
"""Of the likeliest theorems, in each search."""
LOOKUP_SECONDS, TRY_SECONDS = 10.0, 0.5


def plan_citations(plan: Plan, searches: int) -> None:
    for argument in plan.arguments:
        is_free = plan.is_free(argument.start, argument.stop) and not rejection(argument.text, "")
        if not (argument.is_block and is_free):
            continue
        if tail := plan.tails(argument.theorem).at(argument.steps[0]):
            with suppress(Stopped, RequestFailed):
                plan.items += islice(_citations(argument, tail, searches), 1)


def _citations(argument: Argument, tail: Tail, searches: int) -> Iterator[Item]:
    theorem, state = argument.theorem, tail.hole.states[0]
    site = Site(theorem.document, tail.hole, state, allow_native=False)
    for search in islice(_searches(site), searches):
        for tactic in search:
            attempt = theorem.document.attempt(state, tactic, TRY_SECONDS)
            if attempt.status != "closed" or attempt.recursive or "\n" in tactic:
                continue
            names = [name for name in IDENTIFIER.findall(tactic)[1:] if name not in site.locals]
            cited = [c.spelling for c in site.scope.resolve(names) if c and c.kind == "theorem"]
            edit = in_place_of(argument.steps[0], argument.stop, tactic)
            if not cited or len(tactic) >= len(argument.text) or rejection(argument.text, tactic):
                continue
            if not theorem.judge(revised(theorem.draft, [edit]), may_cite_twin=True).objection:
                yield Item("library", (theorem,), f"cite `{cited[0]}`", (edit,))


def _searches(site: Site) -> Iterator[list[str]]:
    """The tactics that each search tries, the most direct search first."""
    document, state = site.document, site.state
    yield list(document.attempt(state, "exact?", LOOKUP_SECONDS, suggest=True).suggestions[:1])
    view = View(site, state, site.goal)
    premises = fitted(view, ranked_theorems(view, PREMISES))
    ways = (("r", ""), ("l", "← "))
    yield [f"rw [{way}{p.spelling}]" for p in premises for fit, way in ways if fit in p.fit][:TRIES]
    for alone, citing in (
        ("simp", "simpa using {}"),
        ("simp", "simp [{}]"),
        ("grind", "grind [{}]"),
    ):
        # Where the tactic needs no theorem, citing one would mislead.
        is_needed = document.attempt(state, alone, TRY_SECONDS).status != "closed"
        yield [citing.format(premise.spelling) for premise in premises[: TRIES * is_needed]]
