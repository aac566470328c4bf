import pytest

KEPT = "theorem kept : 1 = 1 := rfl\n"


def test_a_local_copy_of_a_library_lemma_is_deleted(folder, run_repair):
    copy = "/-- Ours. -/\ntheorem Nat.add_comm (x y : Nat) : x + y = y + x := by omega\n\n"
    turned = "@[simp] theorem Nat.le_of_lt (h : (m : Nat) < n) : m ≤ n := by omega\n\n"
    folder.write("A.lean", "def one := 1\n\n" + copy + turned + KEPT)
    assert "--upgrade" in run_repair().declarations[0].reason
    result = run_repair(upgrade=True)
    assert [entry.outcome for entry in result.declarations] == ["removed", "removed"]
    assert folder.read("A.lean") == "def one := 1\n\nattribute [simp] Nat.le_of_lt\n\n" + KEPT


def test_a_namesake_with_another_meaning_is_never_deleted(folder, run_repair):
    lemma = "theorem Nat.add_comm (n : Nat) : n < 2 * n + 1 := by omega\n"
    use = "theorem use : 5 < 2 * 5 + 1 := Nat.add_comm 5\n"
    definition = "def Nat.pred (n : Nat) : Nat := n + 7\n"
    folder.write("A.lean", lemma + use + definition)
    result = run_repair(upgrade=True)
    assert folder.read("A.lean") == (lemma + use).replace("add_comm", "add_comm'") + definition
    assert [entry.declaration for entry in result.remaining] == ["Nat.pred"]


def test_deprecated_names_are_replaced_where_the_meaning_stays(folder, run_repair):
    text = (
        "theorem fresh (n : Nat) : n ≤ n := Nat.le_refl n\n"
        '@[deprecated fresh (since := "2025")] theorem stale (n : Nat) : n ≤ n := fresh n\n'
        '@[deprecated fresh (since := "2025")] theorem other : 0 ≤ 0 := fresh 0\n'
        "def two := 2\n"
        '@[deprecated two (since := "2025")] def three := 3\n'
        "theorem a : 1 ≤ 1 := stale 1\n"
        "theorem b : 0 ≤ 0 := other\n"
        "theorem c : three = three := rfl\n"
    )
    folder.write("A.lean", text)
    result = run_repair(upgrade=True)
    assert [(entry.declaration, entry.outcome) for entry in result.declarations] == [
        ("a", "updated")
    ]
    assert folder.read("A.lean") == text.replace("stale 1", "fresh 1")


def test_a_moved_import_is_followed(folder, run_repair):
    folder.write("lakefile.toml", 'name = "case"\n[[lean_lib]]\nname = "Lib"\n')
    folder.write("Lib/Data/Queue/Basic.lean", "def q := 1\n")
    folder.write("Lib.lean", "import Lib.Queue.Basic\ntheorem t : q = 1 := rfl\n")
    assert "--upgrade" in run_repair("Lib.lean").failures[0].message
    assert run_repair("Lib.lean", upgrade=True).exit_code == 0
    assert folder.read("Lib.lean").startswith("import Lib.Data.Queue.Basic\n")


def test_an_import_that_moved_into_the_prelude_is_dropped(folder, run_repair):
    folder.write("A.lean", "import Std.Classes.Ord\n" + KEPT)
    assert run_repair(upgrade=True).exit_code == 0
    assert folder.read("A.lean") == KEPT


def test_a_backward_option_is_the_last_resort_and_is_listed(folder):
    text = (
        "def Route := List Nat\n"
        "def Route.hops (r : Route) : Nat := List.length r\n"
        "def Route.join (r s : Route) : Route := List.append r s\n"
        "/-- Either way round. -/\n"
        "theorem t (r s : Route) : (r.join s).hops = (s.join r).hops := by\n"
        "  simp only [Route.hops, Route.join, List.append_eq]\n"
        "  rw [List.length_append, List.length_append, Nat.add_comm]\n"
    )
    folder.write("A.lean", text)
    finished = folder.leanwright("repair", "--upgrade", "--hole-time=0s")
    assert finished.returncode == 0 and "Debt: A.lean:4 needs `backward." in finished.stdout
    assert "false in\n/-- Either" in folder.read("A.lean")


def test_a_namespace_that_moved_whole_is_followed(folder, run_repair):
    text = "def Std.Range.last (r : Std.Range) := r.stop\ntheorem t : [0:3].last = 3 := rfl\n"
    folder.write("A.lean", text)
    assert run_repair(upgrade=True).exit_code == 0
    assert folder.read("A.lean") == text.replace("Std.Range", "Std.Legacy.Range")


LOOP = """import Std.Tactic.Do
open Std.Do
set_option mvcgen.warning false

def tally (xs : List Nat) : Nat := Id.run do
  let mut total := 0
  let mut count := true
  for x in xs do
    total := total + x
    count := !count
  return total

theorem tally_eq (xs : List Nat) : tally xs = xs.sum := by
  generalize h : tally xs = r
  apply Id.of_wp_run_eq h
  mvcgen invariants
  · ⇓⟨cur, _, total⟩ => ⌜total = cur.prefix.sum⌝
  with grind
"""


@pytest.mark.slow
def test_a_definition_keeps_the_old_do_elaborator_only_if_its_proofs_stay_stuck(folder, run_repair):
    folder.write("A.lean", LOOP)
    assert run_repair(hole_time=0).exit_code == 1
    result = run_repair(upgrade=True, hole_time=0)
    outcomes = [(entry.declaration, entry.outcome, entry.debt) for entry in result.declarations]
    assert outcomes == [
        ("tally", "updated", "backward.do.legacy true"),
        ("tally_eq", "cleared", None),
    ]
    assert "not compared" in result.declarations[0].methods[0]
    option = "set_option backward.do.legacy true in\n"
    assert folder.read("A.lean") == LOOP.replace("def tally", option + "def tally")
    folder.write("A.lean", LOOP)
    assert run_repair(upgrade=True, hole_time=10).exit_code == 0
    assert folder.read("A.lean") == LOOP.replace("_, total⟩", "total, _⟩")


@pytest.mark.slow
def test_the_old_do_elaborator_is_not_kept_where_it_breaks_another_proof(folder, run_repair):
    modern = LOOP[LOOP.index("theorem") :].replace("_, total⟩", "total, _⟩")
    text = LOOP + modern.replace("tally_eq", "again")
    folder.write("A.lean", text)
    assert [entry.declaration for entry in run_repair(upgrade=True, hole_time=0).remaining] == [
        "tally_eq"
    ]
    assert folder.read("A.lean") == text


def test_an_index_gets_the_proof_that_it_no_longer_finds(folder, run_repair):
    text = (
        "def corner (g : Vector (Vector Nat n) n) (p : Nat × Nat) (h : ¬(n ≤ p.1 ∨ n * 1 = 0 * n))"
        " : Nat :=\n  g[p.1 % n][0] + 1\n"
    )
    folder.write("A.lean", text)
    assert run_repair(hole_time=5).exit_code == 0
    assert "(g[p.1 % n]'(by " in folder.read("A.lean")
