"""States the goal of a subproof as a lemma, with just the hypotheses that the subproof needs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent, indent

from leanwright.editing.edits import as_run, line_breaks
from leanwright.golf.tails import Tail
from leanwright.golf.theorem import Theorem
from leanwright.lean.goal import describe
from leanwright.lean.holes import State
from leanwright.lean.statements import PRINTINGS
from leanwright.search.placement import MAX_COLUMNS
from leanwright.search.words import roots_in
from leanwright.source.text import Edit, Source

MAX_STATEMENT_LINES = 8
UNBROKEN_BY = "_:=_by"
READABLE_PRINTINGS = PRINTINGS[:2]


@dataclass(frozen=True)
class Lemma:
    binders: tuple[str, ...]
    conclusion: str
    proof: str
    arguments: tuple[str, ...]
    """What the subproof's own place passes for the explicit binders."""

    def declared_as(self, name: str) -> str:
        lines = [f"private theorem {name}"]
        *others, last = self.binders or ("",)
        for piece in (*others, f"{last} :".lstrip(), self.conclusion + UNBROKEN_BY):
            if len(lines[-1]) + 1 + len(piece) > MAX_COLUMNS:
                lines.append("   ")
            lines[-1] += f" {piece}"
        blank, statement = Source(Path(), ""), [Edit(0, 0, "\n".join(lines))]
        broken = blank.edited(statement).edited(line_breaks(blank, statement))
        header = broken.text.replace(UNBROKEN_BY, " := by")
        return f"{header}\n{indent(self.proof, '  ')}"

    @property
    def is_readable(self) -> bool:
        statement_lines = self.declared_as("name").count("\n") - self.proof.count("\n")
        return statement_lines <= MAX_STATEMENT_LINES


def lemmas_for(theorem: Theorem, tail: Tail) -> Iterator[Lemma]:
    """Neatest first. Lean has not yet been asked whether it reads one back."""
    document, seconds = theorem.document, theorem.seconds
    proof = as_run(tail.steps[0], tail.text)
    visible = {h.name for h in describe(document, tail.hole.states[0]).hypotheses if not h.hidden}

    def after(state: State, tactic: str) -> State | None:
        goals = document.attempt(state, tactic, seconds, keep=True).subgoals
        return goals[0].state if goals else None

    state = after(tail.hole.states[0], "expose_names") or tail.hole.states[0]
    used = roots_in(proof)
    for hypothesis in reversed(describe(document, state).hypotheses):
        is_spare = hypothesis.name not in used & visible
        fewer = after(state, f"clear {hypothesis.name}") if is_spare else None
        if fewer and document.attempt(fewer, proof, seconds).status == "closed":
            state = fewer
    hypotheses = describe(document, state).hypotheses
    for options in READABLE_PRINTINGS:
        prefix = "".join(f"set_option {option} true in " for option in options)
        said = document.attempt(state, f"{prefix}done", seconds, explain=True).messages
        types, conclusion = _read_goal(said[0].removeprefix("unsolved goals\n") if said else "")
        if not conclusion or any(h.name not in types for h in hypotheses):
            continue
        stated = roots_in(" ".join([*types.values(), conclusion]))
        for hides_values in (True, False):
            brackets = {
                h.name: "[]"
                if h.is_instance
                else "{}"
                if h.name in stated and (h.is_type or (hides_values and h.is_value))
                else "()"
                for h in hypotheses
            }
            explicit = (name for name, pair in brackets.items() if pair == "()")
            arguments = tuple(name if name in visible else "‹_›" for name in explicit)
            binders = _binders(brackets, types, used | stated)
            yield Lemma(binders, conclusion, dedent(proof), arguments)


def _read_goal(shown: str) -> tuple[dict[str, str], str]:
    """Each name's type, and the target. Nothing, if part of it cannot be written down."""
    if re.search(r"[✝⋯]|\?[mu]\.", shown):
        return {}, ""
    shown = re.sub(r"\b(Type|Sort) u_\d+", r"\1 _", shown)
    *entries, target = (" ".join(entry.split()) for entry in re.split(r"\n(?=\S)", shown))
    types: dict[str, str] = {}
    for entry in entries:
        names, _, type = entry.partition(" : ")
        if type and " := " not in type:
            types |= dict.fromkeys(names.split(), type)
    return types, target.removeprefix("⊢ ")


def _binders(brackets: dict[str, str], types: dict[str, str], used: set[str]) -> tuple[str, ...]:
    groups: list[tuple[list[str], str, str]] = []
    for name, pair in brackets.items():
        if groups and pair != "[]" and groups[-1][1:] == (types[name], pair):
            groups[-1][0].append(name)
        else:
            groups.append(([name] if pair != "[]" or name in used else [], types[name], pair))
    return tuple(
        f"{pair[0]}{' '.join(names)}{' : ' * bool(names)}{type}{pair[1]}"
        for names, type, pair in groups
    )
