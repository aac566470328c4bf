import json
import sys

import pytest

from leanwright.commands.review import ReviewOptions, review
from leanwright.commands.reviewing.blockers import StuckReview
from leanwright.errors import BadInput
from leanwright.models import ModelChoice, Models

TEXT = f"""\
axiom given : 0 = 0
theorem assumed : 0 = 0 := given
theorem helper (n : Nat) (h : 0 < n) : n ≠ 0 := sorry
theorem main (n : Nat) (h : 0 < n) : n ≠ 0 ∧ 2 ≤ n := by
  refine ⟨helper n h, ?_⟩
  sorry
theorem wordy (p : Prop) (h idle : p) : p := by exact h
theorem brittle (a b : Nat) (h : a = b) : a + 0 = b := by
  simp
  exact h
#check wordy
-- {"long " * 20}.
"""
SUGGESTION = {"severity": "hint", "category": "naming", "message": "say more", "file": "A.lean"}
SUGGESTION |= {"line": 4, "column": None, "rule_id": None, "fix": None}
BY_SEVERITY = {"error": 0, "warning": 0, "advisory": 0, "hint": 1, "style": 0}
OUTPUT = {"version": "2.0", "suggestions": [SUGGESTION], "error": None}
OUTPUT["summary"] = {"total_suggestions": 1, "by_severity": BY_SEVERITY}


@pytest.fixture(scope="module")
def file(lone):
    path = lone.project.root / "A.lean"
    path.write_text(TEXT)
    return path


def hook_that_prints(folder, text):
    code = f"import sys; open('request.json', 'w').write(sys.stdin.read()); print({text!r})"
    script = folder.write("hook", f"#!{sys.executable}\n{code}\n")
    script.chmod(0o755)
    return str(script)


def test_the_changed_files_are_reviewed_by_code_a_hook_and_a_model(folder, git, scripted):
    (folder.root / "lakefile.toml").unlink()
    folder.write("Same.lean", "def broken : Nat := true\n")
    git("add", ".")
    git("commit", "-qm", "start")
    folder.write("A.lean", saved := TEXT.replace("\n", "\r\n"))
    model, hook = scripted(OUTPUT, via="cmd"), hook_that_prints(folder, json.dumps(OUTPUT))
    flags = ["--json", "--codex", f"--hook={hook}", f"--llm={model.name}"]
    finished = folder.leanwright("review", *flags)
    report = json.loads(finished.stdout)
    assert (finished.returncode, report["version"], report["build_status"]) == (1, "1.0", "passing")
    assert [(s["line"], s["theorem"]) for s in report["sorries"]] == [(3, "helper"), (6, "main")]
    assert report["axioms"]["custom"] == ["given"]
    assert {7, 9, 11, 12} == {note["line"] for note in report["style_notes"]}
    assert [chance["line"] for chance in report["golfing_opportunities"]] == [7]
    assert report["summary"].keys() == {
        "total_sorries",
        "total_custom_axioms",
        "style_issues",
        "golf_opportunities",
    }
    assert report["reviewers"] == {"hook": OUTPUT, "llm": OUTPUT}
    assert "⊢ 2 ≤ n" in report["briefing"] and "⊢ 2 ≤ n" in model.prompts[0]
    request = json.loads(folder.read("request.json"))
    assert (request["version"], request["new_files"]) == ("2.0", ["A.lean"])
    hole = {"line": 6, "column": 2, "goal": "2 ≤ n", "hypotheses": ["n : Nat", "h : 0 < n"]}
    assert request["files"][0]["sorries"][1] == hole
    assert folder.read("A.lean") == saved and not (folder.root / ".leanwright").exists()


@pytest.mark.parametrize(("scope", "theorems"), [(None, ["main"]), ("deps", ["helper", "main"])])
def test_a_line_covers_its_sorry_and_with_deps_its_lemmas(lone, file, scope, theorems):
    result = review(lone, file, ReviewOptions(scope, line=6))
    assert [sorry.theorem for sorry in result.sorries] == theorems
    assert (result.axioms.custom, result.golfing_opportunities) == ([], [])


def test_deps_adds_the_unfinished_lemmas_of_other_files(folder, workspace):
    folder.write("lakefile.toml", 'name = "case"\n[[lean_lib]]\nname = "Lib"\n')
    folder.write("Lib.lean", "theorem used : 1 < 2 := sorry\ntheorem idle : 2 < 3 := sorry\n")
    folder.write("A.lean", "import Lib\ntheorem main : 1 < 2 ∧ 3 < 4 := ⟨used, sorry⟩\n")
    result = review(workspace, "A.lean", ReviewOptions("deps", line=2))
    found = [(sorry.file, sorry.theorem) for sorry in result.sorries]
    assert found == [("A.lean", "main"), ("Lib.lean", "used")]


def test_a_stuck_review_ranks_the_blockers_and_a_failed_reviewer_costs_nothing(
    folder, lone, scripted
):
    file = lone.project.root / "Stuck é.lean"
    file.write_text(TEXT + "theorem broken (a b : Nat) : a ≤ b := by omega\n")
    models = Models(folder.root, ModelChoice(scripted("no", via="cmd").name, cache=False))
    hook = hook_that_prints(folder, json.dumps(OUTPUT | {"extra": 1}))
    result = review(lone, file, ReviewOptions(is_stuck=True, hook=hook, models=models))
    found = [(b.kind, b.declaration, b.next_action) for b in result.stuck.blockers]
    assert found == [
        ("error", "broken", "repair"),
        ("false", "main", "redraft"),
        ("sorry", "helper", "continue"),
    ]
    assert (result.stuck.blocker_class, result.stuck.may_be_false) == ("arithmetic", True)
    assert (result.summary.next_action, result.build_status) == ("repair", "failing")
    assert (result.golfing_opportunities, result.proof_sizes) == ([], [])
    assert "Run `leanwright repair 'Stuck é.lean:13'`" in result.recommendations
    assert "autoprove" in StuckReview.of(result.stuck.blockers[2:]).plan[0]
    assert "extra" in result.reviewers["hook"].error and result.reviewers["llm"].error


@pytest.mark.parametrize(
    ("has_target", "options", "said"),
    [
        (True, ReviewOptions("deps"), "needs a file and --line"),
        (False, ReviewOptions(line=3), "--line needs a file"),
        (False, ReviewOptions(), "no git repository"),
        (True, ReviewOptions("project"), "leave out the target"),
        (True, ReviewOptions(hook="nothing.sh"), "cannot be run"),
    ],
)
def test_bad_input(lone, file, has_target, options, said):
    with pytest.raises(BadInput, match=said):
        review(lone, file if has_target else None, options)
