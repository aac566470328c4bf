"""What a parent checks beyond the form of a record: before it dispatches, and once answered."""

from leanwright.contract.dispatch import DeepParameters, Dispatch
from leanwright.contract.handoff import ERROR_STOPS, TASK_FIELDS, Handoff
from leanwright.invocation import duration_seconds


def rerun_refusal(dispatch: Dispatch, previous: Handoff | None) -> str | None:
    """Why this dispatch would only repeat the last failure, or None if it may go ahead."""
    if dispatch.evidence_delta or previous is None:
        return None
    same_task = _task(dispatch) == _task(previous)
    if previous.stop_reason in ERROR_STOPS and (same_task or None in _task(previous)):
        return (
            f"the last run ended in {previous.stop_reason} ({previous.stop_detail}); "
            "resolve that, and say how in evidence_delta"
        )
    if (
        same_task
        and previous.blocker_signature
        and dispatch.prior_blocker == previous.blocker_signature
    ):
        return (
            f"nothing has changed since the last run was blocked at {previous.blocker_signature}; "
            f"a rerun needs: {previous.new_evidence_required_for_rerun}"
        )
    return None


def budget_errors(dispatch: Dispatch) -> list[str]:
    """Budgets that are well formed but that no worker could keep to."""
    budget, parameters = dispatch.budget, dispatch.parameters
    counts = {
        "budget.max_cycles": budget.max_cycles,
        "budget.max_stuck_cycles": budget.max_stuck_cycles,
    }
    if isinstance(parameters, DeepParameters):
        counts["parameters.deep_budget.max_files"] = parameters.deep_budget.max_files
        counts["parameters.deep_budget.max_lines"] = parameters.deep_budget.max_lines
    errors = [f"{name}: must not be negative" for name, count in counts.items() if (count or 0) < 0]
    if budget.runtime is not None:
        try:
            duration_seconds(budget.runtime)
        except ValueError as error:
            errors.append(f"budget.runtime: {error}")
    return errors


def handoff_errors(dispatch: Dispatch, handoff: Handoff) -> list[str]:
    """Why the handoff is no fit answer to the dispatch. Only Lean can confirm `solved`."""
    # A worker that could not read its dispatch copies only part of it, and may fault its budget.
    refused = handoff.stop_reason == "protocol-error"
    errors = [] if refused else budget_errors(dispatch)
    for name, sent, copied in zip(TASK_FIELDS, _task(dispatch), _task(handoff), strict=True):
        if copied not in (sent, None):
            errors.append(f"{name}: is {copied!r}, but the dispatch had {sent!r}")
    if set(handoff.files_owned) != set(dispatch.owned_files) and (
        handoff.files_owned or not refused
    ):
        errors.append("files_owned: differs from the dispatch's owned_files")
    patch_only = dispatch.worker == "proof-repair"
    writable = () if patch_only else handoff.files_owned
    errors += [
        f"files_changed: the worker had no right to write {path!r}"
        for path in handoff.files_changed
        if path not in writable
    ]
    if patch_only and handoff.file_baseline not in (dispatch.file_baseline, None):
        errors.append("file_baseline: proof-repair must return the baseline that it was sent")
    return errors


def _task(record: Dispatch | Handoff) -> tuple[str | None, ...]:
    return tuple(getattr(record, name) for name in TASK_FIELDS)
