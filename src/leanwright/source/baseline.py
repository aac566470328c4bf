"""file-baseline/v1: what some files held at one moment, and whether they still hold it."""

import hashlib
import os
import stat
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from leanwright.errors import BadInput, EnvironmentFailure

PathLike = str | os.PathLike[str]
Status = Literal["error", "deleted", "retargeted", "created", "modified", "unchanged"]


@dataclass(frozen=True)
class FileRecord:
    path: str
    realpath: str
    exists: bool
    sha256: str | None
    size: int | None


@dataclass(frozen=True)
class Baseline:
    """At least one file, and no file under two names."""

    files: tuple[FileRecord, ...]

    def __post_init__(self) -> None:
        if not self.files:
            raise BadInput("a baseline needs at least one file; name one")
        seen: dict[str, FileRecord] = {}
        for file in self.files:
            if file.realpath in seen:
                first = seen[file.realpath].path
                raise BadInput(f"{first} and {file.path} are the same file; name it once")
            seen[file.realpath] = file

    def to_json(self) -> dict[str, Any]:
        return {"schema": "file-baseline/v1", "files": [asdict(file) for file in self.files]}


@dataclass(frozen=True)
class CheckedFile:
    path: str
    status: Status
    detail: str | None = None


@dataclass(frozen=True)
class BaselineCheck:
    entries: tuple[CheckedFile, ...]
    unchecked: tuple[str, ...]

    @property
    def result(self) -> Literal["error", "drift", "match"]:
        statuses = {entry.status for entry in self.entries}
        if "error" in statuses:
            return "error"
        return "match" if statuses == {"unchanged"} else "drift"

    def to_json(self) -> dict[str, Any]:
        return {
            "schema": "file-baseline-check/v1",
            "result": self.result,
            "entries": [
                {key: value for key, value in asdict(entry).items() if value is not None}
                for entry in self.entries
            ],
            "unchecked": list(self.unchecked),
        }


def record(paths: Iterable[PathLike]) -> Baseline:
    return Baseline(tuple(_read(path) for path in paths))


def of_content(path: PathLike, data: bytes) -> Baseline:
    """The baseline of bytes the caller has read, so that no edit can fall between the two."""
    return Baseline((_describe(path, data),))


def check(baseline: Baseline, only: Iterable[PathLike] = ()) -> BaselineCheck:
    chosen = _stored_paths(baseline, only) or {file.path for file in baseline.files}
    return BaselineCheck(
        entries=tuple(_compare(file) for file in baseline.files if file.path in chosen),
        unchecked=tuple(file.path for file in baseline.files if file.path not in chosen),
    )


def advance(baseline: Baseline, paths: Iterable[PathLike]) -> Baseline:
    """Accept what the named files hold now. The others keep their record, drifted or not."""
    chosen = _stored_paths(baseline, paths)
    return Baseline(tuple(_read(f.path) if f.path in chosen else f for f in baseline.files))


def _stored_paths(baseline: Baseline, paths: Iterable[PathLike]) -> set[str]:
    stored = {file.path for file in baseline.files}
    chosen = set()
    for name in (os.fspath(path) for path in paths):
        path = name if name in stored else _absolute(name)
        if path not in stored:
            raise BadInput(f"{name} is not in the baseline; name a path that it lists")
        chosen.add(path)
    return chosen


def _compare(before: FileRecord) -> CheckedFile:
    try:
        now = _read(before.path)
    except EnvironmentFailure as failure:
        return CheckedFile(before.path, "error", str(failure))
    return CheckedFile(before.path, _status(before, now))


def _status(before: FileRecord, now: FileRecord) -> Status:
    if before.exists and not now.exists:
        return "deleted"
    if before.realpath != now.realpath:
        return "retargeted"
    if now.exists and not before.exists:
        return "created"
    return "unchanged" if before.sha256 == now.sha256 else "modified"


def _read(path: PathLike) -> FileRecord:
    file = Path(_absolute(path))
    try:
        # Looked at first, because opening a named pipe would wait for ever.
        if not stat.S_ISREG(file.stat().st_mode):
            raise EnvironmentFailure(f"{file} is not a regular file; a baseline holds only those")
        return _describe(file, file.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return _describe(file, None)
    except (OSError, ValueError) as error:
        raise EnvironmentFailure(
            f"cannot read {file} ({error}); check the path and its permissions"
        ) from error


def _describe(path: PathLike, data: bytes | None) -> FileRecord:
    absolute = _absolute(path)
    real = os.path.realpath(absolute)
    if data is None:
        return FileRecord(absolute, real, exists=False, sha256=None, size=None)
    digest = hashlib.sha256(data).hexdigest()
    return FileRecord(absolute, real, exists=True, sha256=digest, size=len(data))


def _absolute(path: PathLike) -> str:
    return os.path.abspath(path)  # noqa: PTH100 - Path.resolve would follow links
