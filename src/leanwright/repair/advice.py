"""The seam for models: a fast one and a strong one, with the budgets and triggers between them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from leanwright.editing.draft import Problem
from leanwright.editing.edits import fitted
from leanwright.lean.classify import classify
from leanwright.lean.refusal import refusal
from leanwright.lean.syntax import UnparsableText
from leanwright.repair.leads import Step, Trial
from leanwright.repair.mender import Mender
from leanwright.repair.signature import error_key
from leanwright.source.text import Edit

ATTEMPTS = {1: 6, 2: 18}
TEMPERATURES = {1: 0.2, 2: 0.1}
SKIPS_STAGE_ONE = ("synth_instance", "timeout", "recursion_depth")
REPEATS = 3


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


Adviser = Callable[[Question], str | None]
"""Answers with the whole of `proof`, mended."""


@dataclass(frozen=True)
class Advisers:
    fast: Adviser | None = None
    strong: Adviser | None = None
    attempts: int = sum(ATTEMPTS.values())
    """A proving cycle allows fewer."""


def consult(
    mender: Mender, problem: Problem, advisers: Advisers, has_time: Callable[[], bool]
) -> None:
    """Each answer is parsed, then checked as a rule's would be."""
    failed: list[Trial] = []
    skips = classify(problem.message) in SKIPS_STAGE_ONE and advisers.strong
    for stage, adviser in ((1, None if skips else advisers.fast), (2, advisers.strong)):
        keys: list[str] = []
        while adviser and len(keys) < ATTEMPTS[stage] and not _is_repeating(stage, keys):
            if mender.found or len(failed) >= advisers.attempts or not has_time():
                return
            keys.append(_ask(mender, problem, stage, adviser, failed))
            failed.append(mender.trials[-1])


def _is_repeating(stage: int, keys: list[str]) -> bool:
    counted = keys if stage == 1 else keys[-REPEATS:]
    return max(Counter(counted).values(), default=0) >= REPEATS


def _ask(
    mender: Mender, problem: Problem, stage: int, adviser: Adviser, failed: list[Trial]
) -> str:
    """The key of the error that is left."""
    lead = mender.root
    draft, proof = lead.draft, lead.proof
    text = draft.source.text
    question = Question(
        stage,
        TEMPERATURES[stage],
        problem.text,
        text[draft.start : proof.start],
        text[proof.start : proof.stop],
        text[: draft.start] if stage == 2 else "",
        failed[-1:] if stage == 1 else tuple(failed),
    )
    answer = adviser(question) or question.proof
    objection = next(_objections(mender, answer), None)
    edits = fitted(draft.source, [Edit(proof.start, proof.stop, answer)])
    result = None if objection else mender.attempt(lead, Step(stage, "model", problem, edits), 1)
    if result is None:
        mender.trials.append(Trial(stage, "model", answer, objection or "tried before", 0))
    return error_key((result.target or problem).message if result else problem.message)


def _objections(mender: Mender, answer: str) -> Iterator[str]:
    draft, proof = mender.root.draft, mender.root.proof
    text = draft.source.text
    whole = text[draft.start : proof.start] + answer + text[proof.stop : draft.stop]
    try:
        tree = draft.document.parse(whole, "commands", draft.command)
    except UnparsableText as error:
        yield str(error)
        return
    if len(tree.children) != 1:
        yield "it adds a command"
    if refused := refusal(tree, allow_native=False):
        yield refused
