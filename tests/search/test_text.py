import pytest

from leanwright.search.lemma_list import LemmaList
from leanwright.search.proof import Proof
from leanwright.search.renaming import Renaming


@pytest.mark.parametrize(
    ("names", "statements", "identifier", "expected"),
    [
        (("List.foldl_map", "List.foldr_map"), ("", ""), "foldl_cons", "foldr_cons"),
        (("Int8.toInt_and", "Int16.toInt_and"), ("", ""), "UInt8.toInt8_and", "UInt16.toInt16_and"),
        (("Array.map_id", "Array.map_map_id"), ("", ""), "List.map_id", "List.map_map_id"),
        (("a", "b"), ("startsWith s", "endsWith s"), "startsWith_iff", "endsWith_iff"),
        (("add_le", "mul_le"), ("", ""), "address", "address"),
    ],
)
def test_names_follow_the_difference_between_two_theorems(names, statements, identifier, expected):
    assert expected in Renaming(names, statements, {}).alternatives(identifier)[:2]


def test_a_lemma_list_is_found_in_a_longer_step_and_rewritten():
    first, second = LemmaList.all_in("cases h <;> simp only [f ⟨a, b⟩, g[0]] at k <;> rw [x, x]")
    assert first.lemmas == ("f ⟨a, b⟩", "g[0]")
    assert first.render([]) == "cases h <;> simp only at k <;> rw [x, x]"
    assert second.render(second.lemmas).endswith("rw [x, x]")


def test_subproofs_go_into_arms_bullets_and_have_blocks():
    steps = Proof("rw [h]", (Proof("omega"),))
    arms = Proof("induction n with\n| zero => ?_\n| succ n ih => ?_", (Proof("rfl"), steps))
    assert arms.text() == "induction n with\n| zero => rfl\n| succ n ih =>\n  rw [h]\n  omega"
    assert (
        Proof("constructor", (steps, Proof("rfl"))).text()
        == "constructor\n· rw [h]\n  omega\n· rfl"
    )
    assert Proof("split", (Proof("rfl"), Proof("rfl"))).text() == "split <;> rfl"
    assert (
        Proof("have h : p := ?_", (Proof("omega"), Proof("simp"))).text()
        == "have h : p := by simp\nomega"
    )
