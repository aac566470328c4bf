"""Sorts a program's arguments into options and operands, the way getopt and git do."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple


class Arguments(NamedTuple):
    options: list[tuple[str, str]]
    operands: list[str]
    after_dashes: list[str] | None

    def has(self, *names: str) -> bool:
        """Whether any of the options is there. A long one may be cut short, as in `--forc`."""
        return any(
            name.startswith(option) if option.startswith("--") else name == option
            for option, _ in self.options
            for name in names
        )

    def values(self, *names: str) -> list[str]:
        return [value for option, value in self.options if option in names]

    @property
    def all_operands(self) -> list[str]:
        return self.operands + (self.after_dashes or [])


def read_arguments(words: Iterable[str], valued: str, stop_at_operand: bool = False) -> Arguments:
    """`valued` lists, with spaces between, the options that take a value."""
    takes_value = valued.split()
    rest = deque(words)
    options: list[tuple[str, str]] = []
    operands: list[str] = []

    def add(name: str, attached: str | None) -> None:
        detached = attached is None and name in takes_value and rest
        options.append((name, rest.popleft() if detached else attached or ""))

    while rest:
        word = rest.popleft()
        if word == "--":
            return Arguments(options, operands, list(rest))
        if word.startswith("--"):
            name, equals, value = word.partition("=")
            add(name, value if equals else None)
        elif word.startswith("-") and word != "-":
            for end, letter in enumerate(word[1:], start=2):
                if f"-{letter}" in takes_value:
                    add(f"-{letter}", word[end:] or None)
                    break
                add(f"-{letter}", None)
        elif stop_at_operand:
            return Arguments(options, [word, *rest], None)
        else:
            operands.append(word)
    return Arguments(options, operands, None)
