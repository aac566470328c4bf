"""A worker's side: reading a dispatch, and a handoff for each way that the work can end."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypedDict, Unpack

from pydantic import ValidationError

from leanwright.contract.baseline import FileBaseline
from leanwright.contract.checks import budget_errors
from leanwright.contract.dispatch import Dispatch
from leanwright.contract.handoff import (
    TASK_FIELDS,
    Artifact,
    BlockerClass,
    BlockerKind,
    Candidate,
    Evidence,
    Handoff,
    NextAction,
    StopReason,
)
from leanwright.contract.validation import describe, load_json
from leanwright.errors import BadInput

# Each handoff field that is copied, and the dispatch field that it is copied from.
_COPIED = {name: name for name in (*TASK_FIELDS, "file_baseline")} | {"files_owned": "owned_files"}

_BLANK: Mapping[str, object] = {
    "schema": "run-contract/v1",
    "record": "handoff",
    **dict.fromkeys([*Handoff.set_exactly_when, *Handoff.null_only_when]),
    **dict.fromkeys(["attempted_tools", "failed_avenues", "best_candidates", "artifacts"], ()),
    **dict.fromkeys(["files_owned", "files_changed"], ()),
    "evidence": Evidence(
        queries=(), top_candidates=(), attempts=(), goal_delta=None, diagnostic_delta=None
    ),
}


@dataclass(frozen=True)
class Blocker:
    kind: BlockerKind
    signature: str
    evidence_required: str
    proof_class: BlockerClass | None = None


class Work(TypedDict, total=False):
    """What the worker did. A baseline left out is the dispatch's; the rest default to empty."""

    attempted_tools: Sequence[str]
    failed_avenues: Sequence[str]
    best_candidates: Sequence[Candidate]
    evidence: Evidence
    files_changed: Sequence[str]
    file_baseline: FileBaseline
    artifacts: Sequence[Artifact]
    next_action: NextAction


def receive(text: str | bytes) -> Dispatch | Handoff:
    """The dispatch in the text or, if it is unusable, the protocol error to send back."""
    try:
        value = load_json(text)
    except BadInput as error:
        return protocol_error(None, str(error))
    try:
        dispatch = Dispatch.model_validate(value)
    except ValidationError as error:
        return protocol_error(value, "; ".join(describe(error)))
    errors = budget_errors(dispatch)
    return protocol_error(value, "; ".join(errors)) if errors else dispatch


def solved(dispatch: Dispatch, **work: Unpack[Work]) -> Handoff:
    return _answer(dispatch, None, {"status": "solved", "next_action": "continue", **work})


def stuck(dispatch: Dispatch, blocker: Blocker, **work: Unpack[Work]) -> Handoff:
    return _answer(dispatch, blocker, {"status": "stuck", "next_action": "stop", **work})


def stopped(
    dispatch: Dispatch,
    reason: StopReason,
    detail: str | None = None,
    blocker: Blocker | None = None,
    **work: Unpack[Work],
) -> Handoff:
    """An error stop needs `detail`, and `max-stuck` needs `blocker`."""
    return _answer(dispatch, blocker, {**_stop(reason, detail), **work})


def protocol_error(received: object, detail: str) -> Handoff:
    """A valid answer to any JSON value, which echoes those fields of it that are well formed."""
    fields = {**_BLANK, **_stop("protocol-error", detail)}
    for name, origin in _COPIED.items():
        if isinstance(received, dict) and origin in received:
            with suppress(ValidationError):
                fields = Handoff.model_validate({**fields, name: received[origin]}).to_json()
    return Handoff.model_validate(fields)


def _stop(reason: StopReason, detail: str | None) -> dict[str, object]:
    out_of_budget = reason in ("max-cycles", "max-runtime")
    return {
        "status": "stopped",
        "stop_reason": reason,
        "stop_detail": detail,
        "next_action": "continue" if out_of_budget else "stop",
    }


def _answer(dispatch: Dispatch, blocker: Blocker | None, ending: Mapping[str, object]) -> Handoff:
    fields = {**_BLANK, **{name: getattr(dispatch, origin) for name, origin in _COPIED.items()}}
    if blocker:
        fields |= {
            "blocker_kind": blocker.kind,
            "blocker_class": blocker.proof_class,
            "blocker_signature": blocker.signature,
            "new_evidence_required_for_rerun": blocker.evidence_required,
        }
    return Handoff.model_validate({**fields, **ending})
