import pytest

from leanwright.gate.patches import Patch, admit
from leanwright.source.text import Edit, Source


@pytest.fixture
def judge(lone):
    def judge(text, *proofs, **options):
        """Puts the proofs in the place of the first sorries, each as a patch of its own."""
        patches, at = [], 0
        for proof in proofs:
            at = text.index(" sorry", at) + 6
            patches.append(Patch((Edit(at - 5, at, proof),)))
        admission = admit(
            lone.project, Source(lone.project.root / "A.lean", text), patches, **options
        )
        return admission.result.text, [admission.rulings[patch] for patch in patches]

    return judge


def test_bad_patches_do_not_lose_the_good_ones(judge):
    text = "".join(f"theorem t{n} : {n} < 9 := sorry\n" for n in range(5))
    proofs = ["by decide", "rfl", "by decide\n#exit", "by admit", "by omega"]
    result, rulings = judge(text, *proofs)
    assert [not ruling.reasons for ruling in rulings] == [True, False, False, False, True]
    assert result.count("sorry") == 3


def test_native_code_needs_consent_and_is_reported(judge):
    text = "theorem t : 3 < 9 := sorry\n"
    assert "--allow-native" in judge(text, "by native_decide")[1][0].reasons[0]
    (ruling,) = judge(text, "by native_decide", allow_native=True)[1]
    assert ruling.native and not ruling.reasons


def test_an_error_that_skipping_proofs_causes_excuses_no_real_one(judge):
    text = """\
/-- warning: declaration uses `sorry` -/
#guard_msgs in theorem t : 1 < 2 := sorry
"""
    result, (ruling,) = judge(text, "by decide")
    assert ruling.reasons and result == text


def test_an_old_error_elsewhere_may_stay(judge):
    text = "theorem t : 3 < 9 := sorry\ntheorem broken : 1 = 2 := rfl\n"
    assert not judge(text, "by\n  decide")[1][0].reasons


def test_a_patch_must_clear_the_error_that_it_strikes(judge):
    text = "theorem t : 3 < 9 := by exact ( sorry : True)\n"
    assert judge(text, "trivial")[1][0].reasons


def test_a_proof_from_a_broken_lemma_is_conditional(judge):
    text = "theorem broken : 1 = 2 := by simp\ntheorem t : 2 = 1 := sorry\n"
    assert judge(text, "broken.symm")[1][0].unfinished == ("broken",)
