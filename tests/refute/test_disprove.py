import json

import pytest

from leanwright.commands.disprove import DisproveOptions, Guide, disprove
from leanwright.errors import BadInput, FileChanged
from leanwright.models import ModelChoice, Models
from leanwright.state.counters import Limits

FALSE = "theorem wrong (a b : Nat) (h : 0 < a) : a - b + b = a := by\n  sorry"


def test_refutation_is_written_after_the_target_and_committed(folder):
    before = f"namespace Sums\n\n{FALSE} -- why?\n"
    after = "\ntheorem wrong_counterexample : True := trivial\n\nend Sums"
    folder.write("A.lean", (before + after).replace("\n", "\r\n"))
    for words in ("init -q", "config user.name T", "config user.email t@example.org", "add ."):
        folder.run("git", *words.split())
    folder.run("git", "commit", "-qm", "Start")
    finished = folder.leanwright("disprove", "Sums.wrong", "--json", "--commit=auto")
    result = json.loads(finished.stdout)
    assert (finished.returncode, result["outcome"], result["shape"]) == (0, "REFUTED", 2)
    assert result["witness"] == {"a": "1", "b": "2"}
    assert result["gates"] == {"with_check": "passed", "final": "passed"}
    added = (
        "\ntheorem wrong_counterexample_2 : ¬ ∀ (a b : Nat) (h : 0 < a), a - b + b = a := by\n"
        "  intro claim\n  exact absurd (claim 1 2 (by decide)) (by decide)\n"
    )
    assert folder.read("A.lean") == (before + added + after).replace("\n", "\r\n")
    assert len(folder.unfinished("A.lean")) == 1
    subject = folder.run("git", "log", "-1", "--format=%s").stdout
    assert subject == "disprove: Sums.wrong_counterexample_2 — cycle 1\n"


def test_section_variables_are_quantified_and_dry_run_writes_nothing(folder, workspace):
    text = "variable {α : Type u} (xs : List α)\nprivate theorem t : xs.tail = xs := sorry\n"
    folder.write("A.lean", text)
    result = disprove(workspace, "A.lean:2", DisproveOptions(dry_run=True))
    assert "+private theorem t_counterexample : ¬∀ {α : Type} (xs : List α)," in result.diff
    assert (result.outcome, folder.read("A.lean")) == ("REFUTED", text)


def test_a_line_picks_its_theorem_out_of_a_mutual_block(folder, workspace):
    folder.write("A.lean", "mutual\ntheorem a : 1 = 2 := sorry\ntheorem long : 1 = 3 := sorry\nend")
    result = disprove(workspace, "A.lean:3")
    assert (result.theorem, result.cycles[0].method) == ("long_counterexample", "decide-cascade")
    assert folder.read("A.lean").endswith(
        "end\n\ntheorem long_counterexample : ¬ (1 = 3) := by\n  decide"
    )


def test_true_statement_is_inconclusive(folder):
    folder.write("A.lean", text := "theorem t (n : Nat) : n ≤ n * n := sorry\n")
    finished = folder.leanwright("disprove", "A.lean:1", "--hole-time=1s")
    assert (finished.returncode, folder.read("A.lean")) == (1, text)
    assert "INCONCLUSIVE" in finished.stdout


def test_a_false_lemma_or_axiom_refutes_nothing(folder, workspace):
    text = (
        "opaque p : Prop\nopaque q : Prop\n@[simp] theorem no_p : ¬ p := sorry\n"
        "@[simp] axiom no_q : ¬ q\ntheorem t : p := sorry\ntheorem u : q := sorry\n"
    )
    folder.write("A.lean", text)
    options = DisproveOptions(hole_time=2, knowledge_searches=0)
    assert disprove(workspace, "t", options).outcome == "INCONCLUSIVE"
    assert disprove(workspace, "u", options).gates == {"with_check": "it rests on no_q"}
    assert folder.read("A.lean") == text


def test_witness_that_lean_cannot_certify(folder, workspace):
    # The witness is a function that tests its argument, which `Key` gives Lean no way to do.
    text = "inductive Key | a | b\ntheorem t (f : Key → Nat) : f .a = f .b := sorry\n"
    folder.write("A.lean", text)
    result = disprove(workspace, "t", DisproveOptions(limits=Limits(max_cycles=1)))
    assert (result.outcome, result.stop_reason) == ("WITNESS_UNCERTIFIED", "max-cycles")
    assert (list(result.witness), folder.read("A.lean")) == (["f"], text)


def test_a_target_that_does_not_parse_is_told_its_error(lone):
    (path := lone.project.root / "A.lean").write_text("theorem t : 1 = := sorry\n")
    with pytest.raises(BadInput, match="expected term"):
        disprove(lone, f"{path}:1")


class TriesTactics(Guide):
    def choose(self, cycle, menu):
        return "tactics"


def test_the_knowledge_search_budget_bounds_the_lemmas_looked_up(lone):
    (path := lone.project.root / "A.lean").write_text(
        "inductive P : Prop | again : P → P\n"
        "theorem no_p : ¬ P := by\n  intro h; induction h; assumption\ntheorem t : P := sorry\n"
    )
    for searches, outcome in [(0, "INCONCLUSIVE"), (1, "REFUTED")]:
        options = DisproveOptions(
            dry_run=True, knowledge_searches=searches, limits=Limits(max_cycles=1)
        )
        result = disprove(lone, f"{path}:4", options, TriesTactics())
        assert (result.outcome, "no_p" in result.diff) == (outcome, searches == 1)


@pytest.mark.parametrize(
    ("limits", "reason", "cycles"),
    [
        (Limits(runtime_seconds=1e-6), "max-runtime", 1),
        (Limits(max_stuck_cycles=1), "max-stuck", 4),
        (Limits(max_stuck_cycles=2), "max-stuck", 5),
    ],
)
def test_a_limit_ends_a_search_that_finds_nothing_new(lone, scripted, limits, reason, cycles):
    path = lone.project.root / "A.lean"
    path.write_text("opaque P : Nat → Prop\ntheorem t (n : Nat) : P n := sorry\n")
    choice = ModelChoice(scripted({"candidates": [["100"]]}).cmd, cache=False)
    options = DisproveOptions(
        knowledge_searches=0, limits=limits, models=Models(lone.project.root, choice)
    )
    result = disprove(lone, f"{path}:2", options)
    assert (result.stop_reason, len(result.cycles)) == (reason, cycles)


def test_an_edit_during_the_run_is_kept(folder, workspace):
    class Meddler(Guide):
        def choose(self, cycle, menu):
            folder.write("A.lean", "-- mine\n")
            return menu[0]

    folder.write("A.lean", FALSE)
    with pytest.raises(FileChanged):
        disprove(workspace, "A.lean:1", guide=Meddler())
    assert folder.read("A.lean") == "-- mine\n"


def test_bad_targets_are_refused(folder, workspace):
    folder.write("A.lean", "def n := 1\n\nexample : False := sorry\ntheorem t : nope 1 := sorry\n")
    reasons = {
        "A.lean": "names no one theorem",
        "A.lean:1": "states no proposition",
        "A.lean:2": "is in no declaration",
        "A.lean:3": "has no name",
        "A.lean:4": "has an error",
        "Nat.add_comm": "no file, folder or declaration",
    }
    for target, reason in reasons.items():
        with pytest.raises(BadInput, match=reason):
            disprove(workspace, target)
