"""What a declaration rests on: holes, unfinished lemmas and axioms."""

from dataclasses import dataclass, field

from leanwright.gate.facts import CandidateConstant, Facts
from leanwright.source.text import Position

STANDARD_AXIOMS = frozenset({"propext", "Classical.choice", "Quot.sound"})
COMPILER_AXIOMS = frozenset({"Lean.ofReduceBool", "Lean.ofReduceNat", "Lean.trustCompiler"})


@dataclass
class Support:
    own_sorries: list[Position | None] = field(default_factory=list)
    unfinished: set[str] = field(default_factory=set)
    native: set[str] = field(default_factory=set)
    inherited_axioms: set[str] = field(default_factory=set)
    new_axioms: set[str] = field(default_factory=set)
    unchecked: set[str] = field(default_factory=set)

    def faults(self, allow_native: bool) -> list[str]:
        """What rules a declaration out even as conditional."""
        faults = [f"rests on the new axiom {name}" for name in sorted(self.new_axioms)]
        faults += [f"rests on {name}, which the kernel did not check" for name in self.unchecked]
        if self.native and not allow_native:
            faults.append("rests on compiled code, which needs --allow-native")
        return faults


def support_of(root: CandidateConstant, facts: Facts, transitive: bool = True) -> Support:
    """Without `transitive`, covers the declaration and its auxiliary constants only."""
    support = Support()
    pending, seen = [(root, root)], {root.name}
    while pending:
        constant, owner = pending.pop()
        if not constant.replayed:
            support.unchecked.add(constant.label)
        if owner is root:
            support.own_sorries += constant.sorries
        elif constant.sorries:
            support.unfinished.add(owner.label)
        if constant.kind == "axiom":
            _note_own_axiom(support, constant, facts)
        for axiom, through in constant.imported_axioms:
            _note_imported_axiom(support, axiom, through, facts)
        for used in (facts.constants[name] for name in constant.uses if name not in seen):
            seen.add(used.name)
            if used.range is None or used.is_native_axiom:
                pending.append((used, owner))
            elif transitive:
                pending.append((used, used))
    return support


def _note_own_axiom(support: Support, axiom: CandidateConstant, facts: Facts) -> None:
    before = next((old for old in facts.inspection.original if old.name == axiom.name), None)
    same = before and any(new.same_type and not new.type_has_gap for new in before.counterparts)
    if before and same and (before.is_stated_axiom or before.is_native_axiom):
        support.inherited_axioms.add(axiom.shown)
    elif axiom.is_native_axiom:
        support.native.add(axiom.shown)
    elif same and before and before.kind == "axiom" and not axiom.is_stated_axiom:
        support.unfinished.add(axiom.label)  # what Lean leaves of a proof that the kernel rejected
    else:
        support.new_axioms.add(axiom.shown)


def _note_imported_axiom(support: Support, axiom: str, through: str, facts: Facts) -> None:
    if axiom in STANDARD_AXIOMS or through == "sorryAx":
        return
    if axiom == "sorryAx":
        support.unfinished.add(through)
    elif axiom in COMPILER_AXIOMS:
        support.native.add(axiom)
    elif axiom in facts.inspection.axioms_of_original_imports:
        support.inherited_axioms.add(axiom)
    else:
        support.new_axioms.add(axiom)
