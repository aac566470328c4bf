"""Repair inside the proving cycle: the errors that are left once the holes have had their turn."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

from leanwright.commands.each_file import FileFailure, each_file
from leanwright.commands.file_work import FileWork
from leanwright.commands.options import ProvingOptions
from leanwright.commands.repair import Repairer
from leanwright.commands.repair_result import RepairOptions, RepairProgress, RepairResult
from leanwright.commands.scope import Scope
from leanwright.errors import EnvironmentFailure
from leanwright.lean.workspace import Workspace


def files_to_repair(
    works: Mapping[Path, FileWork],
    imports: Mapping[Path, set[Path]],
    failures: Sequence[FileFailure],
    options: ProvingOptions,
) -> list[Path]:
    """Those with an error, and those that could not be opened because they import one."""
    codes = {failure.file: failure.exit_code for failure in failures}
    broken = {
        path
        for path, work in works.items()
        if work.name not in codes and (options.repair_only or (work.survey and work.survey.errors))
    }
    return [
        path
        for path, work in works.items()
        if path in broken
        or (codes.get(work.name) == EnvironmentFailure.exit_code and imports[path] & broken)
    ]


def repair_phase(
    workspace: Workspace,
    scope: Scope,
    works: Mapping[Path, FileWork],
    imports: Mapping[Path, set[Path]],
    files: Sequence[Path],
    options: ProvingOptions,
) -> RepairResult:
    with closing(Repairer(workspace, scope, works, imports, RepairOptions(options))) as repairer:
        repairer.run(files, RepairProgress())

    def list_again(path: Path) -> None:
        """A repair may free a declaration's holes, or uncover some."""
        work = works[path]
        if work.source == work.original and not options.repair_only:
            return
        kept = {task.offset: task for task in work.tasks or [] if task.is_fillable}
        with workspace.open(work.source) as document:
            fresh = FileWork(work.source, work.source, work.name)
            fresh.list_holes(document, scope, options)
        tasks = {task.offset: task for task in fresh.tasks or []} | kept
        work.tasks = [tasks[offset] for offset in sorted(tasks)]
        for task in work.open_tasks if options.repair_only else ():
            task.is_fillable, task.result.note = False, "--repair-only leaves it alone"

    result = repairer.result()
    failed = {failure.file for failure in result.failures}
    opened = [path for path in files if works[path].name not in failed]
    result.failures += each_file(workspace, opened, list_again)[1]
    return result
