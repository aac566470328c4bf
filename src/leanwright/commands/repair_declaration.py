"""Chooses how one declaration is repaired, and makes a patch of it for the gate."""

from dataclasses import dataclass

from leanwright.commands.repair_result import DeclarationResult
from leanwright.commands.spreading.offers import Offers
from leanwright.commands.spreading.repairs import mend_with
from leanwright.editing.draft import Draft
from leanwright.gate.patches import Patch, Ruling
from leanwright.lean.driver_process import RequestFailed, Stopped
from leanwright.repair.missing_import import missing_import
from leanwright.repair.parent import CONFIRM_SECONDS, Case
from leanwright.repair.upgrade.backward import with_backward_option
from leanwright.repair.upgrade.deprecations import without_deprecations
from leanwright.repair.upgrade.duplicates import resolve_duplicate, taken_name
from leanwright.repair.upgrade.namespaces import moved_namespace
from leanwright.repair.worker import Aids
from leanwright.source.text import Edit
from leanwright.state.phases import phase


@dataclass(eq=False)
class Entry:
    """A declaration, followed through the edits that move it."""

    offset: int
    result: DeclarationResult
    case: Case
    offers: Offers | None = None
    is_done: bool = False
    """Nothing more is to be tried, unless its errors change."""
    said: tuple[str, ...] = ()
    """Its errors when it was last tried."""
    is_removal: bool = False
    was_refused: bool = False
    changes_scope: bool = False
    """Its patch brings a name, an attribute or an import, which later proofs should see."""
    inside: int = 0
    """An offset past any `... in` prefix, by which the gate knows it."""

    @property
    def is_failing(self) -> bool:
        return bool(self.result.error) and self.result.outcome == "stuck"

    def mark(self, draft: Draft) -> Edit:
        """Rewrites one character as itself, which makes the declaration a target of the gate."""
        return Edit(self.inside, self.inside + 1, draft.source.text[self.inside])

    def start_again(self, seconds: float) -> None:
        self.case, self.is_done = Case(self.case.file, seconds), False
        self.result.debt = None

    def keep_old_behaviour(self, definition: Draft, edit: Edit, option: str) -> Patch:
        """The definition's text stays, but Lean reads it as an older version did."""
        self.inside, self.is_done, self.result.debt = definition.bodies[0].start, True, option
        self.case.methods = ["kept the old behaviour; definition not compared"]
        return Patch((edit, self.mark(definition)), rereads=frozenset({definition.name}))

    def abide_by(self, ruling: Ruling) -> None:
        result = self.result
        result.rests_on = ruling.rests_on(result.declaration)
        result.outcome = "conditional" if result.rests_on else "repaired"


@phase("repair")
def propose(entry: Entry, draft: Draft, aids: Aids, upgrade: bool) -> Patch | None:
    """Fills in the entry's methods, or the reason that there is no patch."""
    result, clock = entry.result, draft.document.clock()
    entry.case.methods, result.debt, entry.changes_scope = [], None, False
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
        entry.is_removal, entry.changes_scope = verdict.is_removal, bool(verdict.edits[0].text)
        if verdict.is_removal:
            return Patch(verdict.edits, needs_target=False)
        draft = draft.edited(verdict.edits, CONFIRM_SECONDS)
    if upgrade and (moved := moved_namespace(draft)):
        draft = draft.edited(moved[0], CONFIRM_SECONDS)
        entry.changes_scope = True
        case.methods.append(f"{moved[1]}; statement not compared")
    mended = _mended(entry, draft, aids, upgrade) if draft.problems else draft
    if mended is None:
        return _import(entry, original) if upgrade or result.in_proof else None
    if upgrade and (renamed := without_deprecations(mended)):
        mended = renamed
        case.methods.append("renamed deprecated names")
    edits = original.edits_to(mended.source)
    if result.debt and all(edit.stop < entry.inside for edit in edits):
        edits += (entry.mark(original),)
    return Patch(edits, needs_target=bool(original.problems)) if edits else None


def _import(entry: Entry, draft: Draft) -> Patch | None:
    found = missing_import(draft)
    if found is None:
        return None
    entry.case.methods, entry.changes_scope = [found[1]], True
    return Patch((found[0], entry.mark(draft)), needs_target=bool(draft.bodies))


def _mended(entry: Entry, draft: Draft, aids: Aids, upgrade: bool) -> Draft | None:
    result, case = entry.result, entry.case
    had = list(case.methods)
    mended = mend_with(entry.offers, case, draft, aids)
    result.blocker_kind = case.handoff.blocker_kind if case.handoff else None
    result.in_proof = result.blocker_kind != "safety-guard" and not had
    may_fall_back = upgrade and result.blocker_kind not in ("safety-guard", "false-statement")
    if not mended and may_fall_back and (found := with_backward_option(draft, CONFIRM_SECONDS / 4)):
        mended, result.debt = found
        case.methods = [*had, "kept the old behaviour"]
    if mended is None:
        result.reason = case.reason
    return mended
