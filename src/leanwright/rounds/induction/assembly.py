"""Turns a proof and the lemmas that it uses into a patch."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from leanwright.editing.above import lemma_header, openings_of, place_above
from leanwright.gate.patches import Patch
from leanwright.lean.holes import Hole, State
from leanwright.lean.statements import conjecture, printed
from leanwright.rounds.induction.bench import Bench, Lemma, Spot
from leanwright.search.placement import ELABORATION_SECONDS, layouts, wrapped
from leanwright.search.polish import Polisher
from leanwright.search.proof import Proof, indented
from leanwright.search.words import IDENTIFIER
from leanwright.source.text import Edit, Source

POLISH_SECONDS = 3.0
REPLAY_SECONDS = 5.0


@dataclass(frozen=True)
class Assembled:
    patch: Patch
    tactics: str
    lemmas: tuple[str, ...]


def assemble(bench: Bench, hole: Hole, proof: Proof) -> Assembled | None:
    """None if no layout of it elaborates in the file."""
    document, source = bench.document, bench.document.source
    tactics = _polished(bench, bench.root, proof)
    cited, used = set(IDENTIFIER.findall(tactics)), list[tuple[Lemma, str]]()
    for lemma in reversed(bench.lemmas):
        if lemma.name in cited and lemma.wording and lemma.proof:
            used.insert(0, (lemma, _polished(bench, lemma.wording.spot, lemma.proof)))
            cited.update(IDENTIFIER.findall(used[0][1]))
    command = document.commands[hole.command]
    begin, stop, above = (
        source.offset(command.begin),
        source.offset(command.stop),
        place_above(source, command),
    )
    openings = openings_of(document, command)
    for with_universes in (False, True):
        text = "".join(
            f"{openings}{_declaration(bench, *entry, with_universes)}\n\n" for entry in used
        )
        for edit in layouts(source, hole, tactics):
            edits = (Edit(above, above, text), edit) if used else (edit,)
            first = min(begin, above)
            shifted = [Edit(e.start - first, e.stop - first, e.text) for e in edits]
            whole = Source(source.path, source.text[first:stop]).edited(shifted).text
            if not any(c.errors for c in document.elaborate(command, whole, ELABORATION_SECONDS)):
                return Assembled(Patch(edits), tactics, tuple(lemma.name for lemma, _ in used))
    return None


def _declaration(bench: Bench, lemma: Lemma, tactics: str, with_universes: bool) -> str:
    wording, name = lemma.wording, lemma.name
    assert wording
    if with_universes:
        state = conjecture(bench.document, wording.spot.state, wording.statement)
        if universes := printed(bench.document, state)["universes"]:
            name += f".{{{', '.join(universes)}}}"
    head = lemma_header(name, wording.binders, wording.conclusion)
    return head + indented("\n" + wrapped(tactics, 2), 2)


def _polished(bench: Bench, spot: Spot, proof: Proof) -> str:
    document, state = bench.document, bench.current(spot).state
    polisher = Polisher(document, lambda attempt: bool(attempt.unfinished), POLISH_SECONDS)
    polished = polisher.polish(_replayed(bench, state, proof))
    if sum(1 for _ in polished.walk()) < sum(1 for _ in proof.walk()):
        # A step that took the place of another may need fewer lemmas there.
        polished = polisher.polish(_replayed(bench, state, polished))
    wordings = [polished.text(), polished.text(tidy=False), proof.text()]
    text = next((t for t in wordings if _closes(bench, state, t)), proof.text(tidy=False))
    for name, equations in bench.equations.items():
        if len(equations) > 1:
            text = _by_name(bench, state, text, name)
    return text


def _by_name(bench: Bench, state: State, text: str, name: str) -> str:
    """Has `simp [f]` for `simp [f.eq_1, f.eq_2]` wherever that works too."""
    one = rf"(?<![\w.]){re.escape(name)}\.eq_\d+"
    for listed in reversed(list(re.finditer(rf"{one}(, {one})*", text))):
        plainer = text[: listed.start()] + name + text[listed.end() :]
        text = plainer if _closes(bench, state, plainer) else text
    return text


def _closes(bench: Bench, state: State, tactics: str) -> bool:
    return bench.document.attempt(state, tactics, REPLAY_SECONDS).status == "closed"


def _replayed(bench: Bench, state: State, proof: Proof) -> Proof:
    """With the state of each step, in an environment that has all the lemmas."""
    # A lemma that was proved between two runs of `simp` can be given to the first.
    while [step.tactic[:4] for step in (proof, *proof.children)] == ["simp", "simp"]:
        if not _closes(bench, state, proof.children[0].text(tidy=False)):
            break
        proof = proof.children[0]
    goals: Iterator[State] = iter(())
    if proof.children:
        attempt = bench.document.attempt(state, proof.tactic, REPLAY_SECONDS, keep=True)
        if len(attempt.subgoals) != len(proof.children):
            return proof
        goals = (goal.state for goal in attempt.subgoals)
    children = tuple(_replayed(bench, next(goals), child) for child in proof.children)
    return Proof(proof.tactic, children, state=state)
