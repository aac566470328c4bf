"""Finds the lemmas and the proof in a model's code, which may restate the whole theorem."""

import re
from dataclasses import dataclass

from leanwright.editing.tree import BODIES, kind_of
from leanwright.lean.document import Document
from leanwright.lean.goal import Scope
from leanwright.lean.holes import Hole
from leanwright.lean.syntax import Syntax
from leanwright.search.proof import indented
from leanwright.search.words import last_component
from leanwright.sketch.reading import parsed_in_part, screen
from leanwright.sketch.setback import Unusable

DECLARATION = re.compile(
    r"^(?:@\[.*\] *)?(?:private |protected )?(?:(lemma)|theorem|example|axiom)\b", re.M
)
SIGNATURES = ("Lean.Parser.Command.declSig", "Lean.Parser.Command.optDeclSig")


class Overreach(Unusable):
    """The answer rewrites more of the proof than its hole."""


@dataclass(frozen=True)
class Lemma:
    name: str
    binders: str
    conclusion: str
    proof: str


@dataclass(frozen=True)
class Answer:
    proof: str
    lemmas: tuple[Lemma, ...] = ()
    errors: tuple[str, ...] = ()
    """Of the steps that did not parse."""


def answer_in(document: Document, hole: Hole, code: str, allow_native: bool) -> Answer:
    """Only theorems are taken from it, without their attributes. The rest is never run."""
    if not (first := DECLARATION.search(code)):
        return Answer(code)
    # `lemma` is not a keyword everywhere.
    text = DECLARATION.sub(lambda m: "theorem" if m[1] else m[0], code[first.start() :])
    tree, errors = parsed_in_part(document, hole, text, "commands")
    screen(tree, allow_native)
    own, scope = _own_declaration(document, hole), Scope(document, hole.states[0])
    proof, lemmas = "sorry", []
    for node in (node for node in tree.walk() if kind_of(node) in ("theorem", "example")):
        name = next((n.children[0].text for n in node.children if kind_of(n) == "declId"), None)
        is_alike = _words(_part(node, *SIGNATURES)) == _words(_part(own, *SIGNATURES))
        if name is None and not is_alike:
            proof = _body(_part(node, *BODIES))
        elif is_alike or last_component(name or "") == last_component(hole.declaration):
            if not is_alike:
                raise Unusable("refused", f"it changes the statement of {hole.declaration}")
            proof = _in_the_hole(document, hole, _part(own, *BODIES), _part(node, *BODIES))
        elif name and not scope.resolve([name])[0]:
            *binders, typed = _part(node, *SIGNATURES).children
            parts = node.children[1].text, "".join(b.text for b in binders), typed.children[1].text
            lemmas.append(Lemma(*parts, _body(_part(node, *BODIES))))
    return Answer(proof, tuple(lemmas), tuple(errors))


def _own_declaration(document: Document, hole: Hole) -> Syntax:
    """With offsets from the start of its command."""
    source, command = document.source, document.commands[hole.command]
    text = source.text[source.offset(command.start) : source.offset(command.stop)]
    return document.parse(text, "commands", command)


def _part(declaration: Syntax, *kinds: str) -> Syntax:
    return next(declaration.outermost(*kinds), Syntax("null", 0, 0, (), ""))


def _tokens(node: Syntax) -> list[Syntax]:
    """A `choice` holds the same tokens several times."""
    return list({n.start: n for n in node.walk() if n.kind in ("atom", "ident")}.values())


def _words(node: Syntax) -> list[str]:
    return [token.text for token in _tokens(node)]


def _body(value: Syntax) -> str:
    if kind_of(value) == "declValSimple":
        return " " * value.children[1].column + value.children[1].text
    return "exact fun" + indented("\n" + " " * value.column + value.text, 2)


def _in_the_hole(document: Document, hole: Hole, old: Syntax, new: Syntax) -> str:
    """What the new body has where the old one has the hole."""
    source, tokens = document.source, _tokens(new)
    at = source.offset(hole.start) - source.offset(document.commands[hole.command].start)
    before = [token.text for token in _tokens(old) if token.start < at]
    after = [token.text for token in _tokens(old) if token.start > at]
    if not after and before in ([":="], [":=", "by"]):
        return _body(new)
    inside, words = tokens[len(before) : len(tokens) - len(after)], _words(new)
    if not inside or words != [*before, *(token.text for token in inside), *after]:
        raise Overreach("error", "it rewrites more than the hole; give only the hole's tactics")
    return " " * inside[0].column + new.source[inside[0].start : inside[-1].stop]
