"""The checks that every drafted statement goes through, whoever wrote it."""

import textwrap
from collections import Counter

from leanwright.commands.formalizing.results import Statement
from leanwright.commands.formalizing.shaping import Misshapen, shaped
from leanwright.commands.formalizing.slot import Slot
from leanwright.commands.formalizing.suspicion import suspicion
from leanwright.commands.try_tactics import MAX_CHARACTERS
from leanwright.errors import BadInput
from leanwright.lean.document import Document
from leanwright.lean.driver_process import Stopped
from leanwright.lean.project import ImportFailure
from leanwright.lean.statements import printed
from leanwright.lean.syntax import UnparsableText
from leanwright.lean.workspace import Workspace
from leanwright.search.placement import ELABORATION_SECONDS
from leanwright.source.text import Source

# Otherwise Lean reads a misspelt name as a variable, and the theorem as being about anything.
NO_AUTO_BOUND = "set_option autoImplicit false"


def vet(slot: Slot, text: str, strict: bool = False) -> Statement:
    """`text` has its own imports. With `strict`, a warning makes it ill-formed."""
    workspace = slot.workspace
    text = textwrap.dedent(text.replace("\r\n", "\n")).strip().encode(errors="replace").decode()
    statement = Statement(status="refused", code=text[:MAX_CHARACTERS])
    try:
        if len(text) > MAX_CHARACTERS:
            raise Misshapen(f"it is over the limit of {MAX_CHARACTERS:,} characters")
        statement.imports, statement.code = split_imports(workspace, Source(slot.source.path, text))
        placed, start = slot.filled(statement.imports, "")
        with workspace.open(Source(placed.path, placed.text[:start] + NO_AUTO_BOUND)) as document:
            # Inside a comment or a command that never ends, the text would mean something else.
            if all(command.start != placed.position(start) for command in document.commands):
                name = workspace.project.name_of(placed.path)
                raise BadInput(f"Lean does not read {name} to its end; finish what is open there")
            _examine(document, statement, slot.is_at_end, strict)
    except (Misshapen, UnparsableText, ImportFailure, Stopped) as failure:
        statement.problems.append(str(failure))
    if statement.elaborates and (broken := _breakage(slot, statement)):
        statement.status, statement.problems = "refused", broken
    return statement


def split_imports(workspace: Workspace, source: Source) -> tuple[list[str], str]:
    header = workspace.header_of(source)
    modules = [module for module in dict.fromkeys(header.imports) if module != "Init"]
    return modules, source.text[source.offset(header.stop) :].strip()


def _examine(document: Document, statement: Statement, is_at_end: bool, strict: bool) -> None:
    statement.code, statement.name, statement.theorem_offset = shaped(
        document, statement.code, is_at_end
    )
    end = document.commands[-1]
    commands = document.elaborate(end, "\n" + statement.code, ELABORATION_SECONDS, True)
    said = [m for command in commands for m in command.messages if m.kind != "hasSorry"]
    holes = [hole for command in commands for hole in command.holes]
    statement.status = "ill-formed"
    statement.problems = [message.text for message in said if message.is_error]
    statement.warnings = [message.text for message in said if message.severity == "warning"]
    if not statement.problems and len(holes) != 1:
        statement.problems = ["only the last theorem's proof may be `sorry`"]
    statement.problems += statement.warnings * strict
    if statement.problems:
        return
    state = holes[0].states[0]
    if printed(document, state)["text"] == "True":
        statement.problems = ["it concludes `True`, and so states nothing"]
        return
    statement.name, statement.goal = holes[0].declaration, document.show(state)
    found = suspicion(document, state)
    statement.status = found.status if found else "stated"
    statement.problems = [found.reason] if found else []


def _breakage(slot: Slot, statement: Statement) -> list[str]:
    """The errors that its imports, or its name, would give to what the file already holds."""
    workspace, before = slot.workspace, slot.source
    if not before.text.strip():
        return []
    if slot.is_at_end and {*statement.imports} <= {*workspace.header_of(before).imports}:
        return []
    errors = _errors(workspace, slot.filled(statement.imports, statement.code)[0])
    errors -= _errors(workspace, before) if errors else Counter()
    return [f"it would break the file: {error}" for error in errors]


def _errors(workspace: Workspace, source: Source) -> Counter[str]:
    with workspace.open(source, skip_proofs=False) as document:
        return Counter(message.summary for message in document.messages if message.is_error)
