"""The parent's side of the contract: one dispatch for each error of a declaration."""

import tempfile
from dataclasses import dataclass, field

from leanwright import contract
from leanwright.contract import Dispatch, FileBaseline, Handoff
from leanwright.editing.draft import Draft, Problem
from leanwright.lean.classify import classify
from leanwright.lean.driver_process import Stopped
from leanwright.repair import limits
from leanwright.repair.diffs import DiffMismatch, patched
from leanwright.repair.worker import OVERSIZE, Aids, repair_error
from leanwright.source import baseline

MAX_OVERSIZE_LINES = 25
"""A worker stops at five lines. Where nothing smaller works, its parent takes up to this many."""
CONFIRM_SECONDS = 120.0
LEAST_ADVISED_SECONDS = 0.1
"""With a model, each error has its turn, even once an earlier one has used up the time."""


@dataclass
class Case:
    """One failing declaration, over all the rounds of a run."""

    file: str
    seconds_left: float
    handoff: Handoff | None = None
    """The latest."""
    seen: tuple[str, ...] = ()
    """The text and the errors at the latest dispatch."""
    methods: list[str] = field(default_factory=list)
    reason: str = ""


def mend(case: Case, draft: Draft, aids: Aids) -> Draft | None:
    """The declaration with no error left, or None with `case.reason` set."""
    clock, seconds = draft.document.clock(), case.seconds_left
    try:
        while draft.problems:
            dispatch = _dispatch(case, draft, draft.problems[0])
            if contract.rerun_refusal(dispatch, case.handoff):
                return None
            left = max(seconds - clock(), LEAST_ADVISED_SECONDS * bool(aids.advisers))
            if left <= 0:
                case.reason = "its time ran out; raise --hole-time"
                return None
            case.handoff = repair_error(dispatch, draft, left, aids)
            mended = _accept(case, draft, dispatch, case.handoff)
            if mended is None:
                return None
            draft = mended
        return draft
    finally:
        case.seconds_left = seconds - clock()


def _dispatch(case: Case, draft: Draft, problem: Problem) -> Dispatch:
    """The baseline is of the working copy, which holds the patches accepted so far."""
    source, line, last = draft.source, problem.message.start.line, case.handoff
    seen = (draft.text, *(problem.text for problem in draft.problems))
    delta = [] if last is None or seen == case.seen else ["the source or its diagnostics changed"]
    case.seen = seen
    context, turnstile, goal = problem.text.partition("⊢")
    error = {
        "errorType": classify(problem.message),
        "message": problem.text,
        "file": case.file,
        "line": line,
        "goal": (turnstile + goal).partition("\n\n")[0],
        "localContext": context.splitlines()[1:] if turnstile else [],
    }
    return Dispatch.model_validate(
        {
            "schema": "run-contract/v1",
            "record": "dispatch",
            "target": f"{case.file}:{draft.name}",
            "scope": "sorry",
            "mode": "autoprove",
            "worker": "proof-repair",
            "parameters": {"error": error},
            "capabilities": ["lean", "search"],
            "file_baseline": FileBaseline.of(baseline.of_content(source.path, source.raw.encode())),
            "owned_files": [],
            "prior_blocker": last and last.blocker_signature,
            "evidence_delta": delta,
            "budget": {"max_cycles": 1, "max_stuck_cycles": None, "runtime": None},
            "context": {
                "prior_failure": case.reason or None,
                "goal_state": error["goal"] or None,
                "diagnostics": [problem.message.summary for problem in draft.problems],
                "code_actions": [],
                "search_results": [],
                "candidates_tested": [],
                "scratch_location": tempfile.gettempdir(),
            },
        }
    )


def _accept(case: Case, draft: Draft, dispatch: Dispatch, handoff: Handoff) -> Draft | None:
    """Takes nothing on the worker's word."""
    if faults := contract.handoff_errors(dispatch, handoff):
        case.reason = f"the worker broke the contract: {faults[0]}"
        return None
    best = handoff.best_candidates[0] if handoff.best_candidates else None
    if best and handoff.status == "solved":
        diff, most, method = handoff.artifacts[0].content, limits.MAX_LINES, best.outcome
    elif best and best.outcome == OVERSIZE:
        diff, most, method = best.candidate, MAX_OVERSIZE_LINES, "a larger patch"
    else:
        case.reason = "; ".join(handoff.failed_avenues) or str(handoff.stop_reason)
        return None
    try:
        edits = draft.edits_to(patched(draft.source, diff))
        mended = draft.edited(edits, CONFIRM_SECONDS)
    except (DiffMismatch, Stopped) as error:
        case.reason = f"its patch was not confirmed: {error}"
        return None
    size = limits.changed_lines(draft, mended)
    fault = limits.fault(draft, mended) or (size > most and f"it changes {size} lines")
    if fault or len(mended.problems) >= len(draft.problems):
        case.reason = f"its patch was turned down: {fault or 'an error remains'}"
        return None
    case.methods.append(method)
    return mended
