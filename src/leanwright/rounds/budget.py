"""How much a recursive round may do."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Budget:
    """For the whole tree."""

    depth: int = 3
    slots: int = 10
    """Sub-provers at work at once. With 1, they take turns in the caller's thread."""
    prover_seconds: float = 3600
    generations: int = 10
    seconds: float = float("inf")
