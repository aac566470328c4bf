"""A problem's blueprint on its way from draft to accepted."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from leanwright.errors import BadInput
from leanwright.literature.blueprint import layout_faults
from leanwright.literature.reading import decoded
from leanwright.rounds.memory import Memory, clean_id
from leanwright.rounds.prose.verdict import Verdict
from leanwright.source.writer import replace_atomically


class Unfit(BadInput):
    """A draft that is not worth a verifier's time."""


class Results:
    def __init__(self, root: Path, memory: Memory, problem_id: str, statement: str) -> None:
        self._memory, self._id, self._statement = memory, problem_id, statement
        self.folder = root / "results" / clean_id(problem_id)
        self.draft = self.folder / "blueprint.md"
        self.accepted = self.folder / "blueprint_verified.md"

    @property
    def is_solved(self) -> bool:
        """The accepted text is still there, and still proves the problem as it now reads."""
        text = _read(self.accepted)
        is_intact = _digest(text) == self._memory.meta(self._id).get("accepted_sha256")
        return is_intact and not any(layout_faults(text, self._statement))

    @property
    def pending(self) -> str | None:
        """A draft that has had no verdict."""
        text = _read(self.draft)
        return text if text and _digest(text) not in self._rejected() else None

    def require_fit(self, text: str) -> None:
        if faults := list(layout_faults(text, self._statement)):
            raise Unfit(f"the blueprint was not verified: {'; '.join(faults)}")
        if findings := self._rejected().get(_digest(text)):
            raise Unfit(f"this blueprint has already been rejected ({findings}); change it first")

    def submit(self, text: str, judge: Callable[[str, str], Verdict]) -> Verdict:
        """Raises `Unfit`, and whatever `judge` raises; the draft is kept then."""
        self.require_fit(text)
        self._write_draft(text)
        verdict = judge(self._statement, text)
        self._memory.memory_append(self._id, "verification_reports", verdict.as_received())
        if verdict.verdict == "correct":
            self._write_draft(text)  # someone may have edited it while the verifier read
            self._set_aside(self.accepted)
            self._memory.memory_init(self._id, {"accepted_sha256": _digest(text)})
            self.draft.replace(self.accepted)
        else:
            rejected = self._rejected() | {_digest(text): "; ".join(verdict.findings)}
            self._memory.memory_init(self._id, {"rejected_sha256": rejected})
        return verdict

    def _rejected(self) -> dict[str, str]:
        """The findings on each rejected text, by its digest."""
        return dict(self._memory.meta(self._id).get("rejected_sha256", {}))

    def _write_draft(self, text: str) -> None:
        if _read(self.draft) != text:
            self._set_aside(self.draft)
        self.folder.mkdir(parents=True, exist_ok=True)
        replace_atomically(self.draft, text.encode())

    def _set_aside(self, path: Path) -> None:
        """No blueprint is ever lost, since a person may have worked on it."""
        if path.is_file():
            (earlier := self.folder / "earlier").mkdir(exist_ok=True)
            path.replace(earlier / f"{hashlib.sha256(path.read_bytes()).hexdigest()[:12]}.md")


def _read(path: Path) -> str:
    return decoded(path.read_bytes(), str(path)) if path.is_file() else ""


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
