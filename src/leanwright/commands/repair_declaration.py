"""Chooses how one declaration is repaired, and makes a patch of it for the gate."""

from dataclasses import dataclass

from leanwright.commands.repair_result import DeclarationResult
from leanwright.gate.patches import Patch, Ruling
from leanwright.lean.driver_process import RequestFailed, Stopped
from leanwright.repair.draft import Draft
from leanwright.repair.parent import CONFIRM_SECONDS, Case, mend
from leanwright.repair.upgrade.backward import with_backward_option
from leanwright.repair.upgrade.deprecations import without_deprecations
from leanwright.repair.upgrade.duplicates import resolve_duplicate, taken_name
from leanwright.repair.upgrade.namespaces import moved_namespace
from leanwright.repair.worker import Aids


@dataclass(eq=False)
class Entry:
    """A declaration, followed through the edits that move it."""

    offset: int
    result: DeclarationResult
    case: Case
    is_done: bool = False
    """Nothing more is to be tried, unless its errors change."""
    said: tuple[str, ...] = ()
    """Its errors when it was last tried."""
    is_removal: bool = False
    was_refused: bool = False
    inside: int = 0
    """An offset past any `... in` prefix, by which the gate knows it."""

    def abide_by(self, ruling: Ruling) -> None:
        result = self.result
        result.rests_on = [*ruling.unfinished, *[result.declaration] * ruling.has_other_holes]
        result.outcome = "conditional" if result.rests_on else "repaired"


def propose(entry: Entry, draft: Draft, aids: Aids, upgrade: bool) -> Patch | None:
    """Fills in the entry's methods, or the reason that there is no patch."""
    result, clock = entry.result, draft.document.clock()
    entry.case.methods, result.debt = [], None
    try:
        return _patch(entry, draft, aids, upgrade)
    except (Stopped, RequestFailed) as error:
        result.reason = f"Lean stopped: {error}"
        return None
    finally:
        result.seconds = round(result.seconds + clock(), 3)
        draft.document.release()


def _patch(entry: Entry, original: Draft, aids: Aids, upgrade: bool) -> Patch | None:
    result, case, draft = entry.result, entry.case, original
    if taken := taken_name(draft):
        if not upgrade:
            result.reason = f"{taken[1]} is already declared; if by the library, run with --upgrade"
            return None
        verdict = resolve_duplicate(draft, *taken, keeps_attributes=not entry.was_refused)
        if not verdict.edits:
            result.reason, result.blocker_kind = verdict.reason, "safety-guard"
            return None
        case.methods.append(verdict.reason)
        entry.is_removal = verdict.is_removal
        if verdict.is_removal:
            return Patch(verdict.edits, needs_target=False)
        draft = draft.edited(verdict.edits, CONFIRM_SECONDS)
    if upgrade and (moved := moved_namespace(draft)):
        draft = draft.edited(moved[0], CONFIRM_SECONDS)
        case.methods.append(f"{moved[1]}; statement not compared")
    mended = _mended(entry, draft, aids, upgrade) if draft.problems else draft
    if mended is None:
        return None
    if upgrade and (renamed := without_deprecations(mended)):
        mended = renamed
        case.methods.append("renamed deprecated names")
    edits = original.edits_to(mended.source)
    return Patch(edits, needs_target=bool(original.problems and not result.debt)) if edits else None


def _mended(entry: Entry, draft: Draft, aids: Aids, upgrade: bool) -> Draft | None:
    result, case = entry.result, entry.case
    had = list(case.methods)
    mended = mend(case, draft, aids)
    result.blocker_kind = case.handoff.blocker_kind if case.handoff else None
    result.in_proof = result.blocker_kind != "safety-guard" and not had
    may_fall_back = upgrade and result.blocker_kind not in ("safety-guard", "false-statement")
    if not mended and may_fall_back and (found := with_backward_option(draft, CONFIRM_SECONDS / 4)):
        mended, result.debt = found
        case.methods = [*had, "kept the old behaviour"]
    if mended is None:
        result.reason = case.reason
    return mended
