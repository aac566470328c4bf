"""Everything that the original declared is still there, and means what it meant."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import accumulate

from leanwright.gate.facts import Constant, Facts, OriginalConstant
from leanwright.lean.wire import Message

NO_TERMINATION = re.compile("to (show|prove) termination|failed to infer structural recursion")


@dataclass
class Meaning:
    changes: list[str] = field(default_factory=list)
    not_compared: list[str] = field(default_factory=list)


def compare_meaning(facts: Facts, reread: frozenset[str] = frozenset()) -> Meaning:
    """The definitions named in `reread` must keep their types; their values are not compared."""
    meaning, taken = Meaning(), set[str]()
    written = [old for old in facts.inspection.original if old.range and not old.is_native_axiom]
    # An example may have several counterparts; those with the least choice pick first.
    for old in sorted(written, key=lambda old: (len(old.counterparts), old.range)):
        free = [new for new in old.counterparts if new.name not in taken]
        new = max(free, key=lambda new: (new.same_type, new.same_value), default=None)
        if new is None:
            meaning.changes.append(f"{old.label} is gone, or no longer states what it did")
            continue
        taken.add(new.name)
        now = facts.constants.get(new.name)
        if now is None:
            meaning.changes.append(f"{old.label} has moved to an import, where it is not judged")
        elif not new.same_type:
            meaning.changes.append(f"the statement of {old.label} has changed")
        elif old.is_stated_axiom and now.kind not in ("axiom", "theorem"):
            meaning.changes.append(f"the axiom {old.label} has been given a value")
        elif _is_stand_in(now) and _failed_to_terminate(old, facts):
            meaning.changes.append(f"{old.label} has become unsafe or partial")
        elif not new.same_value and (old.shown in reread or _failed_to_compile(old, facts)):
            meaning.not_compared.append(f"{old.label}: definition not compared")
        elif not new.same_value:
            meaning.changes.append(f"the definition of {old.label} has changed")
        elif old.is_safe and not new.is_safe:
            meaning.changes.append(f"{old.label} has become unsafe or partial")
        elif new.type_has_gap:
            meaning.not_compared.append(f"{old.label}: statement not compared")
    spans = sorted(old.range for old in written if old.range)
    reach = list(accumulate((stop for _, stop in spans), max))
    for error in facts.original_errors:
        begun = bisect_right(spans, error.start, key=lambda span: span[0])
        if not begun or reach[begun - 1] < error.start:
            meaning.not_compared.append(f"line {error.start.line}: statement not compared")
    return meaning


def _failed_to_compile(old: OriginalConstant, facts: Facts) -> bool:
    return _is_stand_in(old) and any(old.covers(error.start) for error in facts.original_errors)


def _failed_to_terminate(old: OriginalConstant, facts: Facts) -> bool:
    """In the original, and with no such complaint left in the candidate."""

    def has_complaint(constant: Constant, errors: list[Message]) -> bool:
        return any(constant.covers(e.start) and NO_TERMINATION.search(e.text) for e in errors)

    now = facts.constants.get(old.name, old)
    return has_complaint(old, facts.original_errors) and not has_complaint(
        now, facts.candidate_errors
    )


def _is_stand_in(constant: Constant) -> bool:
    """Lean keeps a definition that it cannot show to terminate only in such a form."""
    return constant.kind == "opaque" or not constant.is_safe
