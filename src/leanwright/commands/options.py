"""How a proving run is to go."""

from dataclasses import dataclass, field

from leanwright.state.counters import Limits


@dataclass(frozen=True)
class ProvingOptions:
    hole_time: float = 30
    """Seconds of search for each hole, over the whole run."""
    commit: bool = False
    checkpoint: bool = True
    dry_run: bool = False
    allow_native: bool = False
    repair_only: bool = False
    limits: Limits = field(default_factory=Limits)
