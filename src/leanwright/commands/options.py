"""How a proving run is to go."""

from dataclasses import dataclass, field
from typing import Literal

from leanwright.state.counters import Limits


@dataclass(frozen=True)
class DeepOptions:
    when: Literal["never", "stuck", "always"] = "stuck"
    seconds: float = 1200
    """For one deep run, over all its holes. 0 means no limit."""
    max_lines: int = 200
    always_rolls_back: bool = False


@dataclass(frozen=True)
class ProvingOptions:
    hole_time: float = 30
    """Seconds of search for each hole, over the whole run."""
    commit: bool = False
    checkpoint: bool = True
    dry_run: bool = False
    allow_native: bool = False
    repair_only: bool = False
    deep: DeepOptions = field(default_factory=DeepOptions)
    limits: Limits = field(default_factory=Limits)
