"""Where a run's time goes, by the wall clock."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(eq=False)
class _Span:
    name: str
    inner: int = 0


class Stopwatch:
    """Shares each moment among the innermost phases then at work, so they add up to the run."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._last = clock, clock()
        self._lock = threading.Lock()
        self._open: set[_Span] = set()
        self._seconds: defaultdict[str, float] = defaultdict(float)

    def seconds(self) -> dict[str, float]:
        with self._lock:
            self._charge()
            return {name: round(seconds, 3) for name, seconds in self._seconds.items()}

    def toggle(self, span: _Span, outer: _Span) -> None:
        with self._lock:
            self._charge()
            self._open ^= {span}
            outer.inner += 1 if span in self._open else -1

    def _charge(self) -> None:
        now = self._clock()
        innermost = [span for span in self._open if not span.inner]
        for span in innermost:
            self._seconds[span.name] += (now - self._last) / len(innermost)
        self._last = now


_current: ContextVar[tuple[Stopwatch, _Span] | None] = ContextVar("phase", default=None)


@contextmanager
def timed(clock: Callable[[], float] = time.monotonic) -> Iterator[None]:
    """Counts the phases inside, those of its `Workers` too. Also a decorator, as `phase` is."""
    token = _current.set((Stopwatch(clock), _Span("")))
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def phase(name: str) -> Iterator[None]:
    if (current := _current.get()) is None:
        yield
        return
    (stopwatch, outer), span = current, _Span(name)
    token = _current.set((stopwatch, span))
    stopwatch.toggle(span, outer)
    try:
        yield
    finally:
        stopwatch.toggle(span, outer)
        _current.reset(token)


def phase_seconds() -> dict[str, float]:
    current = _current.get()
    return current[0].seconds() if current else {}
