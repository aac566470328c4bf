"""A finished theorem, and whether another text for it would be as good."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from leanwright.editing.draft import Draft, drafts_of
from leanwright.editing.tree import BY, Tree, kind_of
from leanwright.gate.support import STANDARD_AXIOMS
from leanwright.lean.document import Document
from leanwright.lean.driver_process import Stopped
from leanwright.lean.holes import Command
from leanwright.lean.syntax import Syntax
from leanwright.source.text import Edit

PROVING = ("theorem", "lemma", "example")
HEARTBEATS_A_SECOND = 3000
"""Far fewer than any machine does, so a limit in seconds that comes from it only ends a hang."""


@dataclass(frozen=True)
class Verdict:
    objection: str | None
    heartbeats: int = 0
    axioms: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Theorem:
    """Its document must have been opened with its proofs."""

    draft: Draft

    @property
    def document(self) -> Document:
        return self.draft.document

    @property
    def heartbeats(self) -> int:
        return self.draft.command.heartbeats

    @property
    def line(self) -> int:
        return self.draft.source.position(self.draft.start).line

    @property
    def seconds(self) -> float:
        """Enough to elaborate any acceptable version of it."""
        return seconds_for(3 * self.heartbeats) + 5

    @cached_property
    def axioms(self) -> frozenset[str]:
        return _axioms_of(self._audited)

    @cached_property
    def _audited(self) -> list[Command]:
        return self.elaborate(self.draft, audit=True)

    def elaborate(self, version: Draft, lint: bool = False, audit: bool = False) -> list[Command]:
        command = self.draft.command
        text = version.source.text[self.document.source.offset(command.begin) : version.stop]
        return self.document.elaborate(command, text, self.seconds, lint, audit)

    def judge(self, version: Draft, may_cite_twin: bool = False) -> Verdict:
        """Elaborates it in place. A twin is another theorem with the very same statement."""
        try:
            commands = self.elaborate(version, lint=True, audit=True)
            objection = next(self._objections(version, commands, may_cite_twin), None)
        except Stopped as stopped:
            return Verdict(str(stopped))
        return Verdict(objection, sum(c.heartbeats for c in commands), _axioms_of(commands))

    def _objections(
        self, version: Draft, commands: list[Command], may_cite_twin: bool
    ) -> Iterator[str]:
        said = [message for command in commands[:-1] for message in command.messages]
        yield from (m.summary for command in commands for m in command.errors)
        old = Counter((m.severity, m.kind) for m in self.draft.messages)
        for message in said:
            old[message.severity, message.kind] -= 1
            if old[message.severity, message.kind] < 0:
                yield f"it adds a message: {message.summary}"
        if _is_by_definition(version) != _is_by_definition(self.draft):
            yield "a proof that is just `rfl` also tells `dsimp` to use the theorem"
        if (unusual := _axioms_of(commands)) and (added := unusual - self.axioms):
            yield f"it rests on {', '.join(sorted(added))}"
        for command in commands:
            if command.twins and not may_cite_twin:
                new = command.twins.difference(*(c.twins for c in self._audited))
                yield from (f"it cites {name}, which is the same theorem" for name in sorted(new))


def _axioms_of(commands: list[Command]) -> frozenset[str]:
    """Other than the standard ones."""
    return frozenset(name for command in commands for name in command.axioms) - STANDARD_AXIOMS


def seconds_for(heartbeats: int) -> float:
    return 0.3 + heartbeats / HEARTBEATS_A_SECOND


def theorems_in(document: Document, commands: Iterable[Command]) -> list[Theorem]:
    """Those that have tactics in their proof, and neither a hole nor an error."""
    wanted = {command.index for command in commands}
    return [
        Theorem(draft)
        for draft in drafts_of(document)
        if draft.command.index in wanted
        and not (draft.holes or draft.problems)
        and re.search(rf"\b({'|'.join(PROVING)})\b.*\bby\b", draft.text, re.S)
        and draft.tree
        and all(_proves(draft.tree, body) for body in draft.bodies)
        and any(draft.tree.find(*BY, within=body) for body in draft.bodies)
    ]


def _proves(tree: Tree, body: Syntax) -> bool:
    return any(kind_of(node) in PROVING for node in tree.ancestors(body))


def _is_by_definition(draft: Draft) -> bool:
    return any([token.text for token in tokens_of(body)] == [":=", "rfl"] for body in draft.bodies)


def revised(draft: Draft, edits: Sequence[Edit]) -> Draft:
    """With nothing elaborated."""
    source = draft.source.edited(edits)
    stop = draft.stop + len(source.text) - len(draft.source.text)
    return replace(draft, source=source, stop=stop)


def tree_of(draft: Draft) -> Tree:
    assert draft.tree, "a version is kept only if it parses"
    return draft.tree


def tokens_of(node: Syntax) -> list[Syntax]:
    """As Lean's parser cuts them. Where it keeps several readings, the first stands for all."""
    found = {t.start: t for t in node.walk() if not t.children and t.start < t.stop}
    return list(found.values())


def proof_tokens(draft: Draft) -> int:
    return sum(len(tokens_of(body)) - body.text.startswith(":=") for body in draft.bodies)


def steps_of(draft: Draft) -> list[Syntax]:
    """Every tactic of its proofs, outer before inner and left before right."""
    tree = tree_of(draft)
    return [node for body in draft.bodies for node in body.walk() if tree.is_step(node)]
