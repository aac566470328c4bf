"""Takes up what nodes offer for holes. What is turned down is then searched for here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from inspect import cleandoc
from itertools import pairwise
from pathlib import Path

from leanwright.commands.committer import Committer
from leanwright.commands.file_work import FileWork, Task
from leanwright.commands.run_state import RunState
from leanwright.commands.spreading.offers import Offer, Offers
from leanwright.commands.spreading.parent import spread
from leanwright.editing.draft import drafts_of
from leanwright.gate.patches import Patch
from leanwright.lean.document import Document
from leanwright.lean.holes import Hole
from leanwright.source.diff import diff_of_edits
from leanwright.source.text import Source


def fill_from_cluster(state: RunState, committer: Committer | None) -> int:
    """Returns how many holes it filled. Files with only errors go too, for their repairs."""
    project, pending = state.workspace.project, state.pending_files()
    rest = sorted(state.sound.keys() - {*pending})
    files = [*pending, *sorted({*rest} - {*project.built_without_holes(rest)})]
    works = [state.works[path] for path in files]
    with spread("autoprove", project, state.scope, works, state.options) as receive:

        def take_up(path: Path) -> int:
            receive(path)
            work = state.works[path]
            if not (work.offers and work.offers.claims.holes):
                return 0
            if committer:
                committer.before_work(work)
            return _Uptake(state, work, work.offers).run()

        return sum(state.each(files, take_up).values())


@dataclass
class _Proposal:
    offer: Offer
    proofs: dict[Task, str]


class _Uptake:
    def __init__(self, state: RunState, work: FileWork, offers: Offers) -> None:
        self._state, self._work, self._offers = state, work, offers
        self._claims = {(hole.declaration, hole.goal): hole for hole in offers.claims.holes}

    def run(self) -> int:
        state, work, before = self._state, self._work, self._work.source
        with state.workspace.open(work.source) as document:
            work.list_holes(document, state.scope, state.options)
            proposals = {Patch(each.offer.edits): each for each in self._proposals(document)}
        self._heed_claims()
        if not proposals:
            return 0
        rulings = work.apply(state.workspace.project, list(proposals), state.options).rulings
        for patch, proposal in proposals.items():
            if reasons := rulings[patch].reasons:
                name = next(iter(proposal.proofs)).result.declaration
                self._offers.turn_down(name, f"the gate refused it: {reasons[0]}")
                continue
            for earlier, task in pairwise(proposal.proofs):
                task.offset = max(task.offset, earlier.offset + 1)  # one edit may fill both
            for task, proof in proposal.proofs.items():
                task.diff = diff_of_edits(before, patch.edits, work.name)
                work.record(task, proof, rulings[patch])
                task.result.lemmas = list(proposal.offer.lemmas)
                state.progress.hole_filled(task.result)
        return sum(task.result.is_filled for task in work.tasks or [])

    def _proposals(self, document: Document) -> Iterator[_Proposal]:
        tasks = {task.offset: task for task in self._work.open_tasks}
        offset = document.source.offset
        for draft in drafts_of(document):
            holes = {tasks[at]: h for h in draft.holes if (at := offset(h.start)) in tasks}
            if holes and (offer := self._offers.take(draft, self._state.options.allow_native)):
                written = {t: _written(document.source, h, offer) for t, h in holes.items()}
                if proofs := {t: self._proof(t, text) for t, text in written.items() if text}:
                    yield _Proposal(offer, proofs)
                else:
                    self._offers.turn_down(draft.name, "it fills no hole")

    def _proof(self, task: Task, written: str) -> str:
        """One edit may fill several holes. The node says which part is whose."""
        claim = self._claims.get((task.result.declaration, task.result.goal))
        part = (claim.proof or "").strip() if claim else ""
        return part if part and "".join(part.split()) in "".join(written.split()) else written

    def _heed_claims(self) -> None:
        """A hole that a node left open is not searched again. One that it calls false is tested."""
        for task in self._work.open_tasks:
            result, prover = task.result, task.prover
            if claim := self._claims.get((result.declaration, result.goal)):
                result.seconds, result.tried = max(0, min(1e9, claim.seconds)), claim.tried
            if claim and claim.outcome == "open":
                prover.is_exhausted, prover.seconds_spent = True, result.seconds
                task.may_go_deep, result.note = False, claim.note


def _written(source: Source, hole: Hole, offer: Offer) -> str:
    """What takes the hole's place, if anything does. An edit may keep some letters of `sorry`."""
    start, stop = source.offset(hole.start), source.offset(hole.stop)
    for edit in offer.edits:
        if edit.start < stop and start < edit.stop:
            text = source.text[start : edit.start] + edit.text + source.text[edit.stop : stop]
            return cleandoc(re.sub(r"^\s*by\b *", "", text))
    return ""
