"""A brief test of a goal, so that no search is spent on a false one."""

from itertools import chain, islice

from leanwright.lean.document import Document
from leanwright.lean.driver_process import RequestFailed, Stopped
from leanwright.lean.holes import State
from leanwright.lean.statements import negation
from leanwright.refute.claim import TYPES, Claim
from leanwright.refute.primitives import Unevaluable
from leanwright.refute.refuter import Refutation, Refuter

STEPS = 600
CERTIFYING_SECONDS = 1.0


def quick_refutation(document: Document, state: State, seconds: float) -> Refutation | None:
    """Only what the kernel has checked: a mere suspicion must not stop a search."""
    clock = document.clock()
    try:
        denial = negation(document, state)
        refuter = Refuter(document, denial, lambda: seconds + CERTIFYING_SECONDS - clock())
        for claim in Claim.all_of(refuter.program, denial, TYPES[:1]):
            samples = islice(claim.sampled(0), STEPS)
            enumerated = islice(claim.enumerated(), STEPS)
            instances = chain(enumerated, samples) if claim.binders else [()]
            for witness in claim.witnesses(instances, lambda: clock() < seconds):
                if witness.is_guess:
                    return None
                return refuter.by_witness(witness) if claim.binders else refuter.by_tactics()
    except (Unevaluable, RequestFailed, Stopped):
        pass
    return None
