import json
import threading

import pytest
from scripted_model import lean

from leanwright.commands.golf import golf, golf_opportunities
from leanwright.commands.golf_result import GolfOptions
from leanwright.commands.scope import Scope
from leanwright.golf.style import rejection
from leanwright.lean.workspace import Workspace
from leanwright.models import ModelChoice, Models
from leanwright.source.text import Source

OFF = GolfOptions("off")
CONTEXT = "(p q r : Prop) (hp : p) (hq : q) (f : p → q → r)"
# A statement, its proof, and what is left of the proof with no search.
REWRITTEN = {
    "by_exact": ("(p : Prop) (hp : p) : p ∨ p", "by\n  exact Or.inl hp", "\n  Or.inl hp"),
    "chain": (f"{CONTEXT} : r", "by\n  apply f\n  · exact hp\n  · exact hq", "\n  f hp hq"),
    "pair": (
        "(p q : Prop) (hp : p) (hq : q) : p ∧ q",
        "by\n  constructor\n  exact hp\n  exact hq",
        "\n  ⟨hp, hq⟩",
    ),
    "needless_ext": (
        "(g : Nat → Nat) : (fun x => g x) = g",
        "by\n  ext x\n  rfl",
        " by\n  rfl",
    ),
    "unused_have": (
        "(a b : Nat) (h : a < b) : a ≤ b + 1",
        "by\n  have h₂ : a + 0 = a := rfl\n  omega",
        " by\n  omega",
    ),
    "inlined": (
        "(a b : Nat) (h : a < b) : a ≤ b + 1",
        "by\n  have h₂ := Nat.le_of_lt h\n  exact Nat.le_succ_of_le h₂",
        "\n  Nat.le_succ_of_le (Nat.le_of_lt h)",
    ),
    "simp_argument": (
        "(l : List Nat) : (l ++ []).length = l.length",
        "by\n  simp [List.append_nil]",
        " by\n  simp",
    ),
    "ragged_list": (
        "(a b : Nat) : a * b + 0 = b * a",
        "by\n  simp only [\n    Nat.mul_comm, Nat.add_zero, Nat.zero_add,\n  ]",
        " by\n  simp only [Nat.mul_comm, Nat.add_zero]",
    ),
    "two_rewrites": (
        "(a b c : Nat) (h : a = b) (k : b = c) : a * 7 = c * 7",
        "by\n  rw [h]\n  rw [k]",
        " by\n  rw [h, k]",
    ),
    "like_branches": (
        "(b : Bool) : (b && b) = b",
        "by\n  cases b with\n  | false => rfl\n  | true => rfl",
        " by\n  cases b <;> rfl",
    ),
}
KEPT = {
    "useful_name": (
        "(a b : Nat) (h : a < b) : a ≤ b + 2",
        "by\n  have weak_bound := Nat.le_of_lt h\n  exact Nat.le_add_right_of_le weak_bound",
    ),
    "commented": (
        "(a b c : Nat) (h : a = b) (k : b = c) : a * 9 = c * 9",
        "by\n  rw [h]\n  -- now the second\n  rw [k]",
    ),
    "not_for_dsimp": (": id 3 = 3", "by exact rfl"),
    "for_dsimp": (": id 4 = 4", "rfl"),
}
LONG = """\
def double : Nat → Nat
  | 0 => 0
  | n + 1 => double n + 2

theorem double_eq (n : Nat) : double n = 2 * n := by
  induction n with
  | zero => rfl
  | succ n ih =>
    have h₁ : double (n + 1) = double n + 2 := rfl
    have h₂ : 2 * (n + 1) = 2 * n + 2 := Nat.mul_succ 2 n
    rw [h₁, h₂, ih]
"""
BY_HAND = """\
theorem swap (a b c : Nat) : a + b + c = c + b + a := by
  rw [Nat.add_comm a b]
  rw [Nat.add_comm (b + a) c]
  rw [← Nat.add_assoc c b a]
"""
EXACT = "theorem t (p : Prop) (h : p) : p ∨ p := by exact .inl h\n"


def declared(name, statement, proof):
    return f"theorem {name} {statement} :={proof}\n\n"


def golfed(workspace, text, options=None):
    path = workspace.project.root / "File.lean"  # one name, and so one warm Lean
    path.write_bytes(text.encode())
    return golf(workspace, path, options), path.read_bytes().decode()


@pytest.fixture(scope="module")
def rewritten(lone):
    cases = REWRITTEN | KEPT
    text = "".join(declared(name, case[0], f" {case[1]}") for name, case in cases.items())
    return golfed(lone, text, OFF)


@pytest.mark.parametrize("name", REWRITTEN)
def test_a_rewrite_is_made(rewritten, name):
    statement, _, shorter = REWRITTEN[name]
    assert declared(name, statement, shorter) in rewritten[1]


@pytest.mark.parametrize("name", KEPT)
def test_a_proof_that_would_lose_something_is_kept(rewritten, name):
    statement, proof = KEPT[name]
    assert declared(name, statement, f" {proof}") in rewritten[1]


def test_it_reports_sizes_before_and_after(rewritten):
    result = rewritten[0]
    [proof] = (proof for proof in result.proofs if proof.declaration == "two_rewrites")
    assert (proof.before.tokens, proof.after.tokens) == (9, 7)
    assert proof.before.lines - proof.after.lines == 1
    assert 0 < result.after.heartbeats <= result.before.heartbeats
    assert result.simplifications and result.speed_cleanups and result.syntax_cleanups


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("intro h\nexact h", "intro h; exact h", "`;`"),
        ("rw [a]\nexact b", "simp", "heavier"),
        ("rw [a]; exact b", "omega", "heavier"),
        ("constructor\n· simp\n· simp", "constructor <;> simp", "unlike"),
        ("simp [a]\nsimp [b]", "simp only [a, b]", "simp only"),
        ("apply f\nexact g", "exact f " + "x " * 45, "too long"),
        ("apply f\nexact g", "exact ((f a).trans b).symm.le.trans", "too long"),
    ],
)
def test_the_reject_rules(old, new, why):
    assert why in rejection(old, new)


def test_a_heavier_tactic_may_save_two_lines():
    assert rejection("rw [a]; rw [b]\nexact c", "omega") is None


def test_search_finds_what_no_rewrite_does(lone):
    off, _ = golfed(lone, LONG, OFF)
    quick, text = golfed(lone, LONG)
    assert quick.after.tokens < off.after.tokens
    assert "have" not in text


def test_it_leans_on_no_twin_axiom_or_hole(lone):
    statement = "(a b c : Nat) : a * b * c = c * b * a"
    proof = "by\n  rw [Nat.mul_comm a b, Nat.mul_comm (b * a) c, ← Nat.mul_assoc c b a]"
    text = (
        f"@[simp] axiom assumed {statement} ∧ True\n"
        f"theorem unfinished {statement} ∧ 0 = 0 := by sorry\n"
        f"theorem first {statement} := {proof}\ntheorem second {statement} := {proof}\n"
    )
    _, after = golfed(lone, text, GolfOptions(hole_time=1))
    assert [after.count(name) for name in ("assumed", "unfinished", "first", "second")] == [1] * 4


def test_it_never_makes_a_proof_much_slower(lone, scripted):
    text = """\
theorem big : ∀ a b : Fin 12, a.val + b.val ≤ b.val + a.val := by
  intro a b
  have weak_bound := Nat.add_comm a.val b.val
  rw [weak_bound]
  exact Nat.le_refl _
"""
    model = scripted(lean("theorem big : True := by decide"))
    assert "decide" not in advised(lone, model, text)[1]
    assert model.prompts


def test_a_line_limits_it_to_one_proof_and_crlf_stays(lone):
    path = lone.project.root / "Line.lean"
    path.write_bytes((EXACT + EXACT.replace(" t ", " u ")).replace("\n", "\r\n").encode())
    assert [proof.declaration for proof in golf(lone, f"{path}:2", OFF).proofs] == ["u"]
    assert path.read_bytes().decode().split("\r\n")[1:] == [
        "theorem u (p : Prop) (h : p) : p ∨ p := .inl h",
        "",
    ]


def test_hole_time_limits_the_work_on_a_proof(lone):
    assert golfed(lone, EXACT, GolfOptions(hole_time=0))[1] == EXACT


def test_opportunities_need_no_proof_elaborated(lone):
    path = lone.project.root / "Chances.lean"
    with lone.open(Source(path, "\n" + EXACT)) as document:
        [found] = golf_opportunities(document, Scope([path]), "Chances.lean")
    assert (found.line, found.suggestion) == (2, "write `.inl h`")


def test_max_delegates_caps_the_files_at_work(tmp_path):
    for name in "AB":
        (tmp_path / f"{name}.lean").write_text(EXACT)
    both_open = threading.Barrier(2)

    class Meeting(Workspace):
        """Two files that are open at once meet at the barrier."""

        def open(self, *arguments, **named):
            both_open.wait(patience)
            return super().open(*arguments, **named)

    with Meeting(tmp_path, jobs=2) as workspace:
        patience = 120
        assert len(golf(workspace, tmp_path, GolfOptions("off", True, 2)).proofs) == 2
        patience = 0.5
        with pytest.raises(threading.BrokenBarrierError):
            golf(workspace, tmp_path, GolfOptions("off", True, 1))


def test_the_command_line(folder):
    folder.write("Good.lean", EXACT)
    folder.write("Bad.lean", EXACT + "example : False := by exact trivial\n")
    dry = folder.leanwright("golf", "--dry-run", "--search=off", "--jobs=1")
    assert dry.returncode == 1
    assert "skipped Bad.lean: line 2 has an error" in dry.stdout
    assert "+theorem t (p : Prop) (h : p) : p ∨ p := .inl h" in dry.stdout
    assert "Tokens: 5 → 3" in dry.stdout and "Heartbeats: " in dry.stdout
    assert folder.read("Good.lean") == EXACT
    done = folder.leanwright("golf", "Good.lean", "--search=off", "--json")
    assert (done.returncode, json.loads(done.stdout)["files_touched"]) == (0, ["Good.lean"])


def test_an_edit_that_breaks_an_importer_is_undone(folder, workspace):
    folder.write("lakefile.toml", 'name = "case"\n[[lean_lib]]\nname = "Lib"\n')
    base = "theorem t : 1 = 1 := by\n  have h₂ := propext (Iff.refl True)\n  exact Eq.refl 1\n"
    folder.write("Lib/Base.lean", base)
    guard = "/-- info: 't' depends on axioms: [propext] -/\n#guard_msgs in\n#print axioms t\n"
    folder.write("Lib.lean", "import Lib.Base\n" + guard)
    result = golf(workspace, "Lib/Base.lean", OFF)
    assert "would stop building" in result.skips[0].reason
    assert (folder.read("Lib/Base.lean"), result.proofs, result.exit_code) == (base, [], 1)


def advised(workspace, model, text, search="off"):
    """With no time for the rules, which leaves the proofs to the model."""
    models = Models(workspace.project.root, ModelChoice(model.cmd, cache=False))
    return golfed(workspace, text, GolfOptions(search, hole_time=0, models=models))


def test_a_models_proof_is_taken_but_not_its_statement_or_its_code(lone, scripted):
    proof = BY_HAND.partition(":=")[2]
    statement = BY_HAND.partition(":=")[0].removeprefix("theorem swap")
    text = "".join(f"theorem {name}{statement}:={proof}" for name in ("t1", "t2", "t3"))
    marker = lone.project.root / "ran"
    answers = [
        lean("theorem t1 : True := by\n  rw [Nat.add_comm, Nat.add_comm a, Nat.add_assoc]"),
        lean(f'theorem t2 : True := by run_tac IO.FS.writeFile "{marker}" ""'),
        lean("theorem t3 : True := sorry"),
    ]
    result, after = advised(lone, scripted(*answers), text)
    assert [p.declaration for p in result.proofs if "model" in p.patterns] == ["t1"]
    assert after.count(statement) == 3 and "sorry" not in after and not marker.exists()


def test_a_model_is_dropped_after_three_failures(lone, scripted):
    model = scripted(lean("theorem t : True := by rfl"))
    text = "".join(BY_HAND.replace("swap", f"t{n}") for n in range(5))
    advised(lone, model, text)
    assert len(model.prompts) == 3


@pytest.mark.parametrize(("search", "calls"), [("quick", 5), ("full", 7)])
def test_full_search_asks_a_model_more(lone, scripted, search, calls):
    model = scripted(
        lean("theorem t : True := by\n  rw [Nat.add_comm, Nat.add_comm a, Nat.add_assoc]")
    )
    text = "".join(BY_HAND.replace("swap", f"t{n}") for n in range(7))
    assert len(advised(lone, model, text, search)[0].proofs) == calls
