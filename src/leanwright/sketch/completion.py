"""Completes a caller's proof or sketch for one hole, in one pass."""

from collections.abc import Sequence
from dataclasses import dataclass

from leanwright.lean.holes import Hole
from leanwright.search.placement import ELABORATION_SECONDS
from leanwright.sketch.desk import Desk
from leanwright.sketch.outline import Sketch
from leanwright.sketch.placing import placed
from leanwright.sketch.reading import screened, tactics_of
from leanwright.sketch.setback import Unusable
from leanwright.sketch.steps import Step
from leanwright.source.text import Edit


@dataclass(frozen=True)
class Completed:
    edit: Edit
    steps: Sequence[Step] = ()
    """The sketch's own holes. `proof` is set on those that search closed."""
    said: Sequence[str] = ()
    """Lean's errors for the steps that became holes."""


def complete(desk: Desk, hole: Hole, proof: str, salvage: bool) -> Completed:
    """Raises `Unusable`."""
    document, native = desk.document, desk.allow_native
    if salvage:
        kept = desk.salvaged(hole, proof)
    else:
        tactics = tactics_of(screened(document, hole, proof, native))
        kept = placed(document, hole, tactics, native, ELABORATION_SECONDS)
        if kept.errors:
            raise Unusable("error", *kept.errors)
    if not kept.holes:
        return Completed(kept.edit)
    sketch, steps = desk.closed(Sketch.at(document, hole).edited([kept.edit]))
    return Completed(sketch.proof, steps, desk.said)
