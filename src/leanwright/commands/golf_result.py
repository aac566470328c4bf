"""What `golf` is asked, and what it reports."""

from dataclasses import dataclass

from pydantic import BaseModel

from leanwright.commands.each_file import FileFailure, exit_code
from leanwright.commands.options import ProvingOptions
from leanwright.golf.file import SearchMode
from leanwright.models import Models, Usage
from leanwright.source.text import Source


@dataclass(frozen=True)
class GolfOptions:
    search: SearchMode = "quick"
    dry_run: bool = False
    max_delegates: int = 2
    """How many files are worked on at once, within the workspace's `jobs`."""
    hole_time: float = ProvingOptions.hole_time
    """Seconds for each proof."""
    models: Models | None = None
    runtime: float | None = None
    """Seconds on the wall's clock, after which nothing more is tried."""


class Size(BaseModel):
    tokens: int = 0
    lines: int = 0
    heartbeats: int = 0

    def __add__(self, other: "Size") -> "Size":
        return Size(**{name: value + getattr(other, name) for name, value in self})

    def __sub__(self, other: "Size") -> "Size":
        return Size(**{name: value - getattr(other, name) for name, value in self})


class GolfedProof(BaseModel):
    file: str
    line: int
    """In the file as it was."""
    declaration: str
    before: Size
    after: Size
    patterns: list[str]
    diff: str


class Skip(BaseModel):
    file: str
    declaration: str | None = None
    """None if the whole file was left as it was."""
    reason: str


class Opportunity(BaseModel):
    file: str
    line: int
    pattern: str
    suggestion: str


class GolfResult(BaseModel):
    proofs: list[GolfedProof] = []
    """Those that got shorter."""
    before: Size = Size()
    """Of every tactic proof in scope, shortened or not."""
    after: Size = Size()
    simplifications: int = 0
    speed_cleanups: int = 0
    syntax_cleanups: int = 0
    skips: list[Skip] = []
    failures: list[FileFailure] = []
    files_touched: list[str] = []
    notes: list[str] = []
    diff: str = ""
    usage: Usage | None = None
    interrupted: bool = False

    @property
    def skipped_files(self) -> list[Skip]:
        return [skip for skip in self.skips if skip.declaration is None]

    @property
    def exit_code(self) -> int:
        return exit_code(self.failures, bool(self.skipped_files) or self.interrupted)


class GolfProgress:
    """Hears how a run is going, from any thread. This one says nothing."""

    def file_ended(self, file: str, before: Size, after: Size) -> None: ...

    def written(self, before: Source, after: Source) -> None: ...
