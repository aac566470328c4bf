"""A quick look for small values at which a statement fails, before time goes into its proof."""

from itertools import islice, product

from leanwright.lean.driver_process import RequestFailed, Stopped
from leanwright.lean.goal import describe
from leanwright.repair.draft import Draft
from leanwright.source.text import Edit

SMALL = {
    "Nat": ("0", "1", "2", "3"),
    "Int": ("0", "1", "(-1)", "2"),
    "Bool": ("false", "true"),
    "List": ("[]", "[0]", "[1]", "[0, 1]", "[1, 0]"),
    "Array": ("#[]", "#[0]", "#[0, 1]", "#[1, 0]"),
    "Option": ("none", "(some 0)", "(some 1)"),
}
MAX_TRIALS = 60


def counterexample(draft: Draft, seconds: float) -> str | None:
    """Where the statement is false, if the kernel accepts a refutation there."""
    if len(draft.bodies) != 1 or not draft.is_theorem(body := draft.bodies[0]):
        return None
    document, clock = draft.document, draft.document.clock()
    try:
        holes = draft.edited([Edit(body.start, draft.stop, ":= sorry")], max(seconds, 1)).holes
        if len(holes) != 1:
            return None
        state = holes[0].states[0]
        goal = describe(document, state)
        names = [h.name for h in goal.hypotheses]
        if any(h.hidden or h.is_type or h.is_instance for h in goal.hypotheses):
            return None
        values = [(h.name, h.head) for h in goal.hypotheses if not h.is_proof]
        values += [(b.name, b.type) for b in goal.binders if not b.is_proof]
        slots = [h.is_proof for h in goal.hypotheses] + [b.is_proof for b in goal.binders]
        choices = product(*(SMALL.get(kind, ()) for _, kind in values))
        for chosen in islice(choices, MAX_TRIALS):
            if clock() > max(seconds, 1):
                break
            pending = iter(chosen)
            arguments = ["(by decide)" if is_proof else next(pending) for is_proof in slots]
            # Reverting makes the whole statement the goal, which `?claim` then stands for.
            tactics = [
                *[f"revert {' '.join(names)}"] * bool(names),
                "refine (id fun _ _ h => h : ∀ p : Prop, ¬p → p → p) _ ?refutation ?claim",
                f"case refutation => exact fun h => absurd (@h {' '.join(arguments)}) (by decide)",
            ]
            if document.attempt(state, "\n".join(tactics), 0.5, kernel=True).status == "open":
                shown = (
                    f"{name} = {value}" for (name, _), value in zip(values, chosen, strict=True)
                )
                return f"it fails at {', '.join(shown)}" if values else "it evaluates to false"
    except (Stopped, RequestFailed):
        pass
    return None
