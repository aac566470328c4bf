"""What the phases of one proving run share."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from leanwright.commands.each_file import each_file
from leanwright.commands.file_work import FileWork, Task
from leanwright.commands.guide import Guide
from leanwright.commands.model_turns import awaits_model
from leanwright.commands.options import ProvingOptions
from leanwright.commands.scope import Scope
from leanwright.commands.summary import Progress
from leanwright.gate.survey import Survey, survey
from leanwright.lean.workspace import Workspace
from leanwright.source.text import Source
from leanwright.state.counters import Counters

T = TypeVar("T")

# Without one of these words there is no token to replace. Lean says which of them are holes.
MAY_HAVE_HOLE = re.compile("sorry|admit|stop")


class RunState:
    def __init__(
        self,
        workspace: Workspace,
        scope: Scope,
        options: ProvingOptions,
        progress: Progress,
        guide: Guide,
    ) -> None:
        self.workspace, self.scope, self.options = workspace, scope, options
        self.progress, self.guide = progress, guide
        self.counters = Counters()
        self.notes = list(scope.notes)
        self.model_order: dict[Task, int] = {}
        """The holes that a revised plan gives the model first."""
        sources, self.failures = each_file(workspace, scope.files, Source.read)
        name_of = workspace.project.name_of
        self.works = {
            path: FileWork(source, source, name_of(path)) for path, source in sources.items()
        }
        self.imports = workspace.imports_among(list(sources.values()))
        wordy = [path for path, source in sources.items() if MAY_HAVE_HOLE.search(source.text)]
        for path in workspace.project.built_without_holes(wordy if scope.line is None else []):
            self.works[path].tasks = []

    @property
    def sound(self) -> dict[Path, FileWork]:
        """The files that have not failed."""
        failed = {failure.file for failure in self.failures}
        return {path: work for path, work in self.works.items() if work.name not in failed}

    def each(self, files: Sequence[Path], job: Callable[[Path], T]) -> dict[Path, T]:
        """In import order. A file that fails takes no further part in the run."""
        results, failures = each_file(self.workspace, files, job, self.imports)
        self.failures += failures
        return results

    def is_pending(self, task: Task) -> bool:
        """Whether something is left to try on an open hole."""
        return task.awaits_search(self.options.hole_time) or awaits_model(task, self.options)

    def pending_files(self) -> list[Path]:
        """The largest first, so that none ends up alone."""
        files = [path for path, work in self.sound.items() if self._has_work(work)]
        return sorted(files, key=lambda path: -len(self.works[path].source.raw))

    def _has_work(self, work: FileWork) -> bool:
        if self.options.repair_only:
            return False
        if work.tasks is None:
            return self.scope.line is not None or bool(MAY_HAVE_HOLE.search(work.source.text))
        return any(map(self.is_pending, work.open_tasks))

    def list_holes(self, files: Iterable[Path]) -> None:
        def look(path: Path) -> None:
            with self.workspace.open(self.works[path].source) as document:
                self.works[path].list_holes(document, self.scope, self.options)

        self.each([path for path in files if self.works[path].tasks is None], look)

    def survey(self, unsettled: Iterable[Path] = ()) -> None:
        """Nothing is called done on the driver's word, so files not yet gated are compiled.

        Those that are `unsettled`, or import one that is, wait: they may yet change.
        """
        project, works, waiting = self.workspace.project, self.works, set(unsettled)

        def look(path: Path) -> None:
            work = works[path]
            if work.survey is None:
                work.survey = Survey([], []) if path in clean else survey(project, work.source)
            imports = [works[other] for other in self.imports[path]] if work.tasks else []
            work.discharge(project, imports, self.options.allow_native)

        waiting |= self.imports.importers_of(waiting)
        files = [path for path in self.sound if path not in waiting]
        clean = self.workspace.clean_files([path for path in files if not works[path].survey])
        self.failures += each_file(self.workspace, files, look)[1]
