"""The cycle's counters and limits, kept on disk for an agent that runs the cycle itself."""

import uuid
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from leanwright.errors import BadInput
from leanwright.source.writer import lock_for, replace_atomically
from leanwright.state.counters import Counters, Limits, StopReason
from leanwright.state.folder import state_folder

Event = Literal["progress", "stuck", "deep", "status"]


class Standing(BaseModel):
    run_id: str
    stop_reason: StopReason | None
    deep_granted: bool
    counters: Counters
    limits: Limits


class _Stored(BaseModel):
    version: Literal["leanwright-cycle/v1"] = "leanwright-cycle/v1"
    counters: Counters
    limits: Limits


def start(root: Path, limits: Limits) -> Standing:
    run_id = uuid.uuid4().hex[:12]
    _save(_path(root, run_id), _Stored(counters=Counters(), limits=limits))
    return record(root, run_id, "status")


def record(root: Path, run_id: str, event: Event) -> Standing:
    """`progress` and `stuck` end a cycle, and `deep` asks for a deep attempt in this one.

    Once a limit is reached, nothing more is counted or granted.
    """
    if not (run_id.isalnum() and (path := _path(root, run_id[:64])).is_file()):
        raise BadInput(f"there is no run {run_id[:64]!r}; start one")
    with lock_for(path):
        try:
            stored = _Stored.model_validate_json(path.read_bytes())
        except ValidationError as error:
            raise BadInput(f"{path} is damaged or of another version; start a new run") from error
        counters, limits, granted = stored.counters, stored.limits, False
        if event != "status" and not counters.limit_reached(limits):
            if event != "deep":
                counters.end_cycle(stuck=event == "stuck")
            elif granted := counters.may_go_deep(limits):
                counters.count_deep_run()
            _save(path, stored)
    return Standing(
        run_id=run_id,
        stop_reason=counters.limit_reached(limits),
        deep_granted=granted,
        counters=counters,
        limits=limits,
    )


def _path(root: Path, run_id: str) -> Path:
    return state_folder(root, "cycles") / f"{run_id}.json"


def _save(path: Path, stored: _Stored) -> None:
    replace_atomically(path, stored.model_dump_json().encode())
