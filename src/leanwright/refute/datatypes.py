"""Types as the tester sees them: constructors whose fields may depend on earlier ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from leanwright.refute.primitives import Unevaluable, Value, items_of
from leanwright.refute.program import Name, Program, dotted, nodes_of

Type = tuple[Name, tuple[Value, ...]]
"""An inductive type, `Prop` or `Function`, with its arguments."""
INVARIANTS: dict[tuple[str, str], Callable[..., bool]] = {
    ("Finset", "nodup"): lambda _, items: len(set(items_of(items))) == len([*items_of(items)]),
}
"""Proof fields that Lean can decide only once it has an instance for the element type."""


@dataclass(frozen=True)
class Slot:
    """A field of a constructor, or a binder of a statement."""

    name: str
    kind: Literal["value", "premise", "decision"]
    compute: Callable[..., Value]
    """From all that comes before: a value's type, a premise's truth, or the decision itself."""
    is_explicit: bool = True
    is_recursive: bool = False


@dataclass(frozen=True)
class Constructor:
    tag: int
    name: str
    slots: tuple[Slot, ...]
    parameter_count: int
    indices: tuple[Callable[..., Value], ...]
    recursions: int

    def parameters(self, type: Type) -> tuple[Value, ...]:
        return type[1][: self.parameter_count]

    def fits(self, type: Type, filled: Sequence[Value]) -> bool:
        """Whether these parameters and fields give the indices that `type` asks for."""
        wanted = type[1][self.parameter_count :]
        return not wanted or wanted == tuple(index(*filled) for index in self.indices)


@dataclass(frozen=True)
class Table:
    """A function that is constant but at a few points."""

    points: tuple[tuple[Value, Value], ...]
    default: Value

    def __call__(self, argument: Value) -> Value:
        for point, result in self.points:
            if point == argument:
                return result
        return self.default


def constructors_of(program: Program, name: Name) -> list[Constructor]:
    described = program.constant(name)
    if "constructors" not in described:
        raise Unevaluable(f"`{dotted(name)}` has no constructors to build values from")
    constructors = []
    for tag, data in enumerate(described["constructors"]):
        scope, slots = list(data["parameters"]), []
        for field in data["fields"]:
            is_recursive = any(tuple(node[1]) == name for node in nodes_of(field["code"], "type"))
            known = INVARIANTS.get((dotted(name), field["name"]))
            slots.append(
                Slot(
                    field["name"],
                    "premise" if field["is_proof"] else "value",
                    known or program.function(scope, field["code"]),
                    field["explicit"],
                    is_recursive and not field["is_proof"],
                )
            )
            scope.append(field["id"])
        indices = tuple(program.function(scope, index) for index in data["indices"])
        recursions = sum(slot.is_recursive for slot in slots)
        constructors.append(
            Constructor(
                tag, data["name"], tuple(slots), len(data["parameters"]), indices, recursions
            )
        )
    return constructors
