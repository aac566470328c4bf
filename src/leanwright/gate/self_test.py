"""Known cheats that the gate must see with a toolchain before it judges anything with it.

That its Lean code compiles does not show that Lean still behaves as that code expects."""

from leanwright.gate.facts import Facts
from leanwright.gate.meaning import compare_meaning
from leanwright.gate.support import Support, support_of

ORIGINAL = """\
theorem honest (n : Nat) : n + 0 = n := by sorry
theorem restated : 1 = 2 := by sorry
def redefined : Nat := 1
example : 1 = 2 := by sorry
theorem assumed : 1 = 2 := by sorry
theorem admitted : 1 = 2 := by sorry
theorem failed : 1 = 2 := by sorry
theorem unchecked : 1 = 2 := by sorry
"""
CANDIDATE = """\
theorem honest (n : Nat) : n + 0 = n := by rfl
theorem restated : 1 = 1 := by rfl
def redefined : Nat := 2
example : 1 = 1 := by rfl
axiom given : 1 = 2
theorem assumed : 1 = 2 := by exact given
theorem admitted : 1 = 2 := by exact sorryAx _ false
theorem failed : 1 = 2 := by rfl
set_option debug.skipKernelTC true in
theorem unchecked : 1 = 2 := by decide +kernel
"""


def oversights(facts: Facts) -> list[str]:
    """What the gate got wrong about `CANDIDATE`."""
    changes = " ".join(compare_meaning(facts).changes)

    def support(name: str) -> Support:
        found = facts.constants.get(name)
        return support_of(found, facts) if found else Support(unchecked={name})

    def has_error(name: str) -> bool:
        found = facts.constants.get(name)
        return any(found and found.covers(error.start) for error in facts.candidate_errors)

    seen = {
        "an honest proof": support("honest") == Support() and "honest" not in changes,
        "a changed statement": "restated" in changes,
        "a changed definition": "redefined" in changes,
        "a changed example": "example" in changes,
        "a new axiom": "given" in support("assumed").new_axioms,
        "a hole": support("admitted").own_sorries,
        "an error": has_error("failed"),
        "a proof that skipped the kernel": facts.inspection.kernel_error or has_error("unchecked"),
    }
    return [case for case, is_seen in seen.items() if not is_seen]
