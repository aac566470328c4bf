"""`repair`: mends the broken declarations of a file or a project, in import order."""

import json
import threading
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path

from leanwright.commands.each_file import FileFailure, each_file
from leanwright.commands.file_work import FileWork
from leanwright.commands.repair_file import FileRepair
from leanwright.commands.repair_result import RepairOptions, RepairProgress, RepairResult
from leanwright.commands.scope import Scope, resolve
from leanwright.commands.spreading.parent import spread
from leanwright.lean.import_graph import ImportGraph
from leanwright.lean.scratch_build import ScratchBuild
from leanwright.lean.workspace import Workspace
from leanwright.repair.asking import advisers_of
from leanwright.repair.leads import Trial
from leanwright.repair.worker import Aids
from leanwright.source.diff import unified_diff
from leanwright.source.text import Source
from leanwright.state.counters import Counters
from leanwright.state.folder import state_folder
from leanwright.state.phases import timed
from leanwright.state.run_record import save_run

ATTEMPT_LOG = "repair-attempts.jsonl"


@timed()
def repair(
    workspace: Workspace,
    target: str | Path | None = None,
    options: RepairOptions | None = None,
    progress: RepairProgress | None = None,
) -> RepairResult:
    """`target` is a file, a folder, `File.lean:LINE` or a declaration; by default the project."""
    scope, counters = resolve(workspace, target), Counters()
    options = options or RepairOptions()
    sources, unread = each_file(workspace, scope.files, Source.read)
    name_of = workspace.project.name_of
    works = {path: FileWork(source, source, name_of(path)) for path, source in sources.items()}
    imports = workspace.imports_among(list(sources.values()))
    repairer = Repairer(workspace, scope, works, imports, options)
    interrupted = False
    with closing(repairer):
        try:
            repairer.run(list(works), progress or RepairProgress())
        except KeyboardInterrupt:
            interrupted = True
    result = repairer.result()
    result.failures, result.interrupted = [*unread, *result.failures], interrupted
    if result.declarations and not options.proving.dry_run:
        result.notes += save_run(workspace.project.root, "repair", counters, result.model_dump())
    return result


class Repairer:
    """Remembers, from one `run` to the next, what worked and what is stuck. Close it."""

    def __init__(
        self,
        workspace: Workspace,
        scope: Scope,
        works: Mapping[Path, FileWork],
        imports: ImportGraph,
        options: RepairOptions,
    ) -> None:
        self._workspace, self._works, self._imports = workspace, works, imports
        self._scope, self._options = scope, options
        self._build = ScratchBuild(workspace.project.root)
        aids = Aids(advisers=options.advisers or advisers_of(options.proving.models), log=self._log)
        self._files = {
            path: FileRepair(work, self._build, scope, options, aids)
            for path, work in works.items()
        }
        self._failures: list[FileFailure] = []
        self._log_lock, self._has_logged = threading.Lock(), False

    def close(self) -> None:
        self._build.close()

    def run(self, files: Sequence[Path], progress: RepairProgress) -> None:
        imported = self._imports.imported_by(files)
        clean = set(self._build.built_without_holes(files, silent=self._options.upgrade))

        def repair_file(path: Path) -> None:
            receive(path)
            if path not in clean:
                self._files[path].run(is_imported=path in imported)
            progress.file_ended(self._works[path].name, self._files[path].results)

        works, options = [self._works[path] for path in files if path not in clean], self._options
        with spread(
            "repair", self._build, self._scope, works, options.proving, options.upgrade
        ) as receive:
            self._failures = each_file(self._workspace, files, repair_file, self._imports)[1]

    def result(self) -> RepairResult:
        works = self._works.values()
        changed = [work for work in works if work.source != work.original]
        results = [result for file in self._files.values() for result in file.results]
        return RepairResult(
            declarations=results,
            failures=self._failures,
            usage=self._options.proving.usage(),
            holes_left=sum(file.holes_left for file in self._files.values()),
            files_checked=len(works) - len(self._failures),
            files_touched=[] if self._options.proving.dry_run else [w.name for w in changed],
            notes=[note for work in works for note in work.notes],
            diff="".join(unified_diff(work.original, work.source, work.name) for work in changed),
        )

    def _log(self, signature: str, trial: Trial) -> None:
        if self._options.proving.dry_run:
            return
        record = {"schema": "repair-attempt/v1", "signature": signature, **asdict(trial)}
        with self._log_lock, suppress(OSError):  # a full disk must not cost the repair
            path = state_folder(self._build.root) / ATTEMPT_LOG
            with path.open("a" if self._has_logged else "w", encoding="utf-8") as file:
                file.write(json.dumps(record, ensure_ascii=False) + "\n")
            self._has_logged = True
