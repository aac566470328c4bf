import json

import pytest
from scripted_model import lean

from leanwright.commands.refactor import refactor
from leanwright.commands.refactor_result import Chosen, Consent, RefactorOptions
from leanwright.errors import BadInput
from leanwright.golf.lemma import Lemma
from leanwright.models import ModelChoice, Models

KNOWN = """\
theorem twice (l : List Nat) : l.reverse.reverse = l := by
  induction l with
  | nil => rfl
  | cons a l ih => rw [List.reverse_cons, List.reverse_append, ih]; rfl
"""
SIZE = """\
def size : List α → Nat
  | [] => 0
  | _ :: l => size l + 1

"""
REPEATED = f"""\
{SIZE}-- The first user.
/-- Its docstring. -/
theorem one (k : Nat) (l m : List α) : size (l ++ m) + k = size m + size l + k := by
  congr 1
  induction l with
  | nil => rfl
  | cons a l ih => simp only [List.cons_append, size, ih, Nat.add_assoc]

theorem two (r s : List α) : size (r ++ s) * 2 = (size s + size r) * 2 := by
  congr 1
  induction r with
  | nil => rfl
  | cons a r ih => simp only [List.cons_append, size, ih, Nat.add_assoc]
"""
STEPS = "".join(f"    have h{n + 1} : P (n + {n + 1}) := step _ h{n}\n" for n in range(16))
LONG = f"""\
theorem far (P : Nat → Prop) (step : ∀ n, P n → P (n + 1)) (n : Nat) (h0 : P n) (b : Bool) :
    P (n + 16) ∧ (b = b ∧ P (n + 16) ∨ False) := by
  constructor
  · {STEPS.lstrip()}    exact h16
  · {STEPS.lstrip()}    exact .inl ⟨rfl, h16⟩
"""


def refactored(workspace, text, consent=None, **options):
    path = workspace.project.root / "File.lean"  # one name, and so one warm Lean
    path.write_text(text)
    return refactor(workspace, path, RefactorOptions(**options), consent), path.read_text()


def test_an_argument_that_the_library_has_is_cited(lone):
    result, text = refactored(lone, KNOWN)
    assert text.endswith(":= by\n  exact List.reverse_reverse l\n")
    assert [(c.kind, c.line_difference) for c in result.applied] == [("library", -2)]


def test_full_search_looks_further(lone):
    text = f"""{SIZE}theorem size_eq (l : List α) : size l = l.length := by
  induction l <;> simp [size, *]

theorem t (l m : List α) : size (l ++ m) = size l + size m := by
  induction l with
  | nil => simp [size]
  | cons a l ih => simp [size, ih]; omega
"""
    assert not refactored(lone, text, dry_run=True)[0].plan
    [change] = refactored(lone, text, dry_run=True, search="full")[0].plan
    assert change.description == "cite `size_eq`"


def test_a_repeated_argument_becomes_a_private_lemma(lone):
    assert not refactored(lone, REPEATED, extract_helpers=False)[0].plan
    result, text = refactored(lone, REPEATED)
    [change] = result.applied
    [name] = change.helpers
    assert (name, change.declarations) == ("size_append_eq_size_add", ["one", "two"])
    assert text.index(f"private theorem {name}") < text.index("-- The first user.")
    assert text.count("induction") == 1 and text.count(f"exact {name}") == 2
    assert "(k : Nat)" not in text.partition("-- The first user.")[0]


def test_a_long_proof_gives_up_a_part(lone):
    result, text = refactored(lone, LONG)
    assert [change.kind for change in result.applied] == ["long"]
    assert text.partition("theorem far")[2].count("\n") <= 30


def test_only_what_is_agreed_is_written(lone):
    plan = refactored(lone, REPEATED + "\n" + KNOWN, dry_run=True)[0].plan
    result, text = refactored(lone, REPEATED + "\n" + KNOWN, Chosen([plan[1].id]))
    assert [change.outcome for change in result.plan] == ["skipped", "applied"]
    assert text.startswith(REPEATED) and "reverse_reverse" in text


@pytest.mark.parametrize("proof", ["sorry", "trivial"])
def test_a_file_with_a_sorry_or_an_error_is_refused(lone, proof):
    text = f"{KNOWN}example : False := {proof}\n"
    result, after = refactored(lone, text)
    assert (result.exit_code, result.plan, after) == (1, [], text)
    assert "line 5" in result.refused[0].reason


def test_a_large_plan_needs_confirming(lone):
    class Wary(Consent):
        def to_plan(self, plan, is_large):
            return not is_large

    text = "".join(KNOWN.replace("twice", f"t{n}") for n in range(21))
    result, after = refactored(lone, text, Wary())
    assert (len(result.plan), after) == (21, text)


@pytest.mark.parametrize(("modifiers", "is_taken"), [("private", True), ("@[simp] private", False)])
def test_a_model_may_add_only_plain_private_lemmas(lone, scripted, modifiers, is_taken):
    answer = f"""{modifiers} theorem climb {{P : Nat → Prop}} (step : ∀ n, P n → P (n + 1))
    {{n : Nat}} (h : P n) : ∀ k, P (n + k)
  | 0 => h
  | k + 1 => step _ (climb step h k)

theorem near : True := climb step h0 16"""
    head = LONG.partition(" (b : Bool)")[0].replace("far", "near")
    text = f"{head} : P (n + 16) := by\n{STEPS}    exact h16\n"
    models = Models(lone.project.root, ModelChoice(scripted(lean(answer)).cmd, cache=False))
    result, after = refactored(lone, text, models=models)
    assert [change.helpers for change in result.applied] == [["climb"]] * is_taken
    assert f"{head} : P (n + 16) :=" in after


def test_every_change_is_undone_if_an_importer_breaks(folder, workspace):
    folder.write("lakefile.toml", 'name = "case"\n[[lean_lib]]\nname = "Lib"\n')
    folder.write("Lib/A.lean", KNOWN)
    folder.write("Lib.lean", "import Lib.A\n#guard false\n")
    result = refactor(workspace, "Lib/A.lean")
    assert [change.outcome for change in result.plan] == ["undone"]
    assert (folder.read("Lib/A.lean"), result.exit_code) == (KNOWN, 1)


def test_scopes_and_no_terminal(folder, workspace):
    folder.write("Old.lean", KNOWN)
    with pytest.raises(BadInput, match="no git repository"):
        refactor(workspace)
    with pytest.raises(BadInput, match="needs a file"):
        refactor(workspace, None, RefactorOptions("file"))
    identity = ("-c", "user.name=T", "-c", "user.email=t@example.org")
    for words in (["init"], ["add", "."], [*identity, "commit", "-m", "start"]):
        folder.run("git", *words)
    assert not refactor(workspace, "Old.lean", RefactorOptions("changed")).plan
    folder.write("New.lean", KNOWN)
    unattended = folder.leanwright("refactor")
    assert "planned New.lean:2:2 twice" in unattended.stdout and "Old" not in unattended.stdout
    assert (unattended.returncode, folder.read("New.lean")) == (0, KNOWN)
    agreed = folder.leanwright("refactor", "--yes", "--json")
    assert json.loads(agreed.stdout)["files_touched"] == ["New.lean"]


def test_at_a_terminal_each_change_is_shown_and_asked_about(folder, terminal):
    proofs = [KNOWN.replace("twice", name) for name in "abcd"]
    folder.write("A.lean", "".join(proofs))
    session = terminal("refactor", "A.lean", "--jobs=1")
    session.expect_exact("Plan:")
    for answer in ("skip", "yes", "stop"):
        session.expect_exact("-  induction l with")
        session.expect_exact("Apply it?")
        session.sendline(answer)
    session.expect_exact("Changes: 1 of 4")
    assert [proof in folder.read("A.lean") for proof in proofs] == [True, False, True, True]


def test_a_long_statement_is_broken_after_its_connectives():
    claim = " ∧ ".join(f"first {n} + second {n} = third {n}" for n in range(6))
    lines = Lemma((f"(h : {claim})",), claim, "exact h", ("h",)).declared_as("t").split("\n")
    assert max(map(len, lines)) <= 100
    assert all(line.endswith(("∧", ":", ":= by")) for line in lines[1:-1])
