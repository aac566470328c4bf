"""Checks a snippet from a caller whose code we do not run: parsed and screened, then elaborated."""

from collections.abc import Iterator

from leanwright.commands.check import SNIPPET, Checked, Diagnostic, check_snippet
from leanwright.commands.try_tactics import MAX_CHARACTERS
from leanwright.errors import BadInput
from leanwright.lean.classify import classify
from leanwright.lean.document import Document
from leanwright.lean.refusal import attribute_refusal, refusal
from leanwright.lean.syntax import Syntax, UnparsableText
from leanwright.lean.wire import Message
from leanwright.lean.workspace import Workspace
from leanwright.source.text import Source

# Any command or attribute may register code for Lean to run, so only those known not to will pass.
# Commands go by the last part of their kind.
SCOPING = frozenset({"open", "namespace", "section", "end", "set_option"})
NESTING = frozenset({"in", "mutual", "choice", "null"})
PLAIN = frozenset(
    {"declaration", "lemma", "variable", "universe", "include", "omit", "export", "attribute"}
    | {"deriving", "grindPattern", "moduleDoc", "check", "check_failure", "synth", "reduceCmd"}
    | {"print", "printAxioms", "printEqns", "printSig", "atom"}
)


def check_screened(workspace: Workspace, code: str, allow_native: bool = False) -> Checked:
    """As `check_snippet`, but raises `BadInput` for syntax that runs code or weakens checking."""
    if len(code) > MAX_CHARACTERS:
        raise BadInput(f"the limit is {MAX_CHARACTERS:,} characters; check it as a file")
    source = Source.decode(workspace.project.root / SNIPPET, code.encode(errors="surrogatepass"))
    header = workspace.header_of(source)
    for error in (message for message in header.messages if message.is_error):
        return _unparsed(error)
    done = source.offset(header.stop)
    with workspace.open(Source(source.path, source.text[:done]), skip_proofs=False) as document:
        while True:
            commands, unparsed = _parse_ahead(document, source, done)
            # What follows an `open` or the like may parse otherwise once that has taken effect.
            scoping = next((c for c in commands if _name(c) in SCOPING), None)
            for command in commands[: commands.index(scoping) + 1] if scoping else commands:
                if reason := command_refusal(command, allow_native):
                    line = source.position(done + command.start).line
                    raise BadInput(f"refused at line {line}: {reason}; send the code without it")
            if scoping is None:
                break
            done += scoping.stop
            document.update(Source(source.path, source.text[:done]), skip_proofs=False)
    return _unparsed(unparsed) if unparsed else check_snippet(workspace, source.text.encode())


def command_refusal(command: Syntax, allow_native: bool) -> str | None:
    if reason := refusal(command, allow_native) or attribute_refusal(command):
        return reason
    for inner in _commands_in(command):
        if _name(inner) not in PLAIN | SCOPING:
            return f"the command `{inner.text.split()[0]}` may run code"
    return None


def _name(command: Syntax) -> str:
    return command.kind.rpartition(".")[2]


def _commands_in(command: Syntax) -> Iterator[Syntax]:
    if _name(command) in NESTING:
        for child in command.children:
            yield from _commands_in(child)
    else:
        yield command


def _parse_ahead(
    document: Document, source: Source, done: int
) -> tuple[tuple[Syntax, ...], Message | None]:
    """The commands from `done` on; if there is a syntax error, it and those on earlier lines."""
    rest = Source(source.path, source.text[done:])
    try:
        return document.parse(rest.text, "commands", document.commands[-1]).children, None
    except UnparsableText as error:
        place, text = error.position, error.reason
    at = source.position(done + rest.offset(place))
    unparsed = Message("error", "", at, at, text)
    for last in range(place.line - 1, 0, -1):
        try:
            tree = document.parse(rest.lines(1, last), "commands", document.commands[-1])
        except UnparsableText:
            continue
        return tree.children, unparsed
    return (), unparsed


def _unparsed(error: Message) -> Checked:
    diagnostic = Diagnostic(
        file=SNIPPET,
        line=error.start.line,
        column=error.start.column,
        severity="error",
        category=classify(error),
        message=error.text,
    )
    return Checked(diagnostics=[diagnostic], notes=["code that does not parse is not elaborated"])
