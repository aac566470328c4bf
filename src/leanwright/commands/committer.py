"""The checkpoint phase: commits what a cycle wrote, and nothing else."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from leanwright.commands.file_work import FileWork
from leanwright.errors import EnvironmentFailure
from leanwright.lean.import_graph import ImportGraph
from leanwright.lean.workspace import Workspace
from leanwright.source.git import Change, Repository, is_distrusted
from leanwright.source.scan import lean_files
from leanwright.state.phases import phase

SUBJECT_COLUMNS = 72
OWN_COMMIT = ("fill:", "disprove:", "draft:")


class Committer:
    def __init__(
        self, workspace: Workspace, approves: Callable[[str], bool] = lambda subject: True
    ) -> None:
        """`approves` is given each commit's subject."""
        self._workspace, self._approves = workspace, approves
        self._repository = Repository.holding(workspace.project.root / "lakefile")
        self._importers = Importers(workspace)
        self.commits: list[str] = []
        self.notes: list[str] = []
        if self._repository is None and is_distrusted(workspace.project.root):
            self.notes.append("nothing is committed: add this repository to git's safe.directory")
        self._ours: dict[Path, bool] = {}
        self._new: set[Path] = set()
        self._left_out: set[Path] = set()

    def before_work(self, work: FileWork) -> None:
        """Only a file that git has as it is now, or that we are to make, can be committed later."""
        path, repository = work.source.path, self._repository
        if repository and path not in self._ours:
            is_inside = path.resolve().is_relative_to(repository.root)
            if is_inside and not path.exists() and repository.committed(path) is None:
                self._new.add(path)
            self._ours[path] = path in self._new or (is_inside and repository.is_clean(path))

    @phase("commit")
    def commit(self, works: Sequence[FileWork], checkpoint: bool) -> None:
        """Fills get a commit for each file. Other edits share one, if `checkpoint` is on."""
        ready = self._building([w for w in works if w.uncommitted and self._may_commit(w)])
        fills = [
            work for work in ready if any(line.startswith(OWN_COMMIT) for line in work.uncommitted)
        ]
        for work in fills:
            self._commit([work], work.uncommitted[0])
        others = [work for work in ready if work not in fills]
        if others and checkpoint:
            self._commit(others, f"checkpoint(lean4): {others[0].uncommitted[0]}")

    def give_up(self, works: Sequence[FileWork]) -> None:
        self.notes += [
            f"{work.name} was edited but not committed: the run was stopped"
            for work in works
            if work.uncommitted and self._repository and work.source.path not in self._left_out
        ]

    def _commit(self, works: list[FileWork], subject: str) -> None:
        assert self._repository
        # The user may have edited one while its importers were being built.
        if not (works := [work for work in works if self._may_commit(work)]):
            return
        changes = [line for work in works for line in work.uncommitted]
        more = f" and {len(changes) - 1} more" if len(changes) > 1 else ""
        subject = subject[: SUBJECT_COLUMNS - len(more)].rstrip() + more
        message = "\n".join([subject, "", *changes]) if more else subject
        refusal = None if self._approves(subject) else "you declined"
        try:
            if not refusal:
                paths = [work.source.path for work in works]
                edits = [Change(p, "untracked" if p in self._new else "modified") for p in paths]
                made = self._repository.commit_changes(edits, message)
                self._new.difference_update(paths)
                self.commits.append(f"{made} {subject}")
        except EnvironmentFailure as failure:
            refusal = str(failure)
        for work in works:
            work.uncommitted.clear()
            if refusal:
                self._leave_out(work, refusal)

    def _leave_out(self, work: FileWork, reason: str) -> None:
        """For the rest of the run, since a later commit would take these edits with it."""
        self.notes.append(f"{work.name} was edited but not committed: {reason}")
        self._left_out.add(work.source.path)
        work.uncommitted.clear()

    def _may_commit(self, work: FileWork) -> bool:
        path = work.source.path
        if self._repository is None or path in self._left_out:
            return False
        is_as_written = path.is_file() and path.read_bytes() == work.source.raw.encode()
        if not (is_ours := bool(self._ours.get(path)) and is_as_written):
            self._leave_out(work, "it had uncommitted changes, or git does not track it")
        return is_ours

    def _building(self, works: list[FileWork]) -> list[FileWork]:
        """Those whose importers build. Lake is asked about all at once, then about halves."""
        if not works:
            return []
        importers = self._importers.of([work.source.path for work in works])
        errors = self._workspace.project.build_errors(importers, self._workspace.jobs)
        if not errors:
            return works
        if half := len(works) // 2:
            return self._building(works[:half]) + self._building(works[half:])
        self._leave_out(works[0], f"the modules that import it do not build:\n{errors}")
        return []


class Importers:
    """The project's files that import some others. It reads the headers once."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def of(self, paths: Sequence[Path]) -> list[Path]:
        return sorted(self._graph.importers_of(path.resolve() for path in paths))

    @cached_property
    def _graph(self) -> ImportGraph:
        project = self._workspace.project
        files = lean_files(project.root) if project.uses_lake else []
        return self._workspace.imports_among([file.resolve() for file in files])
