"""The `sorry-filler-deep` worker. It works on a copy, and writes only what its fences allow."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from leanwright import contract
from leanwright.commands.custody import Custody, in_custody
from leanwright.commands.cycle import Run
from leanwright.commands.guide import Guide
from leanwright.commands.options import DeepOptions, ProvingOptions
from leanwright.commands.summarize import settle
from leanwright.commands.summary import Progress, Summary
from leanwright.contract import Blocker, Dispatch, Handoff
from leanwright.contract.answers import Work
from leanwright.contract.dispatch import DeepBudget, DeepParameters
from leanwright.contract.handoff import Candidate, Evidence
from leanwright.errors import LeanwrightError
from leanwright.invocation import duration_seconds
from leanwright.models import Models
from leanwright.source.diff import changed_lines
from leanwright.source.text import Source
from leanwright.source.writer import write
from leanwright.state.counters import Limits

Change = tuple[Source, Source]


class _Owner(Guide):
    def __init__(self, custody: Custody) -> None:
        self._custody = custody

    def may_also_edit(self, files: Sequence[Path]) -> bool:
        return all(map(self._custody.owns, files))


def fill_deep(dispatch: Dispatch, hole_time: float, models: Models | None) -> Handoff:
    return in_custody(dispatch, lambda custody: _fill(custody, hole_time, models))


def _fill(custody: Custody, hole_time: float, models: Models | None) -> Handoff:
    dispatch = custody.dispatch
    assert isinstance(dispatch.parameters, DeepParameters)
    budget = dispatch.parameters.deep_budget
    if dispatch.budget.max_cycles == 0:
        return contract.stopped(dispatch, "max-cycles")
    options = replace(_options(dispatch, budget, hole_time), models=models)
    run = Run("deep", custody.workspace, custody.scope(), options, Progress(), _Owner(custody))
    summary = run.run()
    if summary.failures:
        return contract.stopped(dispatch, "operational-error", summary.failures[0].message)
    changes = [(w.original, w.source) for w in run.state.works.values() if w.source != w.original]
    work = _account(summary)
    if breach := _breach(budget, changes):
        return _fenced(dispatch, breach, work)
    if dispatch.parameters.permission_level != "edit":
        work["artifacts"] = custody.written(changes)["artifacts"]
        return _ending(dispatch, summary, work)
    written: list[Change] = []
    try:
        custody.require_unchanged()
        for before, after in changes:
            write(before, after)
            written.append((before, after))
    except LeanwrightError as error:
        work |= custody.written(written)
        return contract.stopped(dispatch, "operational-error", str(error), **work)
    return _ending(dispatch, summary, work | custody.written(written))


def _options(dispatch: Dispatch, fences: DeepBudget, hole_time: float) -> ProvingOptions:
    budget = dispatch.budget
    return ProvingOptions(
        hole_time,
        dry_run=True,
        deep=DeepOptions(
            "always",
            max_lines=fences.max_lines,
            max_files=fences.max_files,
            scope="cross-file" if fences.scope == "cross-file" else "target",
        ),
        limits=Limits(
            budget.max_cycles or sys.maxsize,
            budget.max_stuck_cycles or sys.maxsize,
            duration_seconds(budget.runtime or "0"),
        ),
    )


def _breach(budget: DeepBudget, changes: list[Change]) -> str | None:
    lines = sum(changed_lines(before, after) for before, after in changes)
    if len(changes) > budget.max_files:
        return f"the proofs change {len(changes)} files, and max_files is {budget.max_files}"
    if lines > budget.max_lines:
        return f"the proofs change {lines} lines, and max_lines is {budget.max_lines}"
    return None


def _fenced(dispatch: Dispatch, reason: str, work: Work) -> Handoff:
    blocker = Blocker("safety-guard", f"{dispatch.target}:deep-budget", "a larger deep_budget")
    return contract.stuck(dispatch, blocker, **(work | {"failed_avenues": [reason]}))


def _account(summary: Summary) -> Work:
    stuck, filled = summary.stuck, summary.sorries_before - summary.sorries_after
    return {
        "attempted_tools": list(dict.fromkeys(kind for h in summary.holes for kind in h.tried)),
        "failed_avenues": [f"{blocker.place}: {blocker.reason}" for blocker in stuck],
        "best_candidates": [
            Candidate(candidate=hole.proof, outcome=f"the gate admits it for {hole.declaration}")
            for hole in summary.holes
            if hole.proof
        ],
        "evidence": Evidence(
            queries=tuple(query for blocker in stuck for query in blocker.queries),
            top_candidates=tuple(lemma for blocker in stuck for lemma in blocker.lemmas),
            attempts=tuple(attempt for blocker in stuck for attempt in blocker.attempts),
            goal_delta=f"proofs for {filled} of {summary.sorries_before} holes" if filled else None,
            diagnostic_delta=None,
        ),
    }


def _ending(dispatch: Dispatch, summary: Summary, work: Work) -> Handoff:
    holes, reason = summary.holes, summary.stop_reason
    # On a copy, a file does not see the lemmas that were proved in its imports.
    unfinished = [name for hole in holes for name in settle(hole.rests_on, holes)]
    if holes and not (summary.sorries_after or unfinished or summary.errors):
        return contract.solved(dispatch, **work)
    if reason in ("max-runtime", "user-stop"):
        return contract.stopped(dispatch, reason, **work)
    if not summary.stuck and not unfinished:
        return contract.stopped(
            dispatch, "max-cycles" if reason == "max-cycles" else "queue-empty", **work
        )
    if not summary.stuck:
        needed = f"a proof of {', '.join(dict.fromkeys(unfinished))}"
        blocker = Blocker("proof", f"{dispatch.target}:conditional", needed, "needs-helper-lemma")
        return contract.stuck(dispatch, blocker, **(work | {"next_action": "deep"}))
    worst = summary.stuck[0]
    if (worst.reason or "").startswith("deep: rolled back"):
        return _fenced(dispatch, str(worst.reason), work)
    if worst.kind == "false":
        blocker = Blocker("false-statement", worst.signature, f"another statement; {worst.reason}")
    else:
        needed = "a changed goal, a new lemma, a model, or more time"
        blocker = Blocker(
            "proof", worst.signature, needed, worst.blocker_class or "needs-helper-lemma"
        )
    work["next_action"] = "redraft" if worst.next_action == "redraft" else "stop"
    return contract.stuck(dispatch, blocker, **work)
