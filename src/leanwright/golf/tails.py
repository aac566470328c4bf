"""The goals along a proof, found by one elaboration, so that an edit is tried in milliseconds."""

from collections.abc import Iterator
from dataclasses import dataclass

from leanwright.editing.draft import Draft
from leanwright.editing.tree import kind_of
from leanwright.golf.drops import BLOCKS
from leanwright.golf.theorem import Theorem, revised, seconds_for, steps_of, tokens_of, tree_of
from leanwright.lean.driver_process import Stopped
from leanwright.lean.holes import Attempt, Hole
from leanwright.lean.syntax import Syntax
from leanwright.source.text import Edit, landing_spans

# The driver keeps the state at each `sorry`, even at one that Lean then takes back.
PROBE = "(try (sorry; fail));"


@dataclass(frozen=True)
class LastSteps:
    steps: tuple[Syntax, ...]

    @property
    def start(self) -> int:
        return self.steps[0].start

    @property
    def stop(self) -> int:
        return self.steps[-1].stop

    @property
    def text(self) -> str:
        return self.steps[0].source[self.start : self.stop]

    @property
    def tokens(self) -> list[Syntax]:
        return [token for step in self.steps for token in tokens_of(step)]

    def nodes(self, *kinds: str) -> list[Syntax]:
        return [node for step in self.steps for node in step.walk() if kind_of(node) in kinds]


@dataclass(frozen=True)
class Tail(LastSteps):
    """The last steps of a block, which between them close one goal."""

    hole: Hole


class Tails:
    """Follows one version of a theorem through its edits."""

    def __init__(self, theorem: Theorem, draft: Draft) -> None:
        self.draft = draft
        tree = tree_of(draft)
        starts = {step.start: step.column for step in steps_of(draft) if tree.is_closing_step(step)}
        # Each step keeps its column, on which the meaning of later lines may depend.
        probes = [Edit(at, at, f"{PROBE}\n{' ' * column}") for at, column in starts.items()]
        probed = revised(draft, probes)
        places = {
            span.start + PROBE.index("sorry"): edit.start
            for edit, span in landing_spans(probes).items()
        }
        try:
            commands = theorem.elaborate(probed)
        except Stopped:
            commands = []
        self._holes = {
            places[at]: hole
            for command in commands
            for hole in command.holes
            if (at := probed.source.offset(hole.start)) in places
            and hole.is_proof
            and hole.open_goals == 1
        }

    def __iter__(self) -> Iterator[Tail]:
        """Outer before inner and left before right, as the text stands when each is asked for."""
        done = -1
        while later := [at for at in self._holes if at > done]:
            done = min(later)
            step = self._step_at(done)
            # A bullet stays, as its siblings have theirs; the tail inside it comes next.
            if step and kind_of(step) not in BLOCKS and (tail := self.at(step)):
                yield tail

    def _step_at(self, offset: int) -> Syntax | None:
        tree = tree_of(self.draft)
        around = tree.steps_around(tree.covering(offset, offset))
        return next((step for step in reversed(around) if step.start == offset), None)

    def at(self, step: Syntax) -> Tail | None:
        tree = tree_of(self.draft)
        if step.start not in self._holes or kind_of(tree.parent(step)) != "tacticSeq":
            return None
        siblings = tree.siblings(step.children[0] if step.kind == "choice" else step)
        steps = tuple(sibling for sibling in siblings if sibling.start >= step.start)
        return Tail(steps, self._holes[step.start])

    def around(self, edit: Edit) -> Tail | None:
        """The shortest tail that holds the edit."""
        tree = tree_of(self.draft)
        inner = tree.covering(edit.start, edit.stop)
        for block in (inner, *tree.ancestors(inner)):
            steps = block.steps() if kind_of(block) == "tacticSeq" else []
            for first in reversed(steps):
                tail = self.at(first) if first.start <= edit.start else None
                if tail and edit.stop <= tail.stop:
                    return tail
        return None

    def run(self, tail: Tail, text: str, limit: int, kernel: bool = False) -> list[Attempt]:
        """In the tail's place, on each goal that reaches it. Empty unless it closes them all."""
        attempts = []
        for state in tail.hole.states:
            attempt = self.draft.document.attempt(
                state, text, seconds_for(limit), kernel=kernel, heartbeats=limit
            )
            if attempt.status != "closed":
                return []
            attempts.append(attempt)
        return attempts

    def follow(self, edit: Edit, draft: Draft) -> None:
        """The goals from the edit to the end of its tail may have changed, and are forgotten."""
        tail = self.around(edit)
        stop, shift = tail.stop if tail else edit.stop, draft.stop - self.draft.stop
        self._holes = {
            at + shift * (at >= stop): hole
            for at, hole in self._holes.items()
            if at <= edit.start or at >= stop
        }
        self.draft = draft
