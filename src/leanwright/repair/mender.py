"""Looks for edits after which one error is gone and no new one has come.

An edit often uncovers a further error that the first one hid, so this is a cheapest-first search
over drafts. Stage 1 tries the rules; stage 2 opens a hole at the failing step and searches it."""

import heapq
import math
import time
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from leanwright.editing.draft import Draft, Problem
from leanwright.editing.edits import fitted
from leanwright.lean.driver_process import NeedsDriver, RequestFailed, Stopped
from leanwright.lean.holes import Hole
from leanwright.repair import limits
from leanwright.repair.leads import Lead, Step, Trial, got_further, snippet
from leanwright.repair.memory import Memory
from leanwright.repair.rules import INDEX, OPENINGS, RULES, lean3
from leanwright.repair.rules.rule import Proposal, Rule
from leanwright.repair.screening import prospect
from leanwright.repair.site import Site
from leanwright.repair.territory import INDEX_NOT_SHOWN
from leanwright.search.placement import layouts
from leanwright.search.prover import Prover
from leanwright.source.text import Edit, offset_before

RULES_SHARE = 0.4
"""Of the time, before the search gets an equal turn."""
FIRST_SLICE_SECONDS, SLICE_GROWTH = 0.7, 3
LEAST_ELABORATION_SECONDS = 5.0
MAX_DOUBT, HEAD_START = 6, 2

Work = Iterator[float]
"""Does a little, then says how much dearer the rest of it has become."""


@dataclass
class Mender:
    root: Lead
    seconds: float
    memory: Memory
    settled: Container[str] = ()
    """Unfinished lemmas that a search may cite all the same."""
    ruled_out: Container[str] = ()
    deadline: float = math.inf
    """On the wall's clock, where `seconds` are of work."""
    trials: list[Trial] = field(default_factory=list)
    found: Lead | None = None
    oversize: Lead | None = None
    """The smallest fix that works but changes too many lines."""

    def __post_init__(self) -> None:
        self.clock = self.root.draft.document.clock()
        self._queues: dict[int, list[tuple[float, int, Work]]] = {1: [], 2: []}
        self._spent = {1: 0.0, 2: 0.0}
        self._order = count()
        self._seen = {self.root.draft.text}
        self._expand(self.root)

    @property
    def left(self) -> float:
        return min(self.seconds - self.clock(), self.deadline - time.monotonic())

    def run(self, until: float = math.inf) -> None:
        """May be called again, to go on."""
        while not self.found and self.left > 0 and any(self._queues.values()):
            if self.clock() > until:
                return
            is_rules_turn = self._spent[1] <= max(RULES_SHARE * self.seconds, self._spent[2])
            if all(self._queues.values()) and self._queues[1][0][0] < self._queues[2][0][0] + 1:
                is_rules_turn = True  # a near-certain rule is never kept waiting
            stage = 1 if self._queues[1] and (is_rules_turn or not self._queues[2]) else 2
            cost, order, work = heapq.heappop(self._queues[stage])
            began = self.clock()
            with suppress(StopIteration, Stopped, RequestFailed, NeedsDriver):
                heapq.heappush(self._queues[stage], (cost + next(work), order, work))
            self._spent[stage] += self.clock() - began

    def _push(self, stage: int, cost: float, work: Work) -> None:
        heapq.heappush(self._queues[stage], (cost, next(self._order), work))

    def _expand(self, lead: Lead) -> None:
        draft, problem = lead.draft, lead.draft.target
        assert problem
        if draft.tree is None:
            self._push(1, lead.doubt, self._translate(lead, problem))
            return
        site = Site(draft, draft.tree, problem, lead.proof, self._patience)
        depth = len(lead.steps) / 100
        is_data = problem.says(INDEX_NOT_SHOWN) and lead.proof.start == problem.start
        for stage, rules in [(2, [INDEX])] if is_data else [(1, RULES), (2, OPENINGS)]:
            for rule in rules:
                cost = -1 if self.memory.favours(problem, rule.name) else rule.cost
                self._push(stage, lead.doubt + cost - depth, self._apply(lead, site, rule, stage))

    @property
    def _patience(self) -> float:
        patience = max(LEAST_ELABORATION_SECONDS, self.seconds / 2)
        return max(0.01, min(patience, self.deadline - time.monotonic()))

    def _translate(self, lead: Lead, problem: Problem) -> Work:
        for edit in lean3.translations(lead.draft, problem, lead.proof):
            step = Step(1, "Lean 4 syntax", problem, fitted(lead.draft.source, [edit]))
            if edit.text == "sorry":
                self._push(2, lead.doubt, self._search(lead, step, 0))
            else:
                self.attempt(lead, step, 0.5)
            yield 0
        whole = Edit(lead.proof.start, lead.proof.stop, " sorry")
        self._push(2, lead.doubt + 3, self._search(lead, Step(2, "search", problem, (whole,)), 0))

    def _apply(self, lead: Lead, site: Site, rule: Rule, stage: int) -> Work:
        problem = site.problem
        offers = [edits for p in rule.propose(site) if (edits := self._allowed(lead, p))]
        known = [
            edits for edits in offers if rule.doubt and self.memory.knows(problem, rule.name, edits)
        ]
        discount = rule.cost + 1 if self.memory.favours(problem, rule.name) else 0
        for at, edits in enumerate(dict.fromkeys([*known, *offers])):
            step = Step(stage, rule.name, problem, edits)
            if stage == 2:
                self._push(2, lead.doubt + rule.cost + at / 2, self._search(lead, step, rule.doubt))
                continue
            if at == len(known):
                yield discount
            began = self.clock()
            outlook = prospect(site, edits, max(1, self.seconds / 12)) if rule.doubt else "may work"
            doubt = min(rule.doubt, 0.5) if edits in known else rule.doubt
            if outlook == "may work":
                self.attempt(lead, step, doubt)
            elif outlook == "fails later":
                self._push(1, lead.doubt + rule.cost + doubt, self._later(lead, step, doubt))
            else:
                self._note(lead, step, "the step fails", began)
            # A rule whose guesses are slow gives way to the others.
            yield (self.clock() - began) * 8 / self.seconds

    def _later(self, lead: Lead, step: Step, doubt: float) -> Work:
        self.attempt(lead, step, doubt)
        yield 0

    def _allowed(self, lead: Lead, proposal: Proposal) -> tuple[Edit, ...]:
        edits = (proposal,) if isinstance(proposal, Edit) else proposal or ()
        if not all(lead.proof.start <= e.start <= e.stop <= lead.proof.stop for e in edits):
            return ()
        return fitted(lead.draft.source, edits)

    def attempt(self, lead: Lead, step: Step, doubt: float) -> Draft | None:
        """Elaborates the edited declaration, and keeps it if that got further."""
        began = self.clock()
        child = self._edited(lead, step, is_sure=not doubt)
        if child is None:
            return None
        outcome = self._consider(lead, child, step, doubt)
        self._note(lead, step, outcome, began)
        return child.draft

    def _edited(self, lead: Lead, step: Step, is_sure: bool = False) -> Lead | None:
        if not step.edits:
            return None
        source = lead.draft.source.edited(step.edits)
        growth = len(source.text) - len(lead.draft.source.text)
        text = source.text[lead.draft.start : lead.draft.stop + growth]
        if text in self._seen or snippet(lead.draft, step.edits) in self.ruled_out:
            return None
        self._seen.add(text)
        began = self.clock()
        try:
            draft = lead.draft.edited(step.edits, max(self._patience, self.left * is_sure))
        except Stopped as stopped:
            self._note(lead, step, str(stopped), began)
            return None
        proof = range(lead.proof.start, lead.proof.stop + growth)
        return Lead(draft, proof, (*lead.steps, step), lead.doubt)

    def _consider(self, lead: Lead, child: Lead, step: Step, doubt: float) -> str:
        problem = child.draft.target
        if problem and not got_further(lead, child, step, is_sure=doubt <= 1):
            return problem.message.summary
        if fault := limits.fault(self.root.draft, child.draft):
            return fault
        if problem:
            # An edit that is sure, or ends several errors, is the one to build on.
            if not doubt or len(child.draft.problems) < len(lead.draft.problems):
                doubt = -HEAD_START
            if lead.doubt + doubt <= MAX_DOUBT:
                self._expand(Lead(child.draft, child.proof, child.steps, lead.doubt + doubt))
            return f"got as far as line {problem.message.start.line}: {problem.message.summary}"
        size = limits.changed_lines(self.root.draft, child.draft)
        if size > limits.MAX_LINES:
            known = self.oversize and limits.changed_lines(self.root.draft, self.oversize.draft)
            self.oversize = self.oversize if known and known <= size else child
            # Worth a little more time for a smaller one, but not all of it.
            self.seconds = min(self.seconds, 1.5 * self.clock() + 1)
            return f"checks, but changes {size} lines"
        self.found = child
        return "checks"

    def _search(self, lead: Lead, step: Step, doubt: float) -> Work:
        opened = self._edited(lead, step)
        if opened is None or (opened.draft.target and not got_further(lead, opened, step, False)):
            return
        old = {lead.draft.source.offset(hole.start) for hole in lead.draft.holes}
        draft = opened.draft
        holes = [
            hole
            for hole in draft.holes
            if offset_before(step.edits, draft.source.offset(hole.start)) not in old
        ]
        if not holes or not all(hole.is_proof and hole.form != "macro" for hole in holes):
            return
        proofs: list[str] = []
        for hole in holes:
            prover, seconds, began = Prover(), FIRST_SLICE_SECONDS, self.clock()
            while not (tactics := self._prove(prover, hole, min(seconds, self.left))):
                if prover.is_exhausted:
                    return
                if seconds == FIRST_SLICE_SECONDS:
                    self._note(lead, step, "the search has not closed it", began)
                seconds *= SLICE_GROWTH
                yield 1.5
            proofs.append(tactics)
        ways = [list(layouts(draft.source, *pair)) for pair in zip(holes, proofs, strict=True)]
        for choice in range(max(map(len, ways))):
            filled = draft.source.edited(way[min(choice, len(way) - 1)] for way in ways)
            edits = fitted(lead.draft.source, lead.draft.edits_to(filled))
            result = self.attempt(lead, Step(2, step.rule, step.problem, edits), doubt)
            if result and len(result.problems) <= len(draft.problems):
                self.memory.learn_closer(proofs[-1])
                return

    def _prove(self, prover: Prover, hole: Hole, seconds: float) -> str | None:
        document = self.root.draft.document
        for tactics in () if prover.seconds_spent else self.memory.closers:
            results = (document.attempt(s, tactics, 0.3, audit=True) for s in hole.states)
            if all(result.status == "closed" and not result.unfinished for result in results):
                return tactics
        found = prover.prove(document, hole, seconds, self.settled)
        return found.tactics if found else None

    def _note(self, lead: Lead, step: Step, outcome: str, began: float) -> None:
        candidate = snippet(lead.draft, step.edits)
        seconds, about = self.clock() - began, step.problem.message.summary
        self.trials.append(Trial(step.stage, step.rule, candidate, outcome, seconds, about))
