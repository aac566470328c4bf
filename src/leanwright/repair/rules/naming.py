"""Rules for `next a b c =>` and the like, which name hypotheses by position. When a tactic makes
more of them, or in another order, the names land on the wrong ones."""

import re
from collections.abc import Iterator, Sequence

from leanwright.editing.tree import kind_of
from leanwright.lean.driver_process import Stopped
from leanwright.lean.goal import describe
from leanwright.lean.syntax import TACTIC_SEQUENCE, Syntax
from leanwright.repair.rules.rule import Proposals
from leanwright.repair.site import Site
from leanwright.source.text import Edit

NAMING = ("case", "tacticNext_=>_", "renameI")


def _namings(site: Site) -> Iterator[tuple[Syntax, list[Syntax]]]:
    """The nearest steps that name by position, each with its names."""
    for step in [s for s in (*site.steps, *site.earlier) if kind_of(s) in NAMING][:3]:
        body = next(step.outermost(TACTIC_SEQUENCE), None)
        if body and body.stop < site.problem.start:
            continue
        stop = body.start if body else step.stop
        names = [n for n in site.tree.find("binderIdent", within=step) if n.start < stop]
        if names := names[kind_of(step) == "case" :]:
            yield step, names


def _hidden_names(site: Site, step: Syntax, names: list[Syntax]) -> list[str]:
    """What Lean itself calls the hypotheses that the step can name."""
    body = next(step.outermost(TACTIC_SEQUENCE), None)
    if body is None:
        hole = site.hole_at(step)
    else:
        hole = site.hole_at(body, [Edit(names[0].start, names[-1].stop, "")])
    try:
        goal = describe(site.document, hole.states[0]) if hole else None
    except Stopped:
        return []
    return [h.name for h in goal.hypotheses if h.hidden] if goal else []


def _stem(name: str) -> str:
    return re.sub(r"['₀-₉0-9]+$", "", name)


def aligned(written: Sequence[str], hidden: Sequence[str]) -> list[str]:
    """Each name goes to the hypothesis that Lean calls the same. The others keep their distance
    from the first such name, or else from the end."""
    places: dict[int, int] = {}
    for at in reversed(range(len(written))):
        free = [n for n, name in enumerate(hidden) if n not in places.values()]
        same = [n for n in free if _stem(hidden[n]) == _stem(written[at]) != "h"]
        if same:
            places[at] = same[-1]
    if not places:
        return list(written)
    first, last, lowest = min(places), max(places), min(places.values())
    result = ["_"] * len(hidden)
    for at, place in places.items():
        result[place] = written[at]
    for at, name in enumerate(written):
        place = lowest - (first - at) if at < first else len(hidden) - (len(written) - at)
        if not first <= at <= last and place >= 0 and result[place] == "_":
            result[place] = name
    return result[next(at for at, name in enumerate(result) if name != "_") :]


def realign_names(site: Site) -> Proposals:
    for step, names in _namings(site):
        written = [name.text for name in names]
        options = [aligned(written, _hidden_names(site, step, names))]
        gaps = range(len(written), 0, -1)
        options += [[*written[:at], "_", *written[at:]] for at in gaps][:4]
        options += [written[: at - 1] + written[at:] for at in gaps if written[at - 1] == "_"][:4]
        for option in options:
            yield Edit(names[0].start, names[-1].stop, " ".join(option))
