"""Takes up what a node offers for a broken declaration."""

from leanwright.commands.spreading.offers import Offers
from leanwright.editing.draft import Draft
from leanwright.lean.driver_process import Stopped
from leanwright.repair import limits
from leanwright.repair.parent import CONFIRM_SECONDS, Case, mend
from leanwright.repair.worker import Aids

SECOND_LOOK_SECONDS = 0.3
"""Where a node was stuck: enough to tell what kind of blocker it is."""


def mend_with(offers: Offers | None, case: Case, draft: Draft, aids: Aids) -> Draft | None:
    """As `mend`, which has its whole turn unless a node has already had one."""
    claim = offers and offers.repair_claim(draft)
    if not (offers and claim):
        return mend(case, draft, aids)
    if not (claim.outcome == "stuck" or claim.debt):
        if mended := _confirmed(offers, draft):
            case.methods += claim.methods
        return mended or mend(case, draft, aids)
    has_model = aids.advisers.fast or aids.advisers.strong
    withheld = 0 if has_model else max(0, case.seconds_left - SECOND_LOOK_SECONDS)
    case.seconds_left -= withheld
    mended = mend(case, draft, aids)
    case.seconds_left += withheld
    if withheld and claim.reason:
        case.reason = claim.reason
    return mended


def _confirmed(offers: Offers, draft: Draft) -> Draft | None:
    if not (offer := offers.take(draft, allow_native=False)):
        return None
    try:
        mended = draft.edited(offer.edits, CONFIRM_SECONDS)
        fault = "an error remains" if mended.problems else limits.fault(draft, mended)
    except Stopped as error:
        fault = str(error)
    if fault:
        offers.turn_down(draft.name, fault)
    return None if fault else mended
