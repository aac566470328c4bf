"""Which models a run may call, and how much."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from leanwright.invocation import duration_seconds
from leanwright.invocation.flags import FLAGS


def _default(flag: str) -> Any:
    return FLAGS[flag].default


@dataclass(frozen=True)
class ModelChoice:
    model: str | None = None
    fast_model: str | None = None
    tokens: int = _default("--model-tokens")
    """In and out, over the whole run. 0 means no limit."""
    jobs: int = _default("--model-jobs")
    timeout: float = duration_seconds(_default("--model-timeout"))
    """Seconds for one call, with its retries. 0 means no limit."""
    cache: bool = _default("--model-cache")

    @classmethod
    def from_flags(cls, value: Callable[[str], Any]) -> Self:
        """`value` gives a flag's value, as `ParseResult.value` does."""

        def if_taken(flag: str) -> Any:
            try:
                return value(flag)
            except KeyError:
                return _default(flag)

        return cls(
            value("--model"),
            if_taken("--fast-model"),
            value("--model-tokens"),
            if_taken("--model-jobs"),
            duration_seconds(value("--model-timeout")),
            value("--model-cache"),
        )
