"""A statement that a host's agent wrote, put through the checks that a model's gets."""

from pathlib import Path

from pydantic import BaseModel

from leanwright.commands.formalizing.results import CAVEAT, Statement
from leanwright.commands.formalizing.sheet import Sheet, marker
from leanwright.commands.formalizing.vetting import vet
from leanwright.commands.turns import turn
from leanwright.lean.workspace import Workspace
from leanwright.source.mathlib_intent import mathlib_intent

UNWRITTEN = ".leanwright/Draft.lean"


class Vetted(BaseModel):
    statement: Statement
    written_to: str | None = None
    line: int | None = None
    """Of its `sorry`."""
    caveat: str = CAVEAT


def check_statement(
    workspace: Workspace,
    code: str,
    out: Path | None = None,
    claim: str = "",
    strict: bool = False,
    mathlib_header: bool | None = None,
) -> Vetted:
    """Appends it to `out` only if it passes. A new file's header goes by Mathlib intent."""
    root = workspace.project.root
    if mathlib_header is None:
        mathlib_header = out is not None and mathlib_intent(root).answer == "yes"
    with turn([out] if out else []):
        sheet = Sheet(workspace, out or root / UNWRITTEN, out is None, mathlib_header)
        statement = vet(slot := sheet.end(), code, strict)
        if out is None or statement.status != "stated":
            return Vetted(statement=statement)
        above = marker(claim, statement.name) if claim.strip() else ""
        source, start = slot.filled(statement.imports, block := above + statement.code)
        sheet.save(source)
    line = source.position(start + len(block)).line
    return Vetted(statement=statement, written_to=sheet.name, line=line)
