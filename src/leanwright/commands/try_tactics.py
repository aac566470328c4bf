"""`try`: what each tactic does at a hole. Writes nothing."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel

from leanwright.commands.quiet_grind import quietened
from leanwright.commands.scope import Scope, resolve
from leanwright.errors import BadInput
from leanwright.lean.document import Document
from leanwright.lean.holes import Attempt, Hole, Status
from leanwright.lean.refusal import refusal
from leanwright.lean.syntax import UnparsableText
from leanwright.lean.workspace import Workspace
from leanwright.search.placement import place
from leanwright.source.text import Source

DEFAULT_TIMEOUT = 30.0
MAX_TACTICS, MAX_CHARACTERS = 1000, 100_000
WORST_FIRST: tuple[Status, ...] = ("crashed", "timeout", "error", "open", "closed")


class TacticResult(BaseModel):
    tactic: str
    status: Status
    goals: list[str]
    messages: list[str]


class Tried(BaseModel):
    attempts: list[TacticResult]


def hole_at(document: Document, scope: Scope) -> Hole:
    holes = scope.holes(document)
    if holes and (len(holes) == 1 or holes[0].start.line == scope.line):
        return holes[0]
    name = document.project.name_of(document.source.path)
    if errors := [error for command in scope.commands(document) for error in command.errors]:
        raise BadInput(
            f"Lean reaches no hole there; fix {name}:{errors[0].start.line}: {errors[0].summary}"
        )
    lines = ", ".join(str(hole.start.line) for hole in (holes or document.holes)[:20])
    advice = f"name one of lines {lines}" if lines else "write `sorry` where the proof should go"
    raise BadInput(f"that is not the place of one hole in {name}; {advice}")


def try_tactics(
    workspace: Workspace,
    target: str,
    tactics: Sequence[str],
    timeout: float = DEFAULT_TIMEOUT,
    allow_native: bool = False,
) -> Tried:
    """`target` is `File.lean:LINE`, with `:COLUMN` where a line has several holes."""
    if len(tactics) > MAX_TACTICS or any(len(tactic) > MAX_CHARACTERS for tactic in tactics):
        raise BadInput(
            f"the limit is {MAX_TACTICS} tactics of {MAX_CHARACTERS:,} characters; send fewer"
        )
    scope = resolve(workspace, target)
    if len(scope.files) > 1:
        raise BadInput(f"{target} is a folder; name a hole as File.lean:LINE")
    with workspace.open(Source.read(scope.files[0])) as document:
        hole = hole_at(document, scope)
        attempts = [try_at(document, hole, tactic, timeout, allow_native) for tactic in tactics]
    return Tried(
        attempts=[
            TacticResult(
                tactic=a.tactic, status=a.status, goals=list(a.goals), messages=list(a.messages)
            )
            for a in attempts
        ]
    )


def try_at(
    document: Document, hole: Hole, tactic: str, timeout: float, allow_native: bool
) -> Attempt:
    try:
        tactic.encode()
        tree = document.parse(tactic, "tactics", hole.states[0])
        if reason := refusal(tree, allow_native):
            return Attempt(tactic, "refused", messages=(reason,))
    except (UnparsableText, UnicodeError) as error:
        return Attempt(tactic, "error", messages=(str(error),))
    attempts = [
        document.attempt(
            state, quietened(tree), timeout, explain=True, kernel=True, audit=True, by_work=False
        )
        for state in hole.states
    ]
    worst = min(attempts, key=lambda attempt: WORST_FIRST.index(attempt.status))
    is_recursive = worst.status == "closed" and any(attempt.recursive for attempt in attempts)
    if is_recursive and place(document, hole, tactic) is None:
        return Attempt(
            tactic,
            "error",
            messages=("its recursion is not accepted in the whole declaration",),
        )
    notes = tuple(f"conditional on the unfinished {name}" for name in worst.unfinished)
    return replace(
        worst,
        tactic=tactic,
        goals=tuple(goal for a in attempts for goal in a.goals),
        messages=worst.messages + notes,
    )
