"""A run's counters and limits. They live on disk, never in anyone's memory."""

import time
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

StopReason = Literal[
    "completion", "max-stuck", "max-cycles", "max-runtime", "user-stop", "queue-empty"
]


@dataclass(frozen=True)
class Limits:
    max_cycles: int = 20
    max_stuck_cycles: int = 3
    runtime_seconds: float = 7200
    """0 means none."""
    max_deep_per_cycle: int = 1
    max_consecutive_deep_cycles: int = 2


@dataclass
class Counters:
    cycles: int = 0
    consecutive_stuck_cycles: int = 0
    stuck_cycles_total: int = 0
    deep_this_cycle: int = 0
    consecutive_deep_cycles: int = 0
    deep_total: int = 0
    started: float = field(default_factory=time.time)

    @property
    def elapsed(self) -> float:
        return time.time() - self.started

    def end_cycle(self, stuck: bool) -> None:
        self.cycles += 1
        self.stuck_cycles_total += stuck
        self.consecutive_stuck_cycles = self.consecutive_stuck_cycles + 1 if stuck else 0
        went_deep, self.deep_this_cycle = self.deep_this_cycle > 0, 0
        self.consecutive_deep_cycles = self.consecutive_deep_cycles + 1 if went_deep else 0

    def count_deep_run(self) -> None:
        self.deep_this_cycle += 1
        self.deep_total += 1

    def may_go_deep(self, limits: Limits) -> bool:
        return (
            self.deep_this_cycle < limits.max_deep_per_cycle
            and self.consecutive_deep_cycles < limits.max_consecutive_deep_cycles
            and not self.is_out_of_time(limits)
        )

    def is_out_of_time(self, limits: Limits) -> bool:
        return 0 < limits.runtime_seconds <= self.elapsed

    def limit_reached(self, limits: Limits) -> StopReason | None:
        if self.consecutive_stuck_cycles >= limits.max_stuck_cycles:
            return "max-stuck"
        if self.cycles >= limits.max_cycles:
            return "max-cycles"
        return "max-runtime" if self.is_out_of_time(limits) else None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
