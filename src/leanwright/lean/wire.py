"""What the driver says about a file."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self

from leanwright.source.text import Position

Severity = Literal["information", "warning", "error"]


@dataclass(frozen=True)
class Message:
    severity: Severity
    kind: str
    start: Position
    stop: Position
    text: str

    @classmethod
    def from_wire(cls, data: dict[str, Any]) -> Self:
        return cls(data["severity"], data["kind"], *span_of(data), data["text"])

    @property
    def is_error(self) -> bool:
        return self.severity == "error"

    @property
    def summary(self) -> str:
        return self.text.partition("\n")[0]


@dataclass(frozen=True)
class Header:
    lake: dict[str, Any]
    """As `lake setup-file` takes it. Files with equal ones can share a driver."""
    stop: Position = field(compare=False)
    messages: tuple[Message, ...] = field(compare=False)

    @classmethod
    def from_wire(cls, data: dict[str, Any]) -> Self:
        return cls(data["header"], Position(*data["stop"]), messages_of(data))

    @property
    def imports(self) -> list[str]:
        return [entry["module"] for entry in self.lake["imports"]]


@dataclass(frozen=True)
class Enclosing:
    """A syntax node around a hole."""

    kind: str
    start: Position
    stop: Position


def span_of(data: dict[str, Any]) -> tuple[Position, Position]:
    return Position(*data["start"]), Position(*data["stop"])


def messages_of(data: dict[str, Any]) -> tuple[Message, ...]:
    return tuple(map(Message.from_wire, data.get("messages", ())))
