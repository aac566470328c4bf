"""What a run has spent on models, and what went wrong."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from leanwright.lean.frozen import Frozen
from leanwright.models.faults import Cause, ModelFault

BYTES_PER_TOKEN = 3


@dataclass(frozen=True)
class Reply:
    text: str
    input_tokens: int = 0
    """0 where the model does not say."""
    output_tokens: int = 0
    fault: ModelFault | None = None
    """Why the text, though paid for, is of no use."""


class FaultCount(Frozen):
    model: str
    cause: Cause
    count: int
    message: str
    """Of the first one."""


class Usage(Frozen):
    calls: int = 0
    cached: int = 0
    """Replies from the cache, which are not calls and cost no tokens."""
    input_tokens: int = 0
    output_tokens: int = 0
    estimated: bool = False
    """Whether some tokens were worked out from the length of the text."""
    faults: tuple[FaultCount, ...] = ()

    def lines(self) -> list[str]:
        about = "about " if self.estimated else ""
        return [
            f"Model calls: {self.calls}, and {self.cached} from the cache; "
            f"{about}{self.input_tokens:,} tokens in, {self.output_tokens:,} out",
            *(f"  {fault.count}× {fault.message}" for fault in self.faults),
        ]


def estimate(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // BYTES_PER_TOKEN)


class Meter:
    def __init__(self, tokens: int) -> None:
        self._cap = tokens
        self._lock = threading.Lock()
        self._counts: Counter[str] = Counter()
        self._under_way = 0
        self._faults: dict[tuple[str, Cause], list[ModelFault]] = {}

    @contextmanager
    def call(self, prompt: str) -> Iterator[int | None]:
        """Counts a call, and gives the tokens that are left for its reply."""
        needed = estimate(prompt)
        with self._lock:
            left = self._cap - self._counts["in"] - self._counts["out"] - self._under_way - needed
            if self._cap and left <= 0:
                raise ModelFault("budget", f"the limit is {self._cap:,}; raise --model-tokens")
            self._counts["calls"] += 1
            self._under_way += needed
        try:
            yield left if self._cap else None
        finally:
            with self._lock:
                self._under_way -= needed

    def paid(self, prompt: str, reply: Reply) -> None:
        with self._lock:
            self._counts["in"] += reply.input_tokens or estimate(prompt)
            self._counts["out"] += reply.output_tokens or estimate(reply.text)
            self._counts["estimated"] += not reply.input_tokens

    def cached(self) -> None:
        with self._lock:
            self._counts["cached"] += 1

    def failed(self, fault: ModelFault) -> None:
        with self._lock:
            self._faults.setdefault((fault.model, fault.cause), []).append(fault)

    def usage(self) -> Usage:
        with self._lock:
            return Usage(
                calls=self._counts["calls"],
                cached=self._counts["cached"],
                input_tokens=self._counts["in"],
                output_tokens=self._counts["out"],
                estimated=bool(self._counts["estimated"]),
                faults=tuple(
                    FaultCount(model=model, cause=cause, count=len(faults), message=str(faults[0]))
                    for (model, cause), faults in self._faults.items()
                ),
            )
