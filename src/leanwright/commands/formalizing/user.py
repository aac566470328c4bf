"""The person whom a guided command asks."""

from collections.abc import Sequence
from typing import TypeVar

from leanwright.commands.formalizing.results import ClaimResult

Answer = TypeVar("Answer", bound=str)


class User:
    """This one is nobody: each question has its answer at once."""

    def choose(self, question: str, answers: Sequence[Answer], unattended: Answer) -> Answer:
        return unattended

    def ask(self, question: str) -> str:
        return ""

    def tell(self, text: str) -> None: ...

    def sees(self, result: ClaimResult) -> None:
        """Before a question about it."""
