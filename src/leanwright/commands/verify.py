"""`verify`: the gate, on a whole file."""

from pathlib import Path

from leanwright.errors import BadInput
from leanwright.gate import whole_file
from leanwright.gate.whole_file import Verdict
from leanwright.lean.workspace import Workspace
from leanwright.source.git import Repository
from leanwright.source.text import Source


def verify(
    workspace: Workspace, file: Path, against: Path | None = None, allow_native: bool = False
) -> Verdict:
    """The default original is the file as git's `HEAD` has it."""
    candidate = Source.read(file.absolute())
    if against:
        original = Source.read(against)
    else:
        repository = Repository.holding(file)
        committed = repository.committed(file) if repository else None
        if committed is None:
            raise BadInput(
                f"git has no committed {file} to compare with; name the original with --against"
            )
        original = Source.decode(file, committed)
    # Compiled in the candidate's place, so that private names and options agree.
    return whole_file.verify(
        workspace.project, Source(candidate.path, original.raw), candidate, allow_native
    )
