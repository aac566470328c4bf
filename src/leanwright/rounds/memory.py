"""What provers of one problem share: ten append-only channels, safe under `kill -9`."""

import fcntl
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from leanwright.errors import BadInput
from leanwright.rounds.ranking import scores
from leanwright.source.writer import lock_for, replace_atomically

SCHEMA = "leanwright-memory/v1"
CHANNELS = (
    *("immediate_conclusions", "toy_examples", "counterexamples", "big_decisions", "subgoals"),
    *("proof_steps", "failed_paths", "verification_reports", "branch_states", "events"),
)
Json = dict[str, Any]


def clean_id(problem_id: str) -> str:
    parts = [part.strip() for part in problem_id.replace("\\", "/").split("/")]
    if ".." in parts:
        raise BadInput(f"the problem id {problem_id!r} holds `..`; give one without it")
    cleaned = (re.sub(r"[^A-Za-z0-9.-]+", "_", part).strip("._") for part in parts)
    return "/".join(filter(None, cleaned)) or "problem"


class Memory:
    """Each problem has a folder under `root`."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def memory_init(self, problem_id: str, meta: Mapping[str, Any] | None = None) -> Json:
        folder, now = self._folder(problem_id), _now()
        folder.mkdir(parents=True, exist_ok=True)
        channels = {channel: self._path(problem_id, channel) for channel in CHANNELS}
        for path in channels.values():
            path.touch()
        with lock_for(meta_path := folder / "meta.json"):
            stored = self.meta(problem_id)
            merged = stored | dict(meta or {})
            merged |= {"schema": SCHEMA, "problem_id": clean_id(problem_id), "updated_at_utc": now}
            merged["created_at_utc"] = stored.get("created_at_utc", now)
            replace_atomically(meta_path, json.dumps(merged, ensure_ascii=False, indent=1).encode())
        return {
            "problem_id": clean_id(problem_id),
            "memory_dir": str(folder),
            "meta_path": str(meta_path),
            "channels": {channel: str(path) for channel, path in channels.items()},
        }

    def meta(self, problem_id: str) -> Json:
        path = self._folder(problem_id) / "meta.json"
        stored = (_object(path.read_bytes()) if path.is_file() else None) or {}
        if stored.get("schema", SCHEMA) != SCHEMA:
            raise BadInput(f"{path.parent} was written by another version; move it away")
        return stored

    def memory_append(self, problem_id: str, channel: str, record: object) -> Json:
        path = self._path(problem_id, channel)
        if not isinstance(record, dict):
            raise BadInput(f"a record must be a JSON object, not {type(record).__name__}")
        if not (path.parent / "meta.json").exists():
            self.memory_init(problem_id)
        entry = {"timestamp_utc": _now(), "channel": channel, "record": record}
        _append(path, entry)
        if channel != "events":
            event = {"timestamp_utc": _now(), "event_type": "memory_append", "channel": channel}
            _append(path.with_name("events.jsonl"), event)
        return {"status": "ok", "channel": channel, "path": str(path), "entry": entry}

    def branch_update(self, problem_id: str, branch_id: str, state: Mapping[str, Any]) -> Json:
        record = {"branch_id": branch_id, "state": dict(state)}
        return self.memory_append(problem_id, "branch_states", record)

    def memory_search(
        self,
        problem_id: str,
        query: str,
        channels: Sequence[str] | None = None,
        limit_per_channel: int = 10,
    ) -> Json:
        if not query.strip():
            raise BadInput("the query is blank; give some words to look for")
        if limit_per_channel < 1:
            raise BadInput(f"limit_per_channel is {limit_per_channel}; it must be at least 1")
        results: Json = {}
        for channel in CHANNELS[:-1] if channels is None else channels:
            lines = list(self._lines(problem_id, channel))
            records = [line.get("record", {**line, "timestamp_utc": None}) for line in lines]
            ranked = sorted(zip(scores(query, records), lines, strict=True), key=lambda h: -h[0])
            hits = [{"score": s, "item": line} for s, line in ranked[:limit_per_channel] if s > 0]
            results[channel] = {"count": len(hits), "results": hits}
        return {
            "problem_id": clean_id(problem_id),
            "query": query,
            "channels": list(results),
            "limit_per_channel": limit_per_channel,
            "count": sum(result["count"] for result in results.values()),
            "results_by_channel": results,
        }

    def records(
        self, problem_id: str, channel: str, during: tuple[float, float] | None = None
    ) -> list[Json]:
        """Oldest first. `during` is two Unix times."""
        lines = self._lines(problem_id, channel)
        if during:
            first, last = (datetime.fromtimestamp(at, UTC).isoformat() for at in during)
            lines = (line for line in lines if first <= str(line.get("timestamp_utc")) <= last)
        records = (line.get("record") for line in lines)
        return [record for record in records if isinstance(record, dict)]

    def _lines(self, problem_id: str, channel: str) -> Iterator[Json]:
        path = self._path(problem_id, channel)
        lines = path.read_bytes().split(b"\n") if path.is_file() else []
        return filter(None, map(_object, lines))

    def _folder(self, problem_id: str) -> Path:
        folder = self._root / clean_id(problem_id)
        if not folder.resolve().is_relative_to(self._root.resolve()):
            raise BadInput(f"{folder} leads out of {self._root}; remove the link")
        return folder

    def _path(self, problem_id: str, channel: str) -> Path:
        if channel not in CHANNELS:
            raise BadInput(f"no channel named {channel!r}; use one of {', '.join(CHANNELS)}")
        return self._folder(problem_id) / f"{channel}.jsonl"


def _now() -> str:
    return datetime.now(UTC).isoformat()


def _object(data: bytes) -> Json | None:
    try:
        value = json.loads(data)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def _append(path: Path, entry: Json) -> None:
    line = json.dumps(entry, ensure_ascii=False).encode() + b"\n"
    with path.open("a+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        size = file.seek(0, os.SEEK_END)
        # A writer that was killed may have left half a line, which must not swallow this one.
        is_torn = size > 0 and os.pread(file.fileno(), 1, size - 1) != b"\n"
        file.write(b"\n" * is_torn + line)
