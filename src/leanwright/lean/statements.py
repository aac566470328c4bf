"""States for statements that stand in no file: a goal's negation, a conjecture, a supposition."""

from collections.abc import Iterable, Sequence
from typing import Any

from leanwright.lean.document import Document
from leanwright.lean.holes import State

PRINTINGS: tuple[tuple[str, ...], ...] = (
    (),
    ("pp.funBinderTypes", "pp.numericTypes", "pp.coercions.types"),
    ("pp.funBinderTypes", "pp.analyze", "pp.proofs", "pp.deepTerms"),
    ("pp.funBinderTypes", "pp.explicit", "pp.universes", "pp.proofs", "pp.deepTerms"),
)
"""Options that make Lean print a statement more and more fully, until it reads back the same."""


def negation(document: Document, state: State) -> State:
    """Its goal is `¬ ∀ context, goal`, with every universe at its lowest."""
    return document.derive("negate", state)


def conjecture(document: Document, state: State, statement: str) -> State:
    """Its goal is `statement`, with no hypotheses. Raises `RequestFailed` if that is ill-formed."""
    return document.derive("conjecture", state, statement=statement)


def assuming(document: Document, state: State, lemmas: Iterable[tuple[str, str]]) -> State:
    """The same goal, where each named statement may be cited without a proof."""
    return document.derive("assume", state, lemmas=list(lemmas))


def printed(document: Document, state: State, options: Sequence[str] = ()) -> dict[str, Any]:
    """The goal's `text` on one line, and the `universes` that it names."""
    return document.request("print", state, options=options)
