"""Lets a caller stop all the Lean work done on its behalf, in any thread."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_signals: ContextVar[tuple[threading.Event, ...]] = ContextVar("cancel_signals", default=())


class Cancelled(BaseException):
    """Not an `Exception`, so that nothing mistakes it for a failed attempt."""


@contextmanager
def cancellable(signal: threading.Event | None = None) -> Iterator[threading.Event]:
    """Setting the event makes the work inside raise `Cancelled`. Scopes nest."""
    signal = signal or threading.Event()
    token = _signals.set((*_signals.get(), signal))
    try:
        yield signal
    finally:
        _signals.reset(token)


def is_cancelled() -> bool:
    return any(signal.is_set() for signal in _signals.get())


def check_cancelled() -> None:
    if is_cancelled():
        raise Cancelled


class Workers(ThreadPoolExecutor):
    """A thread pool whose tasks are cancelled along with the code that submitted them."""

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return super().submit(copy_context().run, lambda: fn(*args, **kwargs))
