"""Why a call gave nothing to work with."""

import os
import re
from typing import Literal

from leanwright.errors import EnvironmentFailure

Cause = Literal[
    "key",
    "refused",
    "rate-limit",
    "unreachable",
    "failed",
    "stall",
    "too-long",
    "truncated",
    "malformed",
    "cheat",
    "budget",
]

MEANINGS: dict[Cause, str] = {
    "key": "its key is missing or was not accepted",
    "refused": "it refused the request",
    "rate-limit": "it is rate-limited or out of quota",
    "unreachable": "it could not be reached",
    "failed": "it failed",
    "stall": "it did not answer in time",
    "too-long": "the prompt does not fit its context",
    "truncated": "its reply was cut short",
    "malformed": "its reply was malformed",
    "cheat": "its reply broke the rules",
    "budget": "the run's tokens are spent",
}
DETAIL_LENGTH = 300
SHORTEST_SECRET = 8


class ModelFault(EnvironmentFailure):
    """Catch it and go on. Left uncaught, it is one line for the user and exit code 4."""

    is_lasting = False
    """The model will not be called again in this run."""

    def __init__(self, cause: Cause, detail: str = "", model: str = "") -> None:
        super().__init__(cause, redacted(" ".join(detail.split()))[:DETAIL_LENGTH], model)
        self.cause = cause
        self.detail: str = self.args[1]
        self.model = model

    @classmethod
    def stall(cls, seconds: float) -> "ModelFault":
        return cls("stall", f"the limit is {seconds:g}s; raise --model-timeout")

    def __str__(self) -> str:
        subject = f"model {self.model}".rstrip()
        return f"{subject}: {MEANINGS[self.cause]}" + (f" ({self.detail})" if self.detail else "")


def redacted(text: str) -> str:
    """Servers and programs do echo keys, most often in their errors."""
    for name, value in os.environ.items():
        if re.search("(KEY|TOKEN|SECRET|PASSWORD)$", name) and len(value) >= SHORTEST_SECRET:
            text = text.replace(value, f"${name}")
    return text
