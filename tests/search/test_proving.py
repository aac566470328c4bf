"""Goals that each need a different part of the search, judged by plain `lean`."""

import re

import pytest

from leanwright.commands.autoprove import autoprove
from leanwright.commands.options import ProvingOptions
from leanwright.search.prover import Prover
from leanwright.source.text import Source

GOALS = """\
inductive Tree where
  | leaf
  | node (left : Tree) (value : Nat) (right : Tree)

def Tree.mirror : Tree → Tree
  | leaf => leaf
  | node l v r => node r.mirror v l.mirror

theorem by_induction (t : Tree) : t.mirror.mirror = t := sorry

def total : List Nat → Nat → Nat
  | [], acc => acc
  | x :: xs, acc => total xs (acc + x)

theorem by_generalizing (l : List Nat) (acc : Nat) : total l acc = acc + l.sum := sorry

inductive Ev : Nat → Prop
  | zero : Ev 0
  | step {n} : Ev n → Ev (n + 2)

theorem by_rule_induction (n : Nat) (h : Ev n) : n % 2 = 0 := sorry

theorem by_witness (f : Nat → Nat) (a : Nat) (h : 3 < f (f a)) : ∃ b, 2 < f b := sorry

opaque weight : Nat → Nat
axiom weight_mono {a b : Nat} : a ≤ b → weight a ≤ weight b

theorem by_premise (a b : Nat) : weight (min a b) ≤ weight a := sorry

theorem by_extensionality (f g : Nat → Nat) (h : ∀ x, f x = g x + 0) : f = g := sorry
"""

SIBLINGS = """\
opaque up : Nat → Nat
opaque down : Nat → Nat
opaque Good : Nat → Prop
axiom good_of_up (n k : Nat) : up (n + k * 17) = k → Good (up n)
axiom good_of_down (n k : Nat) : down (n + k * 17) = k → Good (down n)
axiom up_spec (n : Nat) : up (n + (n * n + 5) * 17) = n * n + 5
axiom down_spec (n : Nat) : down (n + (n * n + 5) * 17) = n * n + 5

theorem good_up (n : Nat) : Good (up n) := by
  apply good_of_up n (n * n + 5)
  {last_step}

theorem good_down (m : Nat) : Good (down m) := by
  sorry
"""


@pytest.mark.slow
def test_each_kind_of_goal_is_closed_and_reads_well(folder, workspace):
    folder.write("Case.lean", GOALS)
    summary = autoprove(workspace, "Case.lean", ProvingOptions(hole_time=20))
    assert [hole.outcome for hole in summary.holes] == ["proved"] * 6
    assert folder.lean("Case.lean") == []
    written = folder.read("Case.lean")
    assert not re.search(r"\w\?|\?_\n|\+lax|✝", written.replace("?_⟩", ""))
    assert max(map(len, written.split("\n"))) <= 100


def test_a_like_proof_is_replayed_in_the_holes_own_names(prove):
    proof, paid = prove(SIBLINGS.format(last_step="exact up_spec n"))
    assert proof == "apply good_of_down m (m * m + 5)\nexact down_spec m"
    assert paid == {"replay"}


def test_a_step_that_does_not_carry_over_is_searched_and_the_rest_kept(prove):
    text = SIBLINGS.format(last_step="exact up_spec n").replace("down_spec", "law")
    proof, paid = prove(text)
    assert proof.startswith("apply good_of_down m (m * m + 5)\n")
    assert "law" in proof
    assert paid > {"replay"}


def test_a_list_keeps_only_the_lemmas_that_the_proof_needs(prove):
    facts = "".join(f"axiom f_{n} : f {n} = {n + 1}\n" for n in range(6))
    proof, _ = prove(f"opaque f : Nat → Nat\n{facts}theorem t : f (f 2) + f 0 = 5 := sorry\n")
    assert set(re.findall(r"f_\d", proof)) == {"f_0", "f_2", "f_3"}


def test_a_proof_that_runs_compiled_code_is_not_copied(prove):
    text = "theorem a : 10 < 20 := by native_decide\ntheorem b : 10 < 30 := by sorry\n"
    proof, _ = prove(text)
    assert "native" not in proof


def test_a_false_goal_ends_with_its_time_and_a_second_slice_tries_new_steps(folder, workspace):
    path = folder.write("Case.lean", "theorem t (l : List Nat) : l.reverse = l := sorry\n")
    prover = Prover()
    with workspace.open(Source.read(path)) as document:
        assert prover.prove(document, document.holes[0], 0.5) is None
        first = set(prover.experience.failures)
        assert prover.prove(document, document.holes[0], 1) is None
    assert first < prover.experience.failures
