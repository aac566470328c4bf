"""How often each kind of move pays, and what it costs."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Odds(NamedTuple):
    pays: float
    """The chance that a move of full promise is a step of a proof."""
    carries: float
    """The share of a goal's weight that its subgoals get. 0: it must close the goal."""
    milliseconds: float


SUPPLIES = {
    "look": Odds(0.5, 0, 3),
    "premises": Odds(0.3, 0, 25),
    "more premises": Odds(0.05, 0, 60),
    "examples": Odds(0.6, 0, 20),
}
ODDS = SUPPLIES | {
    # Closers
    "trivial": Odds(0.05, 0, 1),
    "omega": Odds(0.04, 0, 3),
    "decide": Odds(0.01, 0, 4),
    "grind": Odds(0.2, 0, 60),
    "arithmetic": Odds(0.1, 0, 20),
    "slow closer": Odds(0.03, 0, 100),
    "exact?": Odds(0.03, 0, 1500),
    "simp": Odds(0.25, 0.55, 8),
    "simp_all": Odds(0.15, 0.4, 14),
    "normalize": Odds(0.02, 0.25, 12),
    # From like proofs
    "replay": Odds(0.6, 0.9, 5),
    "mend": Odds(0.15, 0.6, 8),
    "borrow": Odds(0.12, 0.4, 6),
    # From the goal's shape
    "intro": Odds(0.7, 0.9, 1),
    "constructor": Odds(0.3, 0.6, 1),
    "side": Odds(0.1, 0.3, 1),
    "witness": Odds(0.05, 0.25, 2),
    "ext": Odds(0.1, 0.35, 2),
    "congr": Odds(0.04, 0.25, 5),
    "contra": Odds(0.02, 0.15, 1),
    "split": Odds(0.25, 0.6, 5),
    "destruct": Odds(0.25, 0.7, 2),
    "cases": Odds(0.08, 0.3, 3),
    "induction": Odds(0.15, 0.45, 3),
    "fun_induction": Odds(0.15, 0.55, 20),
    "hypothesis": Odds(0.08, 0.4, 2),
    "recursion": Odds(0.2, 0.5, 1),
    "unfold": Odds(0.08, 0.4, 4),
    "simp definitions": Odds(0.15, 0.5, 12),
    "grind definitions": Odds(0.12, 0, 80),
    # From premises
    "apply": Odds(0.12, 0.35, 2),
    "rewrite": Odds(0.08, 0.3, 2),
    "simp premise": Odds(0.1, 0.35, 10),
    "simp premises": Odds(0.15, 0.4, 20),
    "grind premises": Odds(0.12, 0, 120),
    "forward": Odds(0.02, 0.2, 4),
}


@dataclass
class Tally:
    tried: int = 0
    applied: int = 0
    paid: int = 0
    promise: float = 0.0
    seconds: float = 0.0


@dataclass
class Ledger:
    """What each kind has cost on one hole, which corrects the table as the search goes."""

    tallies: dict[str, Tally] = field(default_factory=dict)

    def tally(self, kind: str) -> Tally:
        return self.tallies.setdefault(kind, Tally())

    def tries(self) -> dict[str, int]:
        busiest = sorted(self.tallies.items(), key=lambda entry: -entry[1].tried)
        return {
            kind: tally.tried for kind, tally in busiest if tally.tried and kind not in SUPPLIES
        }

    def worth(self, kind: str) -> float:
        odds, tally = ODDS[kind], self.tally(kind)
        milliseconds = (3 * odds.milliseconds + 1000 * tally.seconds) / (3 + tally.tried)
        return odds.pays / (milliseconds + 1)
