"""What a separate Lean process reports about two compiled files."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from leanwright.lean.frozen import Frozen
from leanwright.lean.wire import Message
from leanwright.source.text import Position


class Constant(Frozen):
    name: str
    shown: str
    kind: Literal["theorem", "axiom", "definition", "opaque", "inductive"]
    range: tuple[Position, Position] | None
    """None for Lean's auxiliary constants."""
    is_safe: bool
    is_stated_axiom: bool
    sorries: list[Position | None]

    @property
    def is_native_axiom(self) -> bool:
        return self.kind == "axiom" and not self.is_stated_axiom and "._native." in self.name

    @property
    def label(self) -> str:
        if self.range and "«example " in self.name:
            return f"the example at line {self.range[0].line}"
        return self.shown

    def covers(self, position: Position) -> bool:
        return self.range is not None and self.range[0] <= position <= self.range[1]


class Counterpart(Frozen):
    name: str
    same_type: bool
    same_value: bool
    type_has_gap: bool
    is_safe: bool


class OriginalConstant(Constant):
    counterparts: list[Counterpart]


class CandidateConstant(Constant):
    replayed: bool
    """The kernel checked it again, in a process that ran none of the file's code."""
    uses: list[str]
    imported_axioms: list[tuple[str, str]]
    """Each with the imported constant through which it is reached."""


class Inspection(Frozen):
    kernel_error: str | None
    original: list[OriginalConstant]
    candidate: list[CandidateConstant]
    axioms_of_original_imports: frozenset[str]


@dataclass(frozen=True)
class Facts:
    inspection: Inspection
    original_errors: list[Message]
    candidate_messages: list[Message]

    @cached_property
    def candidate_errors(self) -> list[Message]:
        return [message for message in self.candidate_messages if message.is_error]

    @cached_property
    def constants(self) -> dict[str, CandidateConstant]:
        return {constant.name: constant for constant in self.inspection.candidate}

    def constants_on(self, first: int, last: int) -> list[CandidateConstant]:
        """Those written on any of these lines."""
        found = {c.name: c for line in range(first, last + 1) for c in self._by_line.get(line, ())}
        return list(found.values())

    @cached_property
    def _by_line(self) -> dict[int, list[CandidateConstant]]:
        lines: dict[int, list[CandidateConstant]] = {}
        for constant in self.constants.values():
            if constant.range:
                for line in range(constant.range[0].line, constant.range[1].line + 1):
                    lines.setdefault(line, []).append(constant)
        return lines
