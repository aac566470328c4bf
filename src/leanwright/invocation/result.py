"""What the parser returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from leanwright.invocation.kinds import Value
from leanwright.invocation.tokens import split_tail


@dataclass(frozen=True)
class Option:
    value: Value
    source: Literal["explicit", "default", "coerced"]
    enforcement: str
    coerced_from: Value = None

    def to_json(self) -> dict[str, Value]:
        return {
            key: value
            for key, value in vars(self).items()
            if key != "coerced_from" or self.source == "coerced"
        }


@dataclass(frozen=True)
class ParseResult:
    """`options` holds every flag of the command. With any error, the command must not run."""

    command: str
    raw_tail: str
    positionals: Mapping[str, str]
    options: Mapping[str, Option]
    coercions: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def value(self, flag: str) -> Any:
        """The flag's value, of the type that its table gives it."""
        return self.options[flag].value

    def given(self, flag: str) -> bool:
        """Whether the user typed the flag, even if its value was then coerced."""
        option = self.options.get(flag)
        if option is None or option.source == "default":
            return False
        # A default can be coerced too, and then only the tail tells the two apart.
        return any(word.partition("=")[0] == flag for word in split_tail(self.raw_tail))

    def to_json(self) -> dict[str, Any]:
        options = {flag: option.to_json() for flag, option in self.options.items()}
        return {**vars(self), "options": options}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        options = {flag: Option(**option) for flag, option in data["options"].items()}
        return cls(**{**data, "options": options})


def spell(value: Value) -> str:
    """A value as messages show it, always on one line."""
    if value is None:
        return "none"
    if isinstance(value, bool):
        return str(value).lower()
    text = str(value)
    return text if text and text.isprintable() and " " not in text else repr(text)
