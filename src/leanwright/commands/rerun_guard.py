"""Keeps a run from repeating a search that failed, while nothing that bears on it has changed."""

import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

import leanwright
from leanwright.commands.file_work import FileWork, Task
from leanwright.commands.model_turns import awaits_model
from leanwright.commands.reviewing.blockers import Blocker
from leanwright.commands.run_state import RunState
from leanwright.source.stamp import stamp
from leanwright.source.writer import replace_atomically
from leanwright.state.folder import state_folder

NEEDED = "a changed file or import, a larger --hole-time, another --deep, or a model"


class _Blocked(BaseModel):
    blocker: Blocker
    hole_time: float
    tried: dict[str, int]


class _Stored(BaseModel):
    version: Literal["leanwright-stuck/v1"] = "leanwright-stuck/v1"
    text: str
    setting: str
    holes: dict[int, _Blocked]
    """By offset."""


class RerunGuard:
    """It knows only plain search, which repeats itself. Deep mode resumes, and a model varies."""

    def __init__(self, state: RunState) -> None:
        self._state = state
        self._seen: set[Path] = set()
        self.refused: dict[Task, Blocker] = {}
        """Each with its record from the run in which it was stuck."""

    def screen(self, files: list[Path]) -> bool:
        """Takes the holes that are refused out of the run. False if the user would restate one."""
        state = self._state
        fresh = [path for path in files if path not in self._seen]
        self._seen.update(fresh)
        known = {path: stored for path in fresh if (stored := self._load(state.works[path]))}
        state.list_holes(known)
        for path, stored in known.items():
            work = state.works[path]
            for task in work.open_tasks if stored.setting == self._setting(work) else ():
                blocked = stored.holes.get(task.offset)
                if blocked is None or blocked.hole_time < state.options.hole_time:
                    continue
                refusal = f"not tried again, as it was stuck in the last run; it needs {NEEDED}"
                has_model = awaits_model(task, state.options)  # which is still to be asked
                answer = "review" if has_model else state.guide.on_rerun(task.result, refusal)
                if answer == "restate":
                    return False
                if answer == "review":
                    task.prover.seconds_spent, task.may_go_deep = blocked.hole_time, False
                    task.result.note, task.result.tried = refusal, blocked.tried
                    self.refused[task] = blocked.blocker
        return True

    def remember(self, work: FileWork, stuck: dict[Task, Blocker]) -> None:
        """Only if the run changed nothing that the holes could use, for that is new evidence."""
        state = self._state
        if not any(task in stuck for task in work.open_tasks):
            return
        around = [work, *(state.works[path] for path in state.imports[work.source.path])]
        holes = {
            task.offset: _Blocked(
                blocker=blocker,
                hole_time=max(state.options.hole_time, task.prover.seconds_spent * refused),
                tried=task.result.tried,
            )
            for task in work.open_tasks
            if (blocker := stuck.get(task))
            and ((refused := task in self.refused) or not task.result.note)
        }
        if holes and not state.options.dry_run and not any(w.changed_at for w in around):
            stored = _Stored(
                text=_digest(work.source.raw), setting=self._setting(work), holes=holes
            )
            with suppress(OSError):  # the next run then searches again
                state_folder(state.workspace.project.root, "stuck")
                replace_atomically(self._path(work), stored.model_dump_json().encode())

    def _load(self, work: FileWork) -> _Stored | None:
        try:
            stored = _Stored.model_validate_json(self._path(work).read_bytes())
        except (OSError, ValidationError):
            return None
        return stored if stored.text == _digest(work.source.raw) else None

    def _path(self, work: FileWork) -> Path:
        root = self._state.workspace.project.root
        return root / ".leanwright" / "stuck" / f"{_digest(work.name)[:16]}.json"

    def _setting(self, work: FileWork) -> str:
        """Lake has just built the file's imports, so an edit to any of them shows."""
        project, options = self._state.workspace.project, self._state.options
        if work.known_setup is None:
            return ""
        header, setup = work.known_setup
        imports = [(olean := project.olean_of(name)) and stamp(olean) for name in header.imports]
        means = options.deep, options.limits.max_deep_per_cycle, options.allow_native, _engine()
        return _digest(repr((imports, setup["options"], project.toolchain, means)))


@cache
def _engine() -> str:
    """An upgrade is new evidence too."""
    files = sorted(Path(leanwright.__file__).parent.rglob("*.py"))
    return _digest(repr([stamp(file) for file in files]))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
