"""A rule proposes edits for the error at a site. Only Lean says whether one works."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from leanwright.repair.site import Site
from leanwright.source.text import Edit

Proposal = Edit | tuple[Edit, ...] | None
Proposals = Iterable[Proposal]


@dataclass(frozen=True)
class Rule:
    propose: Callable[[Site], Proposals]
    cost: float
    """Cheaper rules go first."""
    doubt: float = 2
    """What it costs to build on an edit that moves the error on and does not end it. With none,
    the message leaves little doubt, and the edit is elaborated without a screening."""

    @property
    def name(self) -> str:
        return self.propose.__name__.replace("_", " ")
