"""Proves what a file only assumes, or only computes: its axioms, and their uses."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from leanwright.editing.draft import Draft, drafts_of
from leanwright.editing.tree import kind_of
from leanwright.gate.support import COMPILER_AXIOMS
from leanwright.golf.theorem import Theorem, revised, tokens_of, tree_of
from leanwright.lean.document import Document
from leanwright.lean.driver_process import RequestFailed, Stopped
from leanwright.lean.holes import Attempt
from leanwright.lean.refusal import NATIVE
from leanwright.lean.syntax import Syntax
from leanwright.search.placement import layouts
from leanwright.search.prover import Prover
from leanwright.search.words import IDENTIFIER, last_component
from leanwright.source.text import Edit, Source

HOLE = "sorry"
DECLARES = re.compile(r"\b(theorem|lemma|example|axiom|def|instance|abbrev)\b")


class Eliminator:
    """Works down one file, so that each declaration sees what was won above it."""

    def __init__(self, document: Document, names: tuple[str, ...], seconds: float) -> None:
        """No `names` means every axiom but the standard three."""
        self._document, self._names, self._seconds = document, names, seconds
        self._tainted: set[str] = set()
        """Last components of the unwanted axioms, and of what rests on them."""
        self.steps: list[tuple[str, Source]] = []
        """Each declaration that was changed, with the file as that left it."""
        self.left: dict[str, list[str]] = {}
        """For each declaration that still rests on some, which."""

    def run(self, is_in_scope: Callable[[int], bool], has_time: Callable[[], bool]) -> None:
        """`is_in_scope` takes a command's index, which no edit here changes."""
        drafts: dict[int, Draft] = {}
        for index in range(len(self._document.commands)):
            if not drafts or drafts[0].source is not self._document.source:
                drafts = {draft.command.index: draft for draft in drafts_of(self._document)}
            draft = drafts.get(index)
            if not (draft and DECLARES.search(draft.text) and draft.tree):
                continue
            theorem = Theorem(draft)
            unwanted = self._unwanted(theorem.axioms)
            self._tainted |= set(map(last_component, unwanted))
            if unwanted and is_in_scope(index):
                name = draft.name
                if has_time() and not draft.problems:
                    unwanted = self._eliminate(theorem, unwanted)
                self.left |= {name: sorted(unwanted)} if unwanted else {}
            mark = self._tainted.add if unwanted else self._tainted.discard
            mark(last_component(draft.name))

    def _unwanted(self, axioms: frozenset[str]) -> set[str]:
        def is_named(axiom: str) -> bool:
            is_native = "._native." in axiom or axiom in COMPILER_AXIOMS
            if is_native and set(self._names) & {*NATIVE, *COMPILER_AXIOMS}:
                return True
            return any(f".{axiom}".endswith(f".{name}") for name in self._names)

        return {a for a in axioms - {"sorryAx"} if not self._names or is_named(a)}

    def _eliminate(self, theorem: Theorem, unwanted: set[str]) -> set[str]:
        """What is left of `unwanted`."""
        clock = self._document.clock()
        for version in self._versions(theorem, lambda: self._seconds - clock()):
            verdict = theorem.judge(version, may_cite_twin=True)
            left = self._unwanted(verdict.axioms)
            if not verdict.objection and len(left) < len(unwanted):
                self.steps.append((theorem.draft.name, version.source))
                self._document.update(version.source, skip_proofs=False)
                return left
        return unwanted

    def _versions(self, theorem: Theorem, left: Callable[[], float]) -> Iterator[Draft]:
        draft = theorem.draft
        if stated := tree_of(draft).find("axiom"):
            keyword = stated[0].children[0]
            body = Edit(draft.stop, draft.stop, f" := by\n  {HOLE}")
            opened = revised(draft, [Edit(keyword.start, keyword.stop, "theorem"), body])
            yield from self._proved(opened, opened.stop - len(HOLE), opened.stop, HOLE, left())
            return
        # Each use by itself first, last to first, which keeps the author's proof around it.
        version, cursor = draft, draft.stop
        while uses := [use for use in self._uses(version) if use.start < cursor]:
            cursor, stop = _span_of_use(version, uses[-1])
            seconds = left() / (len(uses) + 1)
            version = next(self._proved(version, cursor, stop, HOLE, seconds), version)
        if version is not draft:
            yield version
        for proof in draft.bodies[:1]:
            if draft.is_theorem(proof):
                yield from self._proved(draft, proof.start, proof.stop, f":= by\n  {HOLE}", left())

    def _uses(self, draft: Draft) -> list[Syntax]:
        wants_native = any("._native." in axiom for axiom in self._unwanted(Theorem(draft).axioms))
        return [
            token
            for body in draft.bodies
            for token in tokens_of(body)
            if (wants_native and token.text in (*NATIVE, "native")) or self._is_tainted(token.text)
        ]

    def _is_tainted(self, text: str) -> bool:
        return any(self._tainted & set(name.split(".")) for name in IDENTIFIER.findall(text))

    def _proved(
        self, draft: Draft, start: int, stop: int, opening: str, seconds: float
    ) -> Iterator[Draft]:
        """With a new proof from `start` to `stop`, if search finds one."""

        def forbids(attempt: Attempt) -> bool:
            return any(map(self._is_tainted, (attempt.tactic, *attempt.suggestions)))

        with suppress(Stopped, RequestFailed):
            limit = Theorem(draft).seconds + self._seconds
            opened = draft.edited([Edit(start, stop, opening)], limit)
            holes = opened.holes_in(start, start + len(opening))
            if opened.problems or not holes or not holes[0].is_proof:
                return
            found = Prover(forbids=forbids).prove(self._document, holes[0], seconds)
            for edit in layouts(opened.source, holes[0], found.tactics) if found else ():
                if not (filled := opened.edited([edit], limit)).problems:
                    yield filled
                    return


def _span_of_use(draft: Draft, use: Syntax) -> tuple[int, int]:
    """The step that makes it, and the rest of its block unless that step closes a goal itself."""
    tree = tree_of(draft)
    steps = tree.steps_around(use)
    if not steps:
        outer = [node for node in tree.ancestors(use) if kind_of(node) in ("app", "explicit")]
        term = outer[0] if outer and outer[0].start == use.start else use
        return term.start, term.stop
    is_closer = use.text in (*NATIVE, "native") or steps[0].text.startswith("exact ")
    return steps[0].start, (steps[0] if is_closer else tree.siblings(steps[0])[-1]).stop
