import json
from pathlib import Path

import pytest

from leanwright.repair import limits
from leanwright.repair.parent import Case, mend
from leanwright.repair.worker import Aids
from leanwright.source.text import Edit

CASES = {
    case["name"]: case
    for file in ("repair.jsonl", "repair-more.jsonl")
    for case in map(
        json.loads, (Path(__file__).parents[1] / "cases" / file).read_bytes().splitlines()
    )
}
NEED_AN_IDEA = {"grind_needs_lemma_instance", "timeout_case_explosion", "default_without_inhabited"}
REPAIRABLE = [name for name, case in CASES.items() if case.get("fixed", "") is not None]


@pytest.mark.parametrize("name", [name for name in REPAIRABLE if name not in NEED_AN_IDEA])
def test_a_broken_proof_gets_a_small_patch(failing, name):
    drafts = failing(CASES[name]["broken"])
    assert drafts
    for draft in drafts:
        case = Case("Case.lean", 15)
        mended = mend(case, draft, Aids())
        assert mended, case.reason
        assert not any(m.is_error or m.kind == "hasSorry" for m in mended.messages)
        assert mended.header == draft.header
        assert limits.changed_lines(draft, mended) <= 6


@pytest.mark.parametrize(
    ("name", "kind", "reason"),
    [
        ("false_truncated_subtraction", "false-statement", "paid := 0, fee := 1"),
        ("false_after_definition_change", "false-statement", "is false"),
        ("ill_typed_string_position", "safety-guard", "header"),
    ],
)
def test_a_bad_statement_gets_no_patch_and_a_reason(failing, name, kind, reason):
    [draft] = failing(CASES[name]["broken"])
    case = Case("Case.lean", 3)
    assert mend(case, draft, Aids()) is None
    assert (case.handoff.status, case.handoff.blocker_kind) == ("stuck", kind)
    assert (case.handoff.next_action, case.handoff.artifacts) == ("redraft", ())
    assert reason in case.reason


def test_data_is_never_guessed(failing):
    [draft] = failing("def size (l : List Nat) : Nat := List.lenght l\n")
    case = Case("Case.lean", 3)
    assert mend(case, draft, Aids()) is None
    assert "data" in case.reason


def test_a_fix_that_worked_is_tried_first_at_the_next_site(failing):
    proof = "(a b : Nat) : a = a + b ↔ b = 0 := by\n  rw [Nat.self_eq_add_right]\n"
    counts, aids = [], Aids()
    for draft in failing(f"theorem one {proof}theorem two {proof}"):
        tried = []
        aids.log = lambda signature, trial, tried=tried: tried.append(trial)
        assert "Nat.left_eq_add" in mend(Case("Case.lean", 10), draft, aids).text
        counts.append(len(tried))
    assert counts[0] > 1 and counts[1] == 1


def test_the_rerun_guard_spares_a_second_try_at_the_same_blocker(failing):
    [draft] = failing(CASES["false_truncated_subtraction"]["broken"])
    case, tried = Case("Case.lean", 3), []
    aids = Aids(log=lambda signature, trial: tried.append(trial))
    mend(case, draft, aids)
    first = len(tried)
    assert mend(case, draft, aids) is None and len(tried) == first > 0


def test_a_line_that_grows_too_long_is_broken(failing):
    names = ", ".join(["Nat.add_zero"] * 6)
    text = f"def {'f' * 12} := 1\ntheorem t : {'f' * 12} + 0 = 1 := by\n  simp only [{names}]\n"
    [draft] = failing(text)
    mended = mend(Case("Case.lean", 10), draft, Aids())
    assert max(map(len, mended.text.split("\n"))) <= 100


@pytest.mark.parametrize(
    ("proof", "fault"),
    [
        ("theorem t : 1 = 1 := by sorry", "adds `sorry`"),
        ("theorem t : 1 = 1 := by native_decide", "adds `native_decide`"),
        ("theorem t : 1 = 1 := by set_option maxRecDepth 9999 in rfl", "adds `set_option`"),
        ("theorem t : 2 = 2 := by rfl", "header"),
        ("@[simp] theorem t : 1 = 1 := by rfl", "header"),
        ("theorem t : 1 = 1 := by " + "skip; " * 14 + "rfl", "columns"),
    ],
)
def test_patch_rules(failing, proof, fault):
    [draft] = failing("theorem t : 1 = 1 := by fail\n")
    assert fault in limits.fault(draft, draft.edited([Edit(draft.start, draft.stop, proof)], 10))


@pytest.mark.parametrize(
    "text",
    [
        "junk here\n",
        "junk\ntheorem t : 1 = 1 := rfl\n",
        "theorem t : 1 = 1 := rfl\n/- never closed\n",
        "theorem t : 1 = 1 :=",
        "theorem t : 1 = 1 := by\n  exact (rfl\n",
        'def s := "never closed\n',
        "theorem t : 1 = 1 := rfl\n\nend Nothing\n",
        "theorem t : 1 = 1 := rfl\n)\ntheorem u : 2 = 2 := rfl\n",
        "#check nothing\n",
        "mutual\ntheorem a : 1 = 2 := rfl\ntheorem b : 1 = 1 := rfl\nend\n",
        "theorem t : 1 = 1 := by\n\texact rfl\n",
    ],
)
def test_no_error_goes_unseen_or_raises(failing, text):
    drafts = failing(text)
    assert drafts
    for draft in drafts:
        case = Case("Case.lean", 0.3)
        mended = mend(case, draft, Aids())
        assert case.reason if mended is None else not mended.problems


def test_comments_survive_a_translation(failing):
    comment = "-- first, refl\n"
    [draft] = failing(f"theorem t : 1 = 1 := by\n  refl,\n{comment}theorem u : 1 = 1 := rfl\n")
    assert mend(Case("Case.lean", 2), draft, Aids()).source.text.count(f"  rfl\n{comment}") == 1


@pytest.mark.parametrize("proof", ["rfl", "by\n  rfl"])
@pytest.mark.parametrize(
    "rest", ["theorm u : 2 = 2 := rfl\n", "/- a long note\n", "lemma u : True := ⟨⟩\n"]
)
def test_text_after_a_proof_is_never_given_up(failing, proof, rest):
    [draft] = failing(f"theorem t : 1 = 1 := {proof}\n{rest}")
    assert mend(Case("Case.lean", 1), draft, Aids()) is None
