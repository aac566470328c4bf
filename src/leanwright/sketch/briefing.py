"""What a model is told about the holes that it is to fill."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain

from leanwright.lean.document import QUERY_SECONDS, Document
from leanwright.lean.driver_process import NeedsDriver, RequestFailed, Stopped
from leanwright.lean.goal import Constant
from leanwright.lean.holes import Hole
from leanwright.models import prompt
from leanwright.refute.refuter import LIBRARIES
from leanwright.search.examples import like_theorems
from leanwright.search.lookup import statements_for
from leanwright.search.site import Site
from leanwright.sketch.outline import Sketch
from leanwright.sketch.setback import shortened
from leanwright.sketch.steps import goal_text
from leanwright.source.text import Edit

DEFINITIONS, PREMISES, EXAMPLES, NOTES = 12, 16, 3, 4
LONGEST_ITEM, LONGEST_GOAL = 1500, 6000
NOTHING = "(none)"


def briefing(
    document: Document, sketch: Sketch, holes: Sequence[Hole], notes: Sequence[str]
) -> str:
    """The same for the same file and notes, so that a resumed run finds its replies."""
    sites = [Site(document, hole, hole.states[0], allow_native=False) for hole in holes]
    context = dict.fromkeys(("definitions", "premises", "examples"), NOTHING)
    with suppress(NeedsDriver, RequestFailed, Stopped):
        context["definitions"] = _listed(_definitions(document, sites))
        premises = (statements_for(document, hole, PREMISES // len(holes)) for hole in holes)
        context["premises"] = _listed(chain.from_iterable(premises), "\n")
        context["examples"] = _listed(text for _, _, text in like_theorems(sites[0])[:EXAMPLES])
    goals = (
        f"Goal {number}:\n{shortened(goal_text(document, hole), LONGEST_GOAL)}"
        for number, hole in enumerate(holes, 1)
    )
    return prompt(
        "proving/briefing",
        version=document.project.toolchain.description,
        imports=", ".join(dict.fromkeys(document.header.imports)) or NOTHING,
        **context,
        declaration=_marked(sketch, holes),
        goals="\n\n".join(goals),
        notes="\n\n".join(notes[-NOTES:]) or "(nothing else)",
    ).rstrip()


def _listed(items: Iterable[str], gap: str = "\n\n") -> str:
    return gap.join(shortened(item, LONGEST_ITEM) for item in dict.fromkeys(items)) or NOTHING


def _marked(sketch: Sketch, holes: Sequence[Hole]) -> str:
    source = sketch.source
    ends = (source.offset(hole.stop) for hole in holes)
    marks = [Edit(end, end, f" /- goal {number} -/") for number, end in enumerate(ends, 1)]
    return source.edited(marks).text[sketch.lemmas.start :]


def _definitions(document: Document, sites: Sequence[Site]) -> list[str]:
    """The project's own that the goals reach, as Lean prints them, nearest last."""
    found: dict[str, Constant] = {}
    formulas = (f for site in sites for f in (site.goal.target, *site.goal.hypotheses))
    pending = [symbol for formula in formulas for symbol in formula.symbols]
    while pending and len(found) < DEFINITIONS:
        new = [c for c in sites[-1].scope.constants(pending) if c.name not in found and _is_own(c)]
        found |= {constant.name: constant for constant in new}
        pending = [name for constant in new for name in constant.body]
    questions = "".join(map(_question, reversed(list(found.values())[:DEFINITIONS])))
    command = document.commands[sites[-1].hole.command]
    answers = document.elaborate(command, questions, QUERY_SECONDS) if questions else []
    return [m.text for answer in answers for m in answer.messages if not m.is_error]


def _is_own(constant: Constant) -> bool:
    is_shown = constant.kind in ("definition", "inductive", "class", "opaque")
    return (
        is_shown
        and constant.module.partition(".")[0] not in LIBRARIES
        and not constant.is_generated
    )


def _question(constant: Constant) -> str:
    """The value of a recursive definition is unreadable, but its equations are not."""
    if constant.kind == "definition" and constant.recursive:
        return f"\n#check {constant.name}\n#print equations {constant.name}"
    return f"\n#print {constant.name}"
