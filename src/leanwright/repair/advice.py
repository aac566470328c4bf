"""Models in a repair: a fast one and a strong one, with the budgets and triggers between them."""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from leanwright.editing.draft import Draft, Problem
from leanwright.editing.edits import fitted
from leanwright.lean.classify import classify
from leanwright.lean.driver_process import NeedsDriver, RequestFailed, Stopped
from leanwright.models import ModelFault
from leanwright.repair.leads import Step, Trial
from leanwright.repair.mender import Mender
from leanwright.repair.replies import as_proof
from leanwright.repair.signature import error_key
from leanwright.repair.site import Site
from leanwright.search.lookup import statements_for
from leanwright.source.text import Edit, offset_before

ATTEMPTS = {1: 6, 2: 18}
TEMPERATURES = {1: 0.2, 2: 0.1}
SKIPS_STAGE_ONE = ("synth_instance", "timeout", "recursion_depth")
REPEATS = 3
ATTEMPTS_IN_A_CYCLE = 2
"""For one error."""
FOLLOW_UPS, FOLLOW_UP_SECONDS = 3, 1.5
"""For rules and search, after an answer that got further."""
PREMISES = 12
GOAL_SECONDS = 20.0


@dataclass(frozen=True)
class Question:
    stage: int
    temperature: float
    error: str
    header: str
    proof: str
    file_above: str
    """Empty in stage 1."""
    failed: Sequence[Trial]
    goal: str = ""
    premises: Sequence[str] = ()


Adviser = Callable[[Question], str | None]
"""Answers with the whole of `proof`, mended. It may raise `ModelFault`."""


@dataclass(frozen=True)
class Advisers:
    fast: Adviser | None = None
    strong: Adviser | None = None
    attempts: int = sum(ATTEMPTS.values())
    """For one error."""
    cycle: threading.Semaphore | None = None
    """Inside a proving cycle, the attempts that all its errors have left."""
    blame: Callable[[int, ModelFault], object] = lambda stage, fault: None
    """Hears of an answer that could not even be tried."""

    def __bool__(self) -> bool:
        return bool(self.fast or self.strong)


def consult(
    mender: Mender, problem: Problem, advisers: Advisers, has_time: Callable[[], bool]
) -> None:
    """Each answer is parsed, then checked as a rule's would be."""
    if mender.found or not advisers:
        return
    talk, cycle = _Consultation(mender, problem, advisers), advisers.cycle
    skips = classify(problem.message) in SKIPS_STAGE_ONE and advisers.strong
    most = min(advisers.attempts, ATTEMPTS_IN_A_CYCLE) if cycle else advisers.attempts
    attempts = ATTEMPTS | {1: 1} if cycle else ATTEMPTS
    for stage, adviser in ((1, None if skips else advisers.fast), (2, advisers.strong)):
        signatures: list[str | None] = []
        while adviser and len(signatures) < attempts[stage] and not _repeats(stage, signatures):
            if mender.found or len(talk.failed) >= most or not has_time():
                return
            if cycle and not cycle.acquire(blocking=False):
                return
            try:
                signatures.append(talk.ask(stage, adviser))
            except ModelFault as fault:
                talk.note(stage, "", str(fault))
                signatures.append(None)
                if fault.is_lasting:
                    break
            except (Stopped, RequestFailed, RecursionError) as error:
                talk.note(stage, "", f"its answer could not be read: {error}")
                signatures.append(None)


def _repeats(stage: int, signatures: list[str | None]) -> bool:
    """A call that gave no answer says nothing about the error."""
    answered = [signature for signature in signatures if signature]
    counted = answered if stage == 1 else answered[-REPEATS:]
    return max(Counter(counted).values(), default=0) >= REPEATS


class _Consultation:
    def __init__(self, mender: Mender, problem: Problem, advisers: Advisers) -> None:
        self._mender, self._problem, self._advisers = mender, problem, advisers
        self._draft, self._span = mender.root.draft, mender.root.proof
        self._goal, self._premises = "", list[str]()
        self._signatures: dict[str, str] = {}
        self._follow_ups = 0
        self.failed: list[Trial] = []
        with suppress(Stopped, RequestFailed, NeedsDriver):
            tree, document = self._draft.tree, self._draft.document
            site = tree and Site(self._draft, tree, problem, self._span, GOAL_SECONDS)
            if site and site.hole and site.state:
                self._goal = document.show(site.state)
                self._premises = statements_for(document, site.hole, PREMISES)

    def ask(self, stage: int, adviser: Adviser) -> str:
        """The signature of the error that is left."""
        question, draft, span = self._question(stage), self._draft, self._span
        answer = adviser(question) or question.proof
        if answer in self._signatures:
            self.note(stage, answer, "tried before")
            return self._signatures[answer]
        result, edits = None, tuple[Edit, ...]()
        try:
            text = as_proof(draft, span, answer)
        except ModelFault as fault:
            self._advisers.blame(stage, fault)
            self.note(stage, answer, fault.detail)
        else:
            edits = fitted(draft.source, [Edit(span.start, span.stop, text)])
            result = self._tried(stage, answer, edits)
        self._signatures[answer] = self._signature(result, edits)
        return self._signatures[answer]

    def note(self, stage: int, answer: str, outcome: str) -> None:
        self._mender.trials.append(trial := Trial(stage, "model", answer, outcome, 0))
        self.failed.append(trial)

    def _question(self, stage: int) -> Question:
        draft, span, text = self._draft, self._span, self._draft.source.text
        answered = [trial for trial in self.failed if trial.candidate]
        return Question(
            stage,
            TEMPERATURES[stage],
            self._problem.text,
            text[draft.start : span.start],
            text[span.start : span.stop],
            text[: draft.start] if stage == 2 else "",
            answered[-1:] if stage == 1 else tuple(answered),
            self._goal,
            self._premises if stage == 2 else (),
        )

    def _tried(self, stage: int, answer: str, edits: tuple[Edit, ...]) -> Draft | None:
        mender, count = self._mender, len(self._mender.trials)
        result = mender.attempt(mender.root, Step(stage, "model", self._problem, edits), 0)
        if len(mender.trials) == count:
            self.note(stage, answer, "tried before")
            return None
        outcome, left = mender.trials[-1].outcome, result and result.target
        if outcome.startswith("it adds"):
            self._advisers.blame(stage, ModelFault("cheat", outcome))
        self.failed.append(Trial(stage, "model", answer, left.text if left else outcome, 0))
        is_later = left and left.message.start.line > self._problem.message.start.line
        if is_later and outcome.startswith("got as far") and self._follow_ups < FOLLOW_UPS:
            self._follow_ups += 1
            mender.seconds = mender.clock() + FOLLOW_UP_SECONDS
            mender.run()
        return result

    def _signature(self, result: Draft | None, edits: tuple[Edit, ...]) -> str:
        """With its line as the unpatched text numbers it."""
        left, start = self._problem, self._problem.start
        if result and result.target:
            left = result.target
            start = offset_before(edits, left.start) or edits[0].start
        return f"{self._draft.source.position(start).line}:{error_key(left.message)}"
