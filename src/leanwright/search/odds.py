"""How often each kind of move pays, and what it costs."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple


class Odds(NamedTuple):
    pays: float
    """The chance that a move of full promise is a step of a proof."""
    carries: float
    """The share of a goal's weight that its subgoals get. 0: it must close the goal."""
    milliseconds: float


SUPPLIES = {
    "look": Odds(0.15, 0, 3),
    "premises": Odds(0.3, 0, 16),
    "more premises": Odds(0.15, 0, 60),
    "examples": Odds(0.8, 0, 20),
}
ODDS = SUPPLIES | {
    # Closers
    "trivial": Odds(0.015, 0, 1),
    "omega": Odds(0.04, 0, 3),
    "decide": Odds(0.01, 0, 4),
    "grind": Odds(0.2, 0, 12),
    "arithmetic": Odds(0.1, 0, 20),
    "nonlinear": Odds(0.7, 0, 120),
    "clear denominators": Odds(0.2, 0.5, 20),
    "aesop": Odds(0.04, 0, 50),
    "slow closer": Odds(0.03, 0, 100),
    "exact?": Odds(0.02, 0, 1500),
    "simp": Odds(0.1, 0.4, 4),
    "simp_all": Odds(0.12, 0.3, 6),
    "normalize": Odds(0.01, 0.08, 10),
    # From like proofs
    "replay": Odds(0.35, 0.85, 3),
    "mend": Odds(0.08, 0.5, 4),
    "borrow": Odds(0.05, 0.25, 3),
    # From the goal's shape
    "intro": Odds(0.6, 0.8, 1),
    "constructor": Odds(0.06, 0.3, 1),
    "side": Odds(0.08, 0.25, 1),
    "witness": Odds(0.04, 0.2, 2),
    "ext": Odds(0.03, 0.1, 2),
    "congr": Odds(0.02, 0.08, 5),
    "contra": Odds(0.005, 0.03, 1),
    "split": Odds(0.15, 0.35, 5),
    "destruct": Odds(0.1, 0.35, 2),
    "cases": Odds(0.04, 0.1, 3),
    "induction": Odds(0.06, 0.18, 3),
    "fun_induction": Odds(0.1, 0.3, 20),
    "hypothesis": Odds(0.04, 0.2, 2),
    "recursion": Odds(0.1, 0.3, 1),
    "unfold": Odds(0.04, 0.15, 4),
    "simp definitions": Odds(0.15, 0.3, 12),
    "grind definitions": Odds(0.15, 0, 20),
    # From premises
    "apply": Odds(0.03, 0.08, 1),
    "rewrite": Odds(0.035, 0.12, 2),
    "simp premise": Odds(0.035, 0.15, 10),
    "simp premises": Odds(0.08, 0.25, 25),
    "grind premises": Odds(0.3, 0, 45),
    "wide grind": Odds(0.3, 0, 160),
    "citation": Odds(0.006, 0, 4),
    "forward": Odds(0.01, 0.08, 2),
}
SIMPLIFYING = frozenset({"simp", "simp_all", "simp definitions", "simp premise", "simp premises"})
BRANCHING = frozenset({"induction", "fun_induction", "cases"})


def after(previous: str, kind: str) -> float:
    """How a move's chance depends on the kind of move that made its goal."""
    if previous in SIMPLIFYING and kind == "simp":
        return 0.1
    if previous in BRANCHING and kind in BRANCHING:
        return 0.6 if kind == "cases" else 0.15
    return 0.5 if previous == kind and kind in ("apply", "contra", "forward", "unfold") else 1.0


@dataclass
class Tally:
    tried: int = 0
    paid: int = 0
    seconds: float = 0.0


@dataclass
class Ledger:
    """What each kind has cost on one hole, which corrects the table as the search goes."""

    tallies: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))

    def tries(self) -> dict[str, int]:
        busiest = sorted(self.tallies.items(), key=lambda entry: -entry[1].tried)
        return {
            kind: tally.tried for kind, tally in busiest if tally.tried and kind not in SUPPLIES
        }

    def worth(self, kind: str) -> float:
        odds, tally = ODDS[kind], self.tallies[kind]
        milliseconds = (2 * odds.milliseconds + 1000 * tally.seconds) / (2 + tally.tried)
        return odds.pays / (milliseconds + 1)
