"""Why a proposed text is of no use."""

from typing import Literal

from leanwright.lean.driver_process import RequestFailed, Stopped

Setback = Literal["open", "error", "timeout", "crashed", "refused"]
LONGEST_MESSAGE = 4000


class Unusable(Exception):
    def __init__(self, outcome: Setback, *messages: str) -> None:
        self.outcome = outcome
        self.messages = [shortened(text, LONGEST_MESSAGE) for text in messages]
        super().__init__("\n".join(self.messages))


SETBACKS = (Unusable, Stopped, RequestFailed, RecursionError)
"""All that a bad answer can cause. A model that repeats itself can nest a proof without end."""


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + " …"
