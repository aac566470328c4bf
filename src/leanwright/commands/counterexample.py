"""The target of `disprove`, and the transaction that writes its counterexample theorem."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from pydantic import BaseModel

from leanwright.commands.scope import Scope, declared_names
from leanwright.errors import BadInput
from leanwright.gate.patches import Patch
from leanwright.lean.document import Document
from leanwright.lean.goal import Scope as Names
from leanwright.lean.holes import Command, State
from leanwright.lean.statements import PRINTINGS, negation, printed
from leanwright.lean.syntax import Syntax
from leanwright.search.placement import ELABORATION_SECONDS, MAX_COLUMNS, wrapped
from leanwright.search.proof import indented
from leanwright.search.words import last_component
from leanwright.source.text import Edit, Position


class Certificate(BaseModel):
    axioms: list[str]
    """Those beyond the standard three."""
    native: bool
    lean_version: str
    mathlib_version: str | None
    hashes: dict[str, str]
    """SHA-256 of the text of the `target`, the `counterexample` and the `check` that joins them."""


@dataclass(frozen=True)
class Draft:
    name: str
    theorem: str
    check: str
    """A temporary theorem: that this one is exactly the negation of the target."""
    offset: int

    def patch(self, with_check: bool) -> Patch:
        text = f"\n\n{self.theorem}" + f"\n\n{self.check}" * with_check
        return Patch((Edit(self.offset, self.offset, text),))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _on_the_line(
    document: Document, declared: list[tuple[Command, str]], line: int
) -> list[tuple[Command, str]]:
    """A `mutual` block is one command, but declares several theorems."""
    command, source = declared[0][0], document.source
    if command.kind != "Lean.Parser.Command.mutual":
        return []
    start = source.offset(command.start)
    tree = document.parse(source.text[start : source.offset(command.stop)], "commands", command)
    written = [
        node.children[0].text
        for part in tree.outermost("Lean.Parser.Command.declaration")
        if source.position(start + part.start).line <= line
        for node in part.outermost("Lean.Parser.Command.declId")
    ]
    return [
        entry for entry in declared for name in written[-1:] if f".{entry[1]}".endswith(f".{name}")
    ]


class Target:
    def __init__(self, document: Document, scope: Scope, label: str) -> None:
        self._document = document
        declared = [(c, n) for c in scope.commands(document) for n in declared_names(document, c)]
        named = [entry for entry in declared if f".{entry[1]}".endswith(f".{label}")]
        if not declared:
            for error in (m for m in scope.messages(document) if m.severity == "error"):
                raise BadInput(f"{label} does not compile ({error.summary}); fix that first")
            raise BadInput(f"{label} is in no declaration; give a line of the theorem, or its name")
        named = named or _on_the_line(document, declared, scope.line or 0)
        self.command, self.name = min(named or declared, key=lambda entry: len(entry[1]))
        if self.name == "example":
            raise BadInput(f"{label} is an `example`, which has no name; make it a theorem")
        source = document.source
        stop = source.offset(self.command.stop)
        self.text = source.text[source.offset(self.command.start) : stop]
        self._following: Command = document.commands[self.command.index + 1]
        # A comment on the target's last line stays with it.
        line_end = source.offset(Position(self.command.stop.line, 0)) + len(
            source.lines(self.command.stop.line, self.command.stop.line)
        )
        self._offset = line_end if source.text[stop:line_end].lstrip().startswith("--") else stop
        self._type = f"type_of% @_root_.{self.name}"
        self._state = self._statement(label)
        self.denial = negation(document, self._state)

    def _elaborate(self, text: str) -> list[Command]:
        return self._document.elaborate(self._following, "\n" + text, ELABORATION_SECONDS)

    def _statement(self, label: str) -> State:
        # A theorem, unlike an example, takes in only the section variables that it mentions.
        probe = self._elaborate(f"theorem _root_.disprove_probe : {self._type} := sorry")[0]
        if probe.errors or not probe.holes:
            if self.command.errors:
                line = self.command.errors[0].start.line
                raise BadInput(f"{label} has an error at line {line}; fix that first")
            raise BadInput(f"{self.name} states no proposition; name a theorem")
        state = probe.holes[0].states[0]
        if "sorry" in printed(self._document, state)["text"].split():
            raise BadInput(f"the statement of {self.name} has an error or a hole; fix that first")
        return state

    @property
    def statement(self) -> str:
        return str(printed(self._document, self._state)["text"])

    def draft(self, tactics: str) -> Draft | None:
        """The plainest wording that Lean reads as the target's negation."""
        name, written = self.sibling("counterexample")
        check = f"theorem {written}_negates_target : ¬ {self._type} := @_root_.{name}"
        for statement in self._wordings():
            theorem = self.theorem(written, f": {statement}", tactics)
            for joined in dict.fromkeys([check, self._at_lowest_universes(check)]):
                if not any(c.errors for c in self._elaborate(f"{theorem}\n\n{joined}")):
                    return Draft(name, theorem, self._modifier() + joined, self._offset)
        return None

    def sibling(self, suffix: str) -> tuple[str, str]:
        """An unused name beside the target's: in full, and as it is written there."""
        name, namespace = self._unused_name(suffix), self.command.namespace
        if namespace == "[anonymous]" or name.startswith(f"{namespace}."):
            return name, name.removeprefix(f"{namespace}.")
        return name, f"_root_.{name}"

    def theorem(self, written: str, signature: str, tactics: str) -> str:
        head = f"{self._modifier()}theorem {written}"
        rest = f" {signature} := by"
        if len(head + rest) > MAX_COLUMNS:
            colon = " :" * signature.startswith(": ")
            rest = colon + indented("\n" + wrapped(rest.removeprefix(colon).lstrip(), 4), 4)
        return head + rest + indented("\n" + wrapped(tactics, 2), 2)

    def followed_by(self, text: str) -> Patch:
        return Patch((Edit(self._offset, self._offset, f"\n\n{text}"),))

    @property
    def signature(self) -> Syntax | None:
        """Its binders and its claim, as written."""
        tree = self._document.parse(self.text, "commands", self.command)
        signatures = list(tree.outermost("Lean.Parser.Command.declSig"))
        return signatures[0] if len(signatures) == 1 else None

    def _at_lowest_universes(self, check: str) -> str:
        """A theorem's statement is settled before its proof is read, so the two are joined."""
        head, _, proof = check.partition(" := ")
        return f"{head.partition(' : ')[0]} : True := (fun (_ : ¬ {self._type}) => trivial) {proof}"

    def _modifier(self) -> str:
        tree = self._document.parse(self.text, "commands", self.command)
        return "private " * any(tree.outermost("Lean.Parser.Command.private"))

    def _wordings(self) -> Iterator[str]:
        tree = self._document.parse(self.text, "commands", self.command)
        for signature in tree.outermost("Lean.Parser.Command.declSig"):
            *binders, claim = (" ".join(part.text.split()) for part in signature.children)
            claim = claim.removeprefix(":").strip()
            if "--" not in signature.text:
                yield f"¬ ∀ {binders[0]}, {claim}" if binders else f"¬ ({claim})"
        for options in PRINTINGS:
            yield printed(self._document, self.denial, options)["text"]

    def _unused_name(self, suffix: str) -> str:
        names = Names(self._document, self._state)
        base = self.name.removesuffix("»") + f"_{suffix}"
        candidates = (
            base + (f"_{number}" if number > 1 else "") + "»" * self.name.endswith("»")
            for number in count(1)
        )
        return next(
            name
            for name in candidates
            if not names.constants([name])
            and not any(
                name in declared_names(self._document, later, last_component(name))
                for later in self._document.commands[self.command.index :]
            )
        )
