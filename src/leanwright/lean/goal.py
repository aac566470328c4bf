"""The parts of a goal, and what the constants in it are."""

from collections.abc import Iterable, Sequence
from typing import Literal

from leanwright.lean.document import Document
from leanwright.lean.frozen import Frozen
from leanwright.lean.holes import State


class Formula(Frozen):
    head: str
    """The constant that it applies, `∀` for any function type, or empty."""
    conclusion: str
    """The head under all binders."""
    sides: tuple[str, ...]
    """If the conclusion is an equation: the heads of its type, left side and right side."""
    symbols: tuple[str, ...]


class Hypothesis(Formula):
    name: str
    hidden: bool
    is_proof: bool
    is_type: bool
    is_instance: bool
    in_target: bool
    reduced: str
    """The head once definitions are unfolded."""
    type: str
    """Printed, unless it is a proposition."""

    @property
    def is_value(self) -> bool:
        return not (self.is_proof or self.is_type or self.is_instance)


class Binder(Frozen):
    name: str
    is_proof: bool
    type: str
    explicit: bool = True


class Scrutinee(Frozen):
    text: str
    is_prop: bool
    type: str


class Goal(Frozen):
    hypotheses: tuple[Hypothesis, ...]
    binders: tuple[Binder, ...]
    target: Formula
    reduced: str
    is_prop: bool
    scrutinees: tuple[Scrutinee, ...]
    witnesses: tuple[str, ...]


class Constructor(Frozen):
    name: str
    fields: tuple[Binder, ...]


class Constant(Frozen):
    name: str
    spelling: str
    """The shortest way to write it at the state."""
    kind: Literal[
        "inductive", "class", "constructor", "theorem",
        "matcher", "projection", "definition", "opaque",
    ]  # fmt: skip
    module: str
    """Empty for the open file."""
    recursive: bool
    is_predicate: bool
    deprecated: bool
    constructors: tuple[Constructor, ...]
    body: tuple[str, ...]
    """The symbols of a definition's value and its mutual block, or of a predicate's rules."""

    @property
    def is_generated(self) -> bool:
        helpers = ("casesOn", "brecOn", "below", "ctorIdx")
        parts = self.name.split(".")
        return any(part.startswith("_") or part.rstrip("_0123456789") in helpers for part in parts)

    def is_named_by(self, identifier: str) -> bool:
        """False for `Foo.missing`, which resolves to `Foo` with a field."""
        return self.kind == "theorem" or self.name.endswith(identifier.rpartition(".")[2])


def describe(document: Document, state: State) -> Goal:
    return Goal.model_validate(document.request("describe", state))


class Scope:
    """Looks names up at one hole, and remembers the answers."""

    def __init__(self, document: Document, state: State) -> None:
        self._document, self._state = document, state
        self._known: dict[str, dict[str, Constant | None]] = {"names": {}, "identifiers": {}}

    def constants(self, names: Iterable[str]) -> list[Constant]:
        """Those of these full names that exist here."""
        return [found for found in self._look_up("names", list(names)) if found]

    def resolve(self, identifiers: Sequence[str]) -> list[Constant | None]:
        """What each would mean if written here. It may end in fields, as `foo.symm` does."""
        return self._look_up("identifiers", identifiers)

    def _look_up(self, how: str, texts: Sequence[str]) -> list[Constant | None]:
        known = self._known[how]
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            asked: dict[str, list[str]] = {"names": [], "identifiers": [], how: new}
            found = self._document.request(
                "constants", self._state, names=asked["names"], identifiers=asked["identifiers"]
            )["constants"]
            known.update(
                zip(new, (data and Constant.model_validate(data) for data in found), strict=True)
            )
        return [known[text] for text in texts]
