"""A local declaration whose name the library has now taken."""

import re
from dataclasses import dataclass

from leanwright.editing.draft import Draft, Problem
from leanwright.editing.tree import kind_of
from leanwright.lean.holes import Hole
from leanwright.lean.syntax import Syntax
from leanwright.search.prover import Prover
from leanwright.search.words import last_component
from leanwright.source.text import Edit, offset_after

TAKEN = r"[`']([^`\s]+?)[`'] has already been declared"
SUFFIX = "_local_copy"
CHECK_SECONDS, PROOF_SECONDS = 5.0, 2.0
UNFOLD_AND_COMPARE = "first | rfl | set_option smartUnfolding false in with_unfolding_all rfl"
KEPT_ATTRIBUTES = ("simp", "grind", "ext", "spec", "refl", "symm", "trans", "norm_cast")


@dataclass(frozen=True)
class Verdict:
    edits: tuple[Edit, ...]
    """Empty if a person must decide."""
    reason: str
    is_removal: bool = False


def taken_name(draft: Draft) -> tuple[Problem, str] | None:
    return next(((p, found[1]) for p in draft.problems if (found := p.says(TAKEN))), None)


def resolve_duplicate(draft: Draft, problem: Problem, name: str, keeps_attributes: bool) -> Verdict:
    tree = draft.tree
    if tree is None or _is_declared_above(draft, name):
        return Verdict((), f"{name} is declared twice, or its second declaration does not parse")
    ids = [n for n in tree.find("ident") if last_component(n.text) == last_component(name)]
    written = next((n for n in ids if n.start <= problem.start < n.stop), None)
    written = written or next((n for n in ids if kind_of(tree.parent(n)) == "declId"), None)
    if written is None or len(draft.bodies) > 1:
        return Verdict((), f"the library now has {name}, which this command also makes")
    body = next(iter(draft.bodies), None)
    is_theorem = bool(body and draft.is_theorem(body))
    renamed = [written] if is_theorem or not body else [n for n in ids if n.start >= written.start]
    edits = [Edit(node.stop, node.stop, SUFFIX) for node in renamed]
    edits += [
        Edit(node.start, node.stop, "")
        for node in tree.find("attributes")
        if node.stop <= written.start
    ]
    if body and is_theorem:
        edits.append(Edit(body.start, body.stop, ":= sorry"))
    ours, theirs = f"@_root_.{name}{SUFFIX}", f"@_root_.{name}"
    hole = _hole_after(draft, edits, "True")
    if hole is None:
        return Verdict((), f"the library now has {name}, and the local one does not elaborate")
    if (
        _runs(draft, hole, f"have : {ours} = {theirs} := by {UNFOLD_AND_COMPARE}")
        or (is_theorem and _follows(draft, hole, ours, theirs))
        or (not is_theorem and _is_provable(draft, edits, f"{ours} = {theirs}"))
    ):
        kept = _missing_attributes(draft, name, hole, written) if keeps_attributes else []
        line = Edit(draft.start, draft.stop, f"attribute [{', '.join(kept)}] {written.text}")
        return Verdict((line if kept else _removal(draft),), "the library has it now", True)
    if is_theorem:
        fresh = Edit(written.stop, written.stop, "'")
        return Verdict((fresh,), f"renamed: the library's {name} states something else")
    return Verdict((), f"the library now has its own {name}, not shown equal to this one")


def _is_declared_above(draft: Draft, name: str) -> bool:
    rows = draft.document.request("theorems")["theorems"]
    return any(row[0] == name for row in rows)


def _hole_after(draft: Draft, edits: list[Edit], claim: str) -> Hole | None:
    """A place to compare the two, once the local one has another name."""
    probe = f"\nexample : {claim} := sorry"
    result = draft.edited([*edits, Edit(draft.stop, draft.stop, probe)], CHECK_SECONDS)
    statement_end = offset_after(edits, draft.bodies[0].start if draft.bodies else draft.stop)
    statement_end = min(statement_end, result.stop - len(probe))
    holes = result.holes_in(result.stop - len("sorry"), result.stop)
    is_sound = all(statement_end < p.start < result.stop - len(probe) for p in result.problems)
    return holes[0] if holes and is_sound else None


def _is_provable(draft: Draft, edits: list[Edit], claim: str) -> bool:
    hole = _hole_after(draft, edits, claim)
    return bool(hole and Prover().prove(draft.document, hole, PROOF_SECONDS))


def _runs(draft: Draft, hole: Hole, tactics: str) -> bool:
    return draft.document.attempt(hole.states[0], tactics, CHECK_SECONDS).succeeded


def _follows(draft: Draft, hole: Hole, ours: str, theirs: str) -> bool:
    """The same statement, but for the order and explicitness of its arguments."""
    by_apply = f"intros; apply {theirs} <;> first | assumption | infer_instance"
    return _runs(draft, hole, f"have : type_of% {ours} := by {by_apply}")


def _missing_attributes(draft: Draft, name: str, hole: Hole, written: Syntax) -> list[str]:
    """Proofs may count on an attribute that the library's version lacks, so those stay."""
    assert draft.tree
    attributes = [n.text for n in draft.tree.find("attrInstance") if n.stop <= written.start]
    fit = draft.document.request("fit", hole.states[0], names=[name])["fits"][0]
    kept = []
    for attribute in attributes:
        word = re.sub(r"^(local|scoped) ", "", attribute).split()[0]
        if word in KEPT_ATTRIBUTES and not (word == "simp" and fit and "s" in fit[1]):
            line = Edit(draft.start, draft.stop, f"attribute [{attribute}] {written.text}")
            if not draft.edited([line], CHECK_SECONDS).messages:
                kept.append(attribute)
    return kept


def _removal(draft: Draft) -> Edit:
    """With the blank lines after it, unless they are all that parts its neighbours."""
    text = draft.source.text
    start = len(text[: draft.start].rstrip(" "))
    stands_apart = start == 0 or text[:start].endswith("\n\n")
    gap = re.match(r"[ \t]*\n?(?:\s*\n)?" if stands_apart else r"[ \t]*\n?", text[draft.stop :])
    return Edit(start, draft.stop + (gap.end() if gap else 0), "")
