"""Everything that the original declared is still there, and means what it meant."""

from dataclasses import dataclass, field

from leanwright.gate.facts import Facts, OriginalConstant


@dataclass
class Meaning:
    changes: list[str] = field(default_factory=list)
    not_compared: list[str] = field(default_factory=list)


def compare_meaning(facts: Facts, may_remove: frozenset[str] = frozenset()) -> Meaning:
    """`may_remove` names declarations that may go, as long as nothing else changes with them."""
    meaning, taken = Meaning(), set[str]()
    written = [old for old in facts.inspection.original if old.range and not old.is_native_axiom]
    for old in written:
        free = [new for new in old.counterparts if new.name not in taken]
        new = max(free, key=lambda new: (new.same_type, new.same_value), default=None)
        if new is None:
            if old.shown not in may_remove:
                meaning.changes.append(f"{old.label} is gone, or no longer states what it did")
            continue
        taken.add(new.name)
        if not new.same_type:
            meaning.changes.append(f"the statement of {old.label} has changed")
        elif not new.same_value and _failed_to_compile(old, facts):
            meaning.not_compared.append(f"{old.label}: definition not compared")
        elif not new.same_value:
            meaning.changes.append(f"the definition of {old.label} has changed")
        elif old.is_safe and not new.is_safe:
            meaning.changes.append(f"{old.label} has become unsafe or partial")
        elif new.type_has_gap:
            meaning.not_compared.append(f"{old.label}: statement not compared")
    for error in facts.original_errors:
        if not any(old.covers(error.start) for old in written):
            meaning.not_compared.append(f"line {error.start.line}: statement not compared")
    return meaning


def _failed_to_compile(old: OriginalConstant, facts: Facts) -> bool:
    """Lean keeps a definition that it cannot show to terminate only as an opaque stand-in."""
    is_stand_in = old.kind == "opaque" or not old.is_safe
    return is_stand_in and any(old.covers(error.start) for error in facts.original_errors)
