"""Stuck records, and the review that picks the worst of them and says what to do next."""

import shlex
from collections.abc import Iterable
from typing import Literal, Self

from pydantic import BaseModel

from leanwright.contract.handoff import BlockerClass, NextAction
from leanwright.contract.model import Attempt

SHOWN = 3
KINDS = ("error", "false", "sorry", "axiom", "fragile")
ADVICE: dict[BlockerClass | None, str] = {
    "definitional-equality": "Unfold the definitions, or restate the goal with `show`",
    "missing-intro-constructor-cases": "Take the goal apart: `intro`, `constructor`, `cases` or "
    "a witness, with a `sorry` for each part",
    "missing-rewrite": "Write the steps of the equation as a `calc`, with a `sorry` for each",
    "arithmetic": "State the bounds and products that it needs as `have`s, with a `sorry` for each",
    "missing-library-lemma": "Look for the lemma with `leanwright search`, and import its module",
    "typeclass-coercion-elaboration": "Write out the types and instances, and move casts with "
    "`push_cast`",
    "needs-helper-lemma": "State a more general lemma above it, proved by `sorry`",
    None: "Split it with a `have` whose proof is `sorry`",
}
ACTIONS: dict[NextAction, str] = {
    "continue": "Run `leanwright autoprove {word}`",
    "deep": "Run `leanwright autoprove {word} --deep=always`, perhaps with more --hole-time",
    "repair": "Run `leanwright repair {word}`",
    "redraft": "Correct the statement at {place}",
    "golf": "Run `leanwright golf {word}`",
    "stop": "Edit {place} yourself, or try again with a larger --hole-time or a model",
}


class Blocker(BaseModel):
    kind: Literal["error", "false", "sorry", "axiom", "fragile"]
    file: str
    line: int
    declaration: str
    signature: str
    message: str
    """The error, the goal, or what else is amiss."""
    next_action: NextAction
    reason: str | None = None
    """Why the attempts ended."""
    blocker_class: BlockerClass | None = None
    queries: list[str] = []
    lemmas: list[str] = []
    """The best that the queries found."""
    attempts: list[Attempt] = []

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"


class StuckReview(BaseModel):
    blockers: list[Blocker]
    """The worst, first."""
    blocker_class: BlockerClass | None
    may_be_false: bool
    next_action: NextAction
    plan: list[str]

    @classmethod
    def of(cls, blockers: Iterable[Blocker]) -> Self:
        ranked = worst_first(blockers)
        return cls(
            blockers=ranked[:SHOWN],
            blocker_class=ranked[0].blocker_class if ranked else None,
            may_be_false=any(blocker.kind == "false" for blocker in ranked),
            next_action=ranked[0].next_action if ranked else "continue",
            plan=_plan(ranked[:SHOWN]) if ranked else [],
        )


def worst_first(blockers: Iterable[Blocker]) -> list[Blocker]:
    return sorted(blockers, key=lambda blocker: KINDS.index(blocker.kind))


def _plan(blockers: list[Blocker]) -> list[str]:
    """Three to six steps."""
    first = blockers[0]
    place, word = first.place, shlex.quote(first.place)
    action = ACTIONS[first.next_action].format(place=place, word=word)
    is_syntax_error = first.kind == "error" and first.blocker_class is None
    advice = (
        "Check the brackets and indentation" if is_syntax_error else ADVICE[first.blocker_class]
    )
    lemmas = [f"See whether {', '.join(first.lemmas[:3])} would help"] if first.lemmas else []
    steps = {
        "error": [
            f"Read the error at {place}: the cause may be some lines earlier",
            advice,
            action,
        ],
        "false": [
            f"Look at the counterexample for {place}: {first.reason}",
            "Add the hypothesis that rules it out, or weaken the conclusion",
            action,
        ],
        "sorry": [
            f"Test the statement with `leanwright disprove {word}`",
            advice,
            *lemmas,
            action,
        ],
        "axiom": [f"Find where {place} uses it", "State it as a theorem proved by `sorry`", action],
        "fragile": [f"Read the proof at {place}", "Name what each step leaves", action],
    }[first.kind]
    if first.kind == "sorry" and first.next_action == "continue":
        steps = [action, *(f"If it stays open: {step}" for step in steps[:2])]
    return [*steps, *(f"Then turn to {other.place} {other.declaration}" for other in blockers[1:])]
