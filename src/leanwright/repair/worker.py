"""The `proof-repair` worker: one error in, one small diff out. It writes no file."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from leanwright import contract
from leanwright.contract import Blocker, Dispatch, Handoff
from leanwright.contract.answers import Work
from leanwright.contract.dispatch import LeanError, RepairParameters
from leanwright.contract.handoff import Artifact, BlockerClass, Candidate, Evidence
from leanwright.contract.model import Attempt
from leanwright.editing.draft import Draft, Problem
from leanwright.invocation import duration_seconds
from leanwright.lean.classify import classify
from leanwright.lean.driver_process import Stopped
from leanwright.repair.advice import Advisers, consult
from leanwright.repair.falsity import counterexample
from leanwright.repair.leads import Lead, Trial
from leanwright.repair.limits import MAX_LINES
from leanwright.repair.memory import Memory
from leanwright.repair.mender import Mender
from leanwright.repair.signature import signature
from leanwright.repair.territory import OffLimits, territory
from leanwright.source.diff import diff_of_edits

OVERSIZE = f"checks, but changes over {MAX_LINES} lines"
SHOWN_ATTEMPTS = 40
QUICK_SHARE = 0.15
"""Of the time, after which it is worth asking whether the statement is true at all."""
BLOCKER_CLASSES: dict[str, BlockerClass] = {
    "unknown_ident": "missing-library-lemma",
    "unsolved_goals": "needs-helper-lemma",
    "unknown": "needs-helper-lemma",
}


@dataclass
class Aids:
    """What a parent in the same process shares with its workers."""

    memory: Memory = field(default_factory=Memory)
    advisers: Advisers = field(default_factory=Advisers)
    settled: set[str] = field(default_factory=set)
    """Lemmas that fail in the open file, but have been repaired."""
    log: Callable[[str, Trial], None] = lambda signature, trial: None


def reported_error(dispatch: Dispatch) -> LeanError:
    assert isinstance(dispatch.parameters, RepairParameters)
    return dispatch.parameters.error


def repair_error(dispatch: Dispatch, draft: Draft, seconds: float, aids: Aids) -> Handoff:
    """`draft` is the declaration at the dispatch's line. `seconds` are of Lean's work."""
    error, runtime = reported_error(dispatch), dispatch.budget.runtime
    deadline = time.monotonic() + ((duration_seconds(runtime) if runtime else 0) or math.inf)
    if not draft.problems:
        return contract.stopped(dispatch, "queue-empty", next_action="continue")
    problem = min(
        draft.problems,
        key=lambda p: (abs(p.message.start.line - error.line), p.text != error.message),
    )
    blocked_at = signature(error.file, problem.message)
    try:
        proof = territory(draft, problem, max(seconds, 10))
    except (OffLimits, Stopped) as limit:
        reason = str(limit)
        blocker = Blocker("safety-guard", blocked_at, f"a change by its author: {reason}")
        return contract.stuck(dispatch, blocker, failed_avenues=[reason], next_action="redraft")
    tested = {attempt.snippet.strip() for attempt in dispatch.context.candidates_tested}
    root = Lead(draft.aimed_at(problem), proof)
    mender = Mender(root, seconds, aids.memory, aids.settled, tested, deadline)
    mender.run(until=QUICK_SHARE * seconds)
    witness = (
        None if mender.found or mender.oversize else counterexample(draft, min(1, seconds / 10))
    )
    if witness is None:
        mender.run()
        consult(mender, problem, aids.advisers, lambda: time.monotonic() < deadline)
    for trial in mender.trials:
        aids.log(blocked_at, trial)
    if mender.found:
        return _solved(dispatch, mender, mender.found, aids.memory)
    work = _work(mender, None)
    if witness:
        reason = f"the statement is false: {witness}"
        work |= {"failed_avenues": [reason], "next_action": "redraft"}
        blocker = Blocker("false-statement", blocked_at, f"another statement; {reason}")
        return contract.stuck(dispatch, blocker, **work)
    if time.monotonic() >= deadline and not mender.oversize:
        return contract.stopped(dispatch, "max-runtime", **work)
    return _stuck(dispatch, mender, problem, work)


def _diff(dispatch: Dispatch, mender: Mender, lead: Lead) -> str:
    old = mender.root.draft
    return diff_of_edits(old.source, old.edits_to(lead.draft.source), reported_error(dispatch).file)


def _solved(dispatch: Dispatch, mender: Mender, found: Lead, memory: Memory) -> Handoff:
    for step in found.steps:
        memory.learn(step.problem, step.rule, step.edits)
    stage = max(step.stage for step in found.steps)
    outcome = f"stage {stage}: {', '.join(found.rules)}"
    work = _work(mender, found)
    work["best_candidates"] = [Candidate(candidate=mender.trials[-1].candidate, outcome=outcome)]
    work["artifacts"] = [Artifact(kind="unified-diff", content=_diff(dispatch, mender, found))]
    return contract.solved(dispatch, **work)


def _stuck(dispatch: Dispatch, mender: Mender, problem: Problem, work: Work) -> Handoff:
    proof_class = BLOCKER_CLASSES.get(classify(problem.message), "typeclass-coercion-elaboration")
    needed = "a changed goal, a new lemma, a model, or more time"
    reason = f"none of {len(mender.trials)} candidates worked in {mender.clock():.0f} s"
    if asked := [trial for trial in mender.trials if trial.rule == "model"]:
        reason += f"; the last of {len(asked)} by a model: {asked[-1].outcome}"
    if mender.oversize:
        proof_class, needed, reason = "needs-helper-lemma", "leave to change more lines", OVERSIZE
        diff = _diff(dispatch, mender, mender.oversize)
        work["best_candidates"] = [Candidate(candidate=diff, outcome=OVERSIZE)]
    blocked_at = signature(reported_error(dispatch).file, problem.message)
    work |= {"failed_avenues": [reason], "next_action": "deep"}
    return contract.stuck(dispatch, Blocker("proof", blocked_at, needed, proof_class), **work)


def _work(mender: Mender, found: Lead | None) -> Work:
    trials, before = mender.trials, len(mender.root.draft.problems)
    by_promise = sorted(
        trials,
        key=lambda t: (not t.outcome.startswith(("got as far", "checks")), t.rule != "model"),
    )
    lookups = [t for t in trials if t.rule in ("nearest name", "name by type", "add lemma")]
    return {
        "attempted_tools": list(dict.fromkeys(trial.rule for trial in trials)),
        "best_candidates": [
            Candidate(candidate=trial.candidate, outcome=trial.outcome)
            for trial in by_promise[:3]
            if trial.outcome.startswith("got as far")
        ],
        "evidence": Evidence(
            queries=tuple(dict.fromkeys(f"{t.rule}: {t.about}" for t in lookups)),
            top_candidates=tuple(trial.candidate for trial in lookups[:10]),
            attempts=tuple(
                Attempt(snippet=trial.candidate, result=trial.outcome)
                for trial in by_promise[:SHOWN_ATTEMPTS]
            ),
            goal_delta="closed" if found else None,
            diagnostic_delta=f"errors: {before} to {len(found.draft.problems)}" if found else None,
        ),
    }
