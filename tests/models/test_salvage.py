"""What is kept of a rough proof. One warm Lean serves every case."""

import pytest

from leanwright.sketch.answers import answer_in
from leanwright.sketch.desk import Desk, FalseStep
from leanwright.sketch.outline import Sketch
from leanwright.sketch.setback import Unusable
from leanwright.source.text import Source

STATEMENT = "theorem pair (a b : Nat) (p : Prop) : a + b = b + a ∧ (p → a ≤ a + b) :="
WHOLE = f"namespace N\n-- about it\n{STATEMENT} by\n  sorry\nend N\n"
INNER = f"{STATEMENT} by\n  constructor\n  · sorry\n  · omega\n"
TERM = f"{STATEMENT} ⟨sorry, fun _ => Nat.le_add_right a b⟩\n"


@pytest.fixture
def take(lone):
    """The sketch that an answer gives, and what Lean said of the steps that were given up."""

    def run(code, text=WHOLE, search=False):
        with lone.open(Source(lone.project.root / "Case.lean", text)) as document:
            desk, hole = Desk(document, False, 10 if search else 0), document.holes[0]
            try:
                answer = answer_in(document, hole, code, False)
                sketch = desk.answered(Sketch.at(document, hole), {0: answer})
            except Unusable as unusable:
                return unusable, []
            sketch = desk.closed(sketch)[0] if search else sketch
            document.update(sketch.source, skip_proofs=False)
            assert not [message.text for message in document.messages if message.is_error]
            return sketch, desk.said

    return run


@pytest.mark.parametrize(
    ("code", "kept", "said"),
    [
        (
            "constructor\n· exact Nat.add_comm a b\n· intro h\n  exact nonsense h",
            "constructor\n· exact Nat.add_comm a b\n· intro h\n  sorry",
            "nonsense",
        ),
        (
            "constructor\n· ring_nf [a,\n    b]\n· omega",
            "constructor\n· sorry\n· omega",
            "does not parse",
        ),
        (
            "have h : a + b = b + a := by linarith\nexact ⟨h, fun _ => by omega⟩",
            "have h : a + b = b + a := by sorry\nexact ⟨h, fun _ => by omega⟩",
            "does not parse",
        ),
        (
            "have h : a + b = b + a := Nat.swap a\nexact ⟨h, fun _ => by omega⟩",
            "have h : a + b = b + a := sorry\nexact ⟨h, fun _ => by omega⟩",
            "Nat.swap",
        ),
        (
            "refine ⟨by omega, ?_⟩\nintro h\nrw [Nat.mul_comm]\nsimp\nomega",
            "refine ⟨by omega, ?_⟩\nintro h\nsorry",
            "Did not find",
        ),
        (
            "constructor\n· exact (Nat.add_comm a b\n· omega",
            "constructor\n· sorry\nsorry",
            "does not parse",
        ),
        (
            "cases a with\n| zero => simp",
            "cases a with\n| zero => simp\n| succ n => sorry",
            "succ",
        ),
        (
            "constructor\n· have : a < b := by omega\n  omega\n· omega",
            "constructor\n· sorry\n· omega",
            "this goal is false",
        ),
        ("exact ⟨Nat.swap a, by omega⟩", "exact ⟨sorry, by omega⟩", "Nat.swap"),
        ("constructor\n· exact?\n· simp?", "constructor\n· sorry\n· simp", ""),
        (f"import Mathlib\n\n{STATEMENT} by\n  omega", "omega", ""),
    ],
)
def test_the_steps_that_check_are_kept(take, code, kept, said):
    sketch, errors = take(code)
    assert sketch.tactics == kept
    assert said in "".join(errors)


def test_a_failing_step_is_repaired_before_it_is_given_up(take):
    sketch, said = take("constructor\n· exact Nat.add_com a b\n· omega", search=True)
    assert (sketch.tactics, said) == ("constructor\n· exact Nat.add_comm a b\n· omega", [])


def test_a_restated_theorem_gives_an_inner_hole_its_part(take):
    sketch, _ = take(INNER.replace("sorry", "rw [Nat.add_comm]"), INNER)
    assert sketch.tactics == "rw [Nat.add_comm]"
    assert take("Nat.add_comm a b", TERM)[0].tactics == "exact Nat.add_comm a b"
    assert "more than the hole" in str(take(f"{STATEMENT} by\n  omega", INNER)[0])


def test_lemmas_go_above_privately_and_only_if_used(take):
    code = (
        "@[simp] lemma spare (n : Nat) : n ≤ n + 1 := by omega\n\n"
        "theorem swap : ∀ x y : Nat, x + y = y + x\n"
        "  | 0, _ => by simp\n  | _ + 1, _ => by ring\n\n"
        f"{STATEMENT} by\n  exact ⟨swap a b, by omega⟩"
    )
    sketch, _ = take(code, search=True)
    assert sketch.lemma_names == ["swap"]
    assert sketch.source.text.startswith("namespace N\n") and "sorry" not in sketch.source.text


@pytest.mark.parametrize(
    ("code", "outcome", "reason"),
    [
        ("I cannot help with that.", "error", "does not parse"),
        ("exact nonsense", "error", "nonsense"),
        ("sorry", "error", "proves nothing"),
        ("constructor\n· bad step\n· native_decide", "refused", "native_decide"),
        ("axiom all : False", "refused", "axiom"),
        ("theorem pair : True := trivial", "refused", "changes the statement"),
        ("theorem x : (by_elab pure default) := sorry", "refused", "by_elab"),
        ("theorem x : (sorry : Prop) := sorry", "error", "has a hole"),
        ("constructor\nstop omega", "error", "cannot be filled"),
    ],
)
def test_an_answer_of_no_use_says_why(take, code, outcome, reason):
    unusable, _ = take(code)
    assert (unusable.outcome, reason in str(unusable)) == (outcome, True), str(unusable)


@pytest.mark.parametrize(
    "code", ["have : a < b := sorry\nsorry", "theorem less (x y : Nat) : x < y := by omega"]
)
def test_a_false_step_or_lemma_comes_with_its_counterexample(take, code):
    false, _ = take(code)
    assert isinstance(false, FalseStep) and len(false.step.witness) >= 2
