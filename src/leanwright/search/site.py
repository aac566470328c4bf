"""What the search knows about one hole, whichever goal under it is being worked on."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from leanwright.lean.document import Document
from leanwright.lean.goal import Goal, Scope, describe
from leanwright.lean.holes import Hole, State
from leanwright.lean.syntax import TACTIC_SEQUENCE
from leanwright.search.index_store import FIRST_LINE
from leanwright.search.library import Ids, Library, Scores, best


class Site:
    def __init__(self, document: Document, hole: Hole, state: State, allow_native: bool) -> None:
        self.document, self.hole, self.state = document, hole, state
        self.allow_native = allow_native
        self.scope = Scope(document, state)
        self.cited: defaultdict[str, float] = defaultdict(float)
        """How much like proofs lean on each constant."""

    def learn_from(self, cited: Iterable[str], weight: float) -> None:
        for name in set(cited):
            self.cited[name] += weight

    @cached_property
    def library(self) -> Library:
        return Library.of(self.document)

    @cached_property
    def goal(self) -> Goal:
        return describe(self.document, self.state)

    @cached_property
    def locals(self) -> set[str]:
        return {hypothesis.name for hypothesis in self.goal.hypotheses}

    @cached_property
    def likeness(self) -> Scores:
        """Of each theorem's statement to the hole's goal."""
        formulas = (self.goal.target, *self.goal.hypotheses)
        return self.library.likeness(symbol for formula in formulas for symbol in formula.symbols)

    @cached_property
    def name_likeness(self) -> Scores:
        return self.library.name_likeness(self.hole.declaration)

    @cached_property
    def cited_nearby(self) -> Scores:
        """How much the file's proofs cite each theorem, more so near the hole."""
        library = self.library
        own = np.arange(library.first_own, len(library.names))
        return library.cited_by(own, np.asarray(0.15 + 30 / (30 + self.distance(own)), np.float32))

    @cached_property
    def cited_by_like(self) -> Scores:
        """How much the proofs of like theorems cite each theorem."""
        scores = self.likeness + 0.7 * self.name_likeness
        voters = best(scores, 100)
        return self.library.cited_by(voters, scores[voters] ** 3)

    @cached_property
    def pool(self) -> Ids:
        """The theorems that are worth ranking for any goal under this hole."""
        lists = (self.likeness + self.name_likeness, self.cited_nearby, self.cited_by_like)
        return np.unique(np.concatenate([best(scores, 250) for scores in lists]))

    def distance(self, ids: Ids) -> Scores:
        """In lines, for theorems of the open file."""
        lines = self.library.rows[ids, FIRST_LINE]
        return np.asarray(np.abs(lines - self.hole.start.line), np.float32)

    @cached_property
    def command_text(self) -> str:
        """Empty for a hole in text that is not the file's."""
        source, command = self.document.source, self.document.commands[self.hole.command]
        if not any(hole is self.hole for hole in command.holes):
            return ""
        return source.text[source.offset(command.start) : source.offset(command.stop)]

    @property
    def is_whole_proof(self) -> bool:
        lines = self.hole.start.line - self.document.commands[self.hole.command].stop.line
        sequences = [node for node in self.hole.path if node.kind == TACTIC_SEQUENCE]
        return not lines and all(node.start == self.hole.start for node in sequences)
