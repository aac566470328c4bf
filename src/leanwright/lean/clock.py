"""Measures search by the work done, so that a busy machine finds the same proofs as an idle one."""

import time
from collections.abc import Callable

MAX_STRETCH = 5
"""Waiting counts too, at this discount, so that a hung process still runs out of time."""


class WorkClock:
    """Seconds of processor time, in this thread and in Lean, since the clock was made."""

    def __init__(self, lean_seconds: Callable[[], float]) -> None:
        self._lean_seconds = lean_seconds
        self._processor, self._wall = self._processor_now(), time.monotonic()

    def _processor_now(self) -> float:
        return self._lean_seconds() + time.thread_time()

    def __call__(self) -> float:
        waited = time.monotonic() - self._wall
        return max(self._processor_now() - self._processor, waited / MAX_STRETCH)
