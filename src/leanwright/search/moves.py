"""A move is a tactic worth trying on a goal. Its kind says how much."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from leanwright.search.script import Script


@dataclass(frozen=True, slots=True)
class Guide:
    """The rest of a like proof, to be tried from some goal on."""

    script: Script
    trust: float


@dataclass(frozen=True, slots=True)
class Move:
    kind: str
    tactic: str
    promise: float = 1.0
    """Relative to other moves of its kind."""
    guides: Callable[[int, int], Iterable[Guide]] | None = None
    """For the subgoal at a position, out of so many."""
    fallback: Callable[[], Iterable["Move"]] | None = None
    """What to try if it fails."""


@dataclass(frozen=True, slots=True)
class Supply:
    """More moves, which cost something to think of."""

    kind: str
    moves: Callable[[], Iterable["Move | Supply"]]
    promise: float = 1.0
