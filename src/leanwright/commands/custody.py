"""What the workers that edit files share: they write only what they own, and only as it was."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from leanwright import contract
from leanwright.commands.scope import PLACE, Scope, resolve
from leanwright.contract import Dispatch, FileBaseline, Handoff
from leanwright.contract.answers import Work
from leanwright.contract.handoff import Artifact
from leanwright.errors import BadInput, FileChanged, LeanwrightError
from leanwright.lean.workspace import Workspace
from leanwright.source import baseline
from leanwright.source.diff import unified_diff
from leanwright.source.text import Source

DRIFT_ADVICE = "record a new baseline and run again, work serially, or use a separate worktree"


class Custody:
    def __init__(self, dispatch: Dispatch, workspace: Workspace) -> None:
        self.dispatch, self.workspace = dispatch, workspace
        self._owned = {Path(path).resolve(): path for path in dispatch.owned_files}

    def owns(self, path: Path) -> bool:
        return path.resolve() in self._owned

    def scope(self, named: str | None = None) -> Scope:
        """The dispatch's target, or the one named, less the files that it does not own."""
        target = named = named or self.dispatch.target
        place = PLACE.fullmatch(target)
        path = place.group(1) if place else target
        if (in_project := self.workspace.project.root / path).exists():
            target = f"{in_project}{target[len(path) :]}"
        scope = resolve(self.workspace, target)
        if not (files := [file for file in scope.files if self.owns(file)]):
            raise BadInput(f"owned_files: has no file of the target, {named}")
        return replace(scope, files=files)

    def require_unchanged(self) -> None:
        """Call it once the files are read. The writer then checks each against what was read."""
        checked = baseline.check(self.dispatch.file_baseline.to_baseline(), self._owned.values())
        if drifted := [
            f"{e.path} is {e.status}" for e in checked.entries if e.status != "unchanged"
        ]:
            raise FileChanged(f"{', '.join(drifted)}; {DRIFT_ADVICE}")

    def written(self, changes: Iterable[tuple[Source, Source]]) -> Work:
        """For each file's text before and after: the baseline advanced to just those bytes."""
        records = {file.path: file for file in self.dispatch.file_baseline.to_baseline().files}
        changed, diffs = [], []
        for before, after in changes:
            if before != after:
                changed.append(path := self._owned[after.path.resolve()])
                records[path] = baseline.of_content(path, after.raw.encode()).files[0]
                diffs.append(
                    unified_diff(before, after, self.workspace.project.name_of(after.path))
                )
        return {
            "files_changed": changed,
            "file_baseline": FileBaseline.of(baseline.Baseline(tuple(records.values()))),
            "artifacts": [Artifact(kind="unified-diff", content=diff) for diff in diffs],
        }


def in_custody(dispatch: Dispatch, job: Callable[[Custody], Handoff]) -> Handoff:
    """Opens the project of the owned files, and turns whatever the job raises into a handoff."""
    if not dispatch.owned_files:
        detail = (
            f"owned_files: is empty, but {dispatch.worker} edits files; list those it may write"
        )
        return contract.protocol_error(dispatch.to_json(), detail)
    try:
        with Workspace(dispatch.owned_files[0]) as workspace:
            custody = Custody(dispatch, workspace)
            custody.require_unchanged()
            return job(custody)
    except BadInput as error:
        return contract.protocol_error(dispatch.to_json(), str(error))
    except LeanwrightError as error:
        return contract.stopped(dispatch, "operational-error", str(error))
