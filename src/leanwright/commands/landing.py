"""Writes gated edits to finished proofs, and takes them back if an importer stops building."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from leanwright.commands.committer import Importers
from leanwright.commands.each_file import FILE_FAULTS, FileFailure
from leanwright.lean.workspace import Workspace
from leanwright.source.text import Source
from leanwright.source.writer import write


@dataclass
class Landing:
    written: list[Path] = field(default_factory=list)
    undone: dict[Path, str] = field(default_factory=dict)
    """With the errors of the modules that import it."""
    failures: list[FileFailure] = field(default_factory=list)


def land(workspace: Workspace, changes: Mapping[Source, Source], together: bool = False) -> Landing:
    """`changes` maps each file's text to its next. With `together`, one fault undoes them all."""
    landing = Landing()
    importers = Importers(workspace)

    def errors(sources: Sequence[Source]) -> str:
        paths = importers.of([source.path for source in sources]) if sources else []
        return workspace.project.build_errors(paths) if paths else ""

    def attempt(sources: Sequence[Source]) -> None:
        with ExitStack() as undo:
            written = []
            for before in sources:
                try:
                    write(before, changes[before])
                except FILE_FAULTS as error:
                    landing.failures.append(FileFailure.of(workspace, before.path, error))
                else:
                    written.append(before)
                    undo.callback(write, changes[before], before)
            if not (broken := errors(written)):
                undo.pop_all()
                landing.written += [source.path for source in written]
                return
        if len(written) > 1 and not together:
            attempt(written[: len(written) // 2])
            attempt(written[len(written) // 2 :])
            return
        cause = "already fail to build" if errors(written) else "would stop building"
        reason = f"the modules that import it {cause}:\n{broken}"
        landing.undone |= {source.path: reason for source in written}

    attempt(list(changes))
    return landing
