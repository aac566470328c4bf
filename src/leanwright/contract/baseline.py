"""file-baseline/v1 as it arrives from outside. `source.baseline` records and checks files."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, StrictBool, StrictInt, StrictStr, field_validator

from leanwright.contract.model import Condition, Model
from leanwright.source.baseline import Baseline, FileRecord

# POSIX, drive-letter or UNC, whatever the host: a record may come from another machine.
ABSOLUTE = r"^(/|[A-Za-z]:[\\/]|\\\\)"
SHA256 = "^[0-9a-f]{64}$"

AbsolutePath = Annotated[StrictStr, Field(pattern=ABSOLUTE)]


class BaselineEntry(Model):
    set_exactly_when: ClassVar[Mapping[str, Condition]] = {
        "sha256": {"exists": (True,)},
        "size": {"exists": (True,)},
    }

    path: AbsolutePath
    realpath: AbsolutePath
    exists: StrictBool
    sha256: Annotated[StrictStr, Field(pattern=SHA256)] | None
    size: Annotated[StrictInt, Field(ge=0)] | None


class FileBaseline(Model):
    schema_: Literal["file-baseline/v1"] = Field(alias="schema")
    files: tuple[BaselineEntry, ...] = Field(json_schema_extra={"minItems": 1})

    @field_validator("files")
    @classmethod
    def _some_and_distinct(cls, files: tuple[BaselineEntry, ...]) -> tuple[BaselineEntry, ...]:
        if not files:
            raise ValueError("needs at least one entry")
        for key in ("path", "realpath"):
            [(name, count)] = Counter(getattr(file, key) for file in files).most_common(1)
            if count > 1:
                raise ValueError(f"{key} {name!r} appears {count} times; list each file once")
        return files

    @classmethod
    def of(cls, baseline: Baseline) -> Self:
        return cls.model_validate(baseline.to_json())

    def to_baseline(self) -> Baseline:
        return Baseline(tuple(FileRecord(**file.to_json()) for file in self.files))

    def require_listed(self, paths: Iterable[str]) -> None:
        if unlisted := set(paths) - {file.path for file in self.files}:
            raise ValueError(f"file_baseline has no entry whose path is one of {sorted(unlisted)}")
