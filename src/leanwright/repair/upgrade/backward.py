"""The last resort: one theorem keeps an older Lean's behaviour. It is debt, and listed as such."""

from leanwright.editing.draft import Draft
from leanwright.lean.driver_process import Stopped
from leanwright.source.text import Edit

OPTIONS = (
    "backward.isDefEq.respectTransparency.types false",
    "backward.isDefEq.respectTransparency false",
    "backward.dsimp.instances true",
    "backward.defeqAttrib.useBackward true",
    "backward.dsimp.proofs true",
    "backward.whnf.reducibleClassField false",
    "backward.grind.inferPattern true",
)
"""Likeliest first. The gate refuses one that changes what the statement elaborates to."""
ALWAYS_TRIED, FURTHER_SECONDS = 2, 2.0


def option_above(draft: Draft, option: str) -> Edit:
    indent = " " * draft.source.position(draft.start).column
    return Edit(draft.start, draft.start, f"set_option {option} in\n{indent}")


def with_backward_option(draft: Draft, timeout: float) -> tuple[Draft, str] | None:
    clock = draft.document.clock()
    for tried, option in enumerate(OPTIONS):
        if tried >= ALWAYS_TRIED and clock() > FURTHER_SECONDS:
            break
        try:
            result = draft.edited([option_above(draft, option)], timeout)
        except Stopped:
            return None
        if not result.problems:
            return result, option
    return None
