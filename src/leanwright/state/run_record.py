"""The record of one run: `.leanwright/runs/<id>.json`, replaced whole at the end of each cycle."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, ValidationError

from leanwright.errors import BadInput
from leanwright.source.writer import replace_atomically
from leanwright.state.counters import Counters
from leanwright.state.folder import state_folder
from leanwright.state.phases import phase_seconds

SCHEMA = "leanwright-run/v1"
Seconds = Annotated[float, Field(ge=0, lt=1e10)]
UnixTime = Seconds


class TreeLink(BaseModel):
    """A problem's memory outlives a run, so a tree is what was added to it between two times."""

    problem_id: str
    began: UnixTime
    ended: UnixTime

    @classmethod
    @contextmanager
    def around(cls, problem_id: str) -> Iterator[Self]:
        link = cls(problem_id=problem_id, began=time.time(), ended=time.time())
        try:
            yield link
        finally:
            link.ended = time.time()


class _Start(BaseModel):
    started: UnixTime


class RunRecord(BaseModel):
    command: str
    counters: _Start
    summary: dict[str, Any]
    """The command's result, as `--json` prints it."""
    seconds: Seconds | None = None
    phases: dict[str, Seconds] = {}


def save_run(root: Path, command: str, counters: Counters, summary: dict[str, Any]) -> list[str]:
    """Returns a note if it could not be saved, which is no reason to lose the result."""
    began = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(counters.started))
    name = f"{began}-{int(counters.started % 1 * 1e6):06}-{os.getpid()}.json"
    record = {
        "schema": SCHEMA,
        "command": command,
        "counters": counters.to_json(),
        "seconds": round(max(0, counters.elapsed), 3),
        "phases": phase_seconds(),
        "summary": summary,
    }
    text = json.dumps(record, ensure_ascii=False, indent=1)
    try:
        replace_atomically(state_folder(root, "runs") / name, text.encode())
    except OSError as error:
        return [f"the run's record was not saved: {error}"]
    return []


def stored_runs(root: Path) -> list[Path]:
    """In the order in which they began."""
    return sorted((root / ".leanwright" / "runs").glob("*.json"))


def load_run(path: Path) -> RunRecord:
    try:
        stored = json.loads(path.read_bytes())
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}; check the path") from error
    except (ValueError, RecursionError) as error:
        raise damaged(path, "it is not JSON") from error
    schema = stored.get("schema") if isinstance(stored, dict) else None
    if schema != SCHEMA:
        if str(schema).startswith("leanwright-run/"):
            raise BadInput(f"{path} is a {schema} record; upgrade leanwright to read it")
        raise damaged(path, f"its schema is not {SCHEMA}")
    try:
        return RunRecord.model_validate(stored)
    except ValidationError as error:
        raise damaged(path, error) from error


def damaged(path: Path, fault: str | ValidationError) -> BadInput:
    if isinstance(fault, ValidationError):
        first = fault.errors()[0]
        fault = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    return BadInput(f"{path} is no run's record ({fault}); `leanwright report --list` names others")
