"""Finds the proofs most like a hole's, and rewrites them in the hole's own names."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein

from leanwright.lean.goal import Goal
from leanwright.lean.refusal import refusal
from leanwright.lean.syntax import Syntax, UnparsableText
from leanwright.search import index_store as store
from leanwright.search.library import Theorem, best
from leanwright.search.renaming import Renaming, renamed, tokens
from leanwright.search.script import Script, script_of
from leanwright.search.site import Site
from leanwright.search.words import last_component

COMMAND = "Lean.Parser.Command."
VALUES = tuple(COMMAND + kind for kind in ("declValSimple", "declValEqns", "whereStructInst"))
BINDERS = tuple(
    f"Lean.Parser.Term.{kind}Binder" for kind in ("explicit", "implicit", "strictImplicit")
)
SHORTLIST = 60
MAX_LINES = 120


@dataclass(frozen=True)
class Declaration:
    statement: str
    variables: tuple[tuple[str, str], ...]
    """Each bound name, with its type as written."""
    value: Syntax


@dataclass(frozen=True)
class Example:
    weight: float
    script: Script
    original: Script
    """Before its names were carried over."""
    cited: tuple[str, ...]
    """The full names of the constants that it mentions, where they exist at the hole."""


def examples_for(site: Site, goal: Goal) -> Iterator[Example]:
    """Best first, and made as they are asked for."""
    target, ranked = _declaration(site, site.command_text), like_theorems(site)
    if target and not site.is_whole_proof:
        script = script_of(target.value)
        yield Example(0.5, script, script, ())
    for rank, (score, theorem, text) in enumerate(ranked):
        found = _declaration(site, text)
        if found and not refusal(found.value, site.allow_native):
            weight = min(1.0, score / 1.7) ** 2 / (1 + rank / 3)
            yield _adapt(site, goal, found, target, theorem, weight)


def like_theorems(site: Site) -> list[tuple[float, Theorem, str]]:
    """Best first, each with its score and its source."""
    wanted = tokens(_before_proof(site.command_text))
    ranked = []
    for theorem, score in _shortlist(site):
        if text := _source_text(site, theorem):
            ratio = Indel.normalized_similarity(wanted, tokens(_before_proof(text)))
            ranked.append((score + 0.9 * ratio**2, theorem, text))
    return sorted(ranked, key=lambda entry: -entry[0])


def _shortlist(site: Site) -> list[tuple[Theorem, float]]:
    library = site.library
    scores = site.likeness + 0.6 * site.name_likeness
    distance = site.distance(np.arange(library.first_own, len(library.names)))
    scores[library.first_own :] += 0.2 + 0.25 / (1 + distance / 25)
    theorems = ((library.theorem(int(id)), float(scores[id])) for id in best(scores, SHORTLIST))
    return [
        (theorem, score) for theorem, score in theorems if theorem.name != site.hole.declaration
    ]


def _before_proof(text: str) -> str:
    """Roughly the statement. It only ranks candidates; the chosen ones go to Lean's parser."""
    text = text.rpartition("-/\n")[2]
    start = max(text.find("theorem "), text.find("lemma "), 0)
    return text[start:].partition(":= by")[0].partition(" :=\n")[0]


def _source_text(site: Site, theorem: Theorem) -> str | None:
    if not 0 < theorem.first_line > theorem.last_line - MAX_LINES:
        return None
    document = site.document
    source = (
        store.module_source(document.project, theorem.module) if theorem.module else document.source
    )
    text = source and source.lines(theorem.first_line, theorem.last_line)
    return text if text and "sorry" not in text else None


def _declaration(site: Site, text: str) -> Declaration | None:
    try:
        tree = site.document.parse(text, "commands", site.state)
    except UnparsableText:
        return None
    value = next(tree.outermost(*VALUES), None)
    signature = next(tree.outermost(COMMAND + "declSig", COMMAND + "optDeclSig"), None)
    if value is None or signature is None:
        return None
    variables = tuple(
        (name.text, binder.children[2].text.lstrip(": ") if len(binder.children) > 3 else "")
        for binder in signature.children[0].children
        if binder.kind in BINDERS
        for name in binder.children[1].children
    )
    return Declaration(signature.text, variables, value)


def _adapt(
    site: Site,
    goal: Goal,
    found: Declaration,
    target: Declaration | None,
    theorem: Theorem,
    weight: float,
) -> Example:
    statement = target.statement if target else ""
    variables = _match_variables(found, target, goal)
    renaming = Renaming(
        (theorem.name, site.hole.declaration), (found.statement, statement), variables
    )
    identifiers = [node for node in found.value.walk() if node.kind == "ident"]
    fields = {node.text for node in identifiers if node.source[node.start - 1] == "."}
    table = renaming.table(dict.fromkeys(node.text for node in identifiers), site.scope, fields)
    table |= _qualified(site, theorem, [name for name in table if table[name] == name], variables)
    constants = site.scope.resolve([name for name in table.values() if name not in site.locals])
    original = script_of(found.value)
    numerals = renaming.numerals()
    only_variables = {
        name: variables[root] + dot + rest
        for name in table
        for root, dot, rest in [name.partition(".")]
        if root in variables
    }
    return Example(
        weight,
        tuple(line.mapped(lambda text: renamed(text, table, numerals)) for line in original),
        tuple(line.mapped(lambda text: renamed(text, only_variables, {})) for line in original),
        tuple(constant.name for constant in constants if constant),
    )


def _qualified(
    site: Site, theorem: Theorem, names: list[str], variables: dict[str, str]
) -> dict[str, str]:
    """Spells out the names that only the example's own namespace could see."""
    names = [name for name in names if len(name) > 3 and name.partition(".")[0] not in variables]
    unknown = [
        name for name, found in zip(names, site.scope.resolve(names), strict=True) if not found
    ]
    spaces = theorem.name.split(".")[:-1]
    table = {}
    for name in unknown:
        full = [".".join([*spaces[:depth], name]) for depth in range(len(spaces), 0, -1)]
        if found := site.scope.constants(full):
            table[name] = found[0].spelling
    return table


def _match_variables(found: Declaration, target: Declaration | None, goal: Goal) -> dict[str, str]:
    """By where they stand in the two statements, then by name, then by the look of their types."""
    theirs = dict(found.variables)
    written = dict(target.variables) if target else {}
    ours = {h.name: written.get(h.name, h.type) for h in goal.hypotheses if not h.hidden}
    old, new = tokens(found.statement), tokens(target.statement if target else "")
    votes: dict[tuple[str, str], float] = {}
    for block in Levenshtein.opcodes(old, new):
        if block.tag in ("equal", "replace"):
            pairs = zip(
                old[block.src_start : block.src_end],
                new[block.dest_start : block.dest_end],
                strict=False,
            )
            for a, b in pairs:
                if b in ours and (a in theirs or (len(last_component(a)) <= 2 and a[0].isalpha())):
                    votes[a, b] = votes.get((a, b), 0) + 0.5
    for a, their_type in theirs.items():
        for b, our_type in ours.items():
            alike = Indel.normalized_similarity(tokens(their_type), tokens(our_type))
            votes[a, b] = votes.get((a, b), 0) + (a == b) + (2 * alike if alike > 0.3 else 0)
    matched: dict[str, str] = {}
    for (a, b), vote in sorted(votes.items(), key=lambda entry: -entry[1]):
        if vote > 0 and a not in matched and b not in matched.values():
            matched[a] = b
    return matched
