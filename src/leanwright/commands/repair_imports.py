"""Opens a file for repair, following its imports if they have moved."""

from leanwright.commands.file_work import FileWork
from leanwright.commands.repair_result import DeclarationResult, RepairOptions
from leanwright.lean.document import Document
from leanwright.lean.project import ImportFailure, Project
from leanwright.repair.upgrade.imports import moved_imports
from leanwright.source.diff import unified_diff
from leanwright.source.writer import write


def open_for_repair(
    work: FileWork, project: Project, options: RepairOptions
) -> tuple[Document, list[DeclarationResult]]:
    try:
        return Document(project, work.source, skip_proofs=False), []
    except ImportFailure as failure:
        moves = dict(moved_imports(project, work.source))
        if not moves:
            raise
        if not options.upgrade:
            raise ImportFailure(f"{failure}\nIt may have moved; run with --upgrade") from failure
    # The original does not elaborate at all, so the gate has nothing to compare it with.
    original, moved = work.source, work.source.edited(moves)
    document = Document(project, moved, skip_proofs=False)
    try:
        if not options.proving.dry_run:
            write(original, moved)
    except BaseException:
        document.close()
        raise
    work.source, work.survey = moved, None
    work.notes.append(f"{work.name}: its imports moved, so its statements were not compared")
    return document, [
        DeclarationResult(
            file=work.name,
            line=original.position(edit.start).line,
            declaration="import",
            outcome="repaired",
            error="the module does not exist",
            methods=[said],
            diff=unified_diff(original, original.edited([edit]), work.name),
        )
        for edit, said in moves.items()
    ]
