"""Why a proposed text is of no use."""

from typing import Literal

Setback = Literal["open", "error", "timeout", "crashed", "refused"]
LONGEST_MESSAGE = 4000


class Unusable(Exception):
    def __init__(self, outcome: Setback, *messages: str) -> None:
        self.outcome = outcome
        self.messages = [shortened(text, LONGEST_MESSAGE) for text in messages]
        super().__init__("\n".join(self.messages))


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + " …"
