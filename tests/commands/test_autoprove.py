"""Scopes, conditional proofs, counters and drift."""

import json

import pytest

from leanwright.commands.autoprove import autoprove
from leanwright.commands.options import ProvingOptions
from leanwright.commands.summary import Progress
from leanwright.lean.workspace import Workspace
from leanwright.state.counters import Limits

LIBRARY = 'name = "case"\n[[lean_lib]]\nname = "L"\nglobs = ["L.+"]\n'
QUICK = ProvingOptions(hole_time=0.5)
TWO = """\
namespace N
theorem a (n : Nat) : n ≤ n + 1 ∧ n ≤ n + 2 := by
  constructor
  · sorry
  · sorry
theorem b (n : Nat) : n ≤ n + 3 := sorry
end N
"""
UNPROVABLE = "opaque P : Nat → Prop\ntheorem hard : P 0 := sorry\n"


def outcomes(summary):
    return [(hole.declaration, hole.outcome, *hole.rests_on) for hole in summary.holes]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("A.lean:4", [("N.a", "conditional", "N.a")]),
        ("A.lean:2", [("N.a", "proved")] * 2),
        ("b", [("N.b", "proved")]),
    ],
)
def test_only_the_holes_in_scope_are_filled(folder, workspace, target, expected):
    folder.write("A.lean", TWO)
    assert outcomes(autoprove(workspace, target)) == expected
    assert folder.read("A.lean").count("sorry") == 3 - len(expected)


def test_a_folder_on_two_drivers(folder):
    for name in ("in/A.lean", "in/deep/B.lean", "in/.hidden/C.lean", "D.lean"):
        folder.write(name, TWO)
    with Workspace(folder.root, jobs=2) as workspace:
        summary = autoprove(workspace, "in")
    assert summary.files_touched == ["in/A.lean", "in/deep/B.lean"]
    assert (summary.stop_reason, summary.sorries_before, summary.exit_code) == ("completion", 6, 0)


def test_a_dry_run_gives_a_diff_and_writes_nothing(folder, workspace):
    folder.write("A.lean", TWO)
    summary = autoprove(workspace, options=ProvingOptions(dry_run=True))
    assert folder.read("A.lean") == TWO and not (folder.root / ".leanwright").exists()
    assert not folder.run("git", "apply", stdin=summary.diff).returncode
    assert not folder.unfinished("A.lean")


def test_a_proof_from_an_unfinished_import_is_conditional(folder, workspace):
    folder.write("lakefile.toml", LIBRARY)
    folder.write("L/A.lean", UNPROVABLE + "private theorem aux : 1 ≤ 2 := sorry\n")
    text = "import L.A\ntheorem t : P 0 := sorry\n"
    folder.write(
        "L/B.lean", text + "private theorem aux : P 1 := sorry\ntheorem u : P 1 := sorry\n"
    )
    summary = autoprove(workspace, options=QUICK)
    assert outcomes(summary) == [
        ("hard", "open"),
        ("aux", "proved"),
        ("t", "conditional", "hard"),
        ("aux", "open"),
        ("u", "conditional", "aux"),
    ]
    assert summary.exit_code == 1


def test_mutual_theorems_are_judged_one_by_one(folder, workspace):
    block = "mutual\ntheorem a : P 0 := sorry\ntheorem b : 1 ≤ 2 := sorry\nend\n"
    folder.write("A.lean", UNPROVABLE + block)
    summary = autoprove(workspace, options=ProvingOptions(0.5, limits=Limits(max_cycles=1)))
    assert outcomes(summary)[1:] == [("a", "conditional", "hard"), ("b", "proved")]
    assert (summary.stop_reason, summary.cycles) == ("max-cycles", 1)


def test_a_run_that_gains_nothing_is_stuck_and_says_so_on_disk(folder, workspace):
    folder.write("A.lean", UNPROVABLE)
    options = ProvingOptions(0.2, limits=Limits(max_stuck_cycles=1))
    summary = autoprove(workspace, options=options)
    assert (summary.stop_reason, summary.stuck_cycles) == ("max-stuck", 1)
    assert summary.holes[0].goal == "⊢ P 0" and summary.holes[0].tried
    (record,) = (folder.root / ".leanwright" / "runs").iterdir()
    assert json.loads(record.read_bytes())["counters"]["stuck_cycles_total"] == 1


def test_the_runtime_budget_ends_the_run_after_a_cycle(folder, workspace):
    folder.write("A.lean", UNPROVABLE)
    summary = autoprove(workspace, options=ProvingOptions(limits=Limits(runtime_seconds=1e-6)))
    assert (summary.stop_reason, summary.cycles) == ("max-runtime", 1)


def test_a_silent_hole_in_a_built_module_is_not_completion(folder, workspace):
    folder.write("lakefile.toml", LIBRARY)
    folder.write("L/A.lean", "set_option warn.sorry false\ntheorem t : False := sorryAx _ false\n")
    folder.write("L/B.lean", "import L.C\ntheorem u : 1 = 2 := by later\n")
    folder.write("L/C.lean", 'macro "later" : tactic => `(tactic| admit)\n')
    folder.write("L/D.lean", "def fine := 1\n")
    assert not folder.run("lake", "build", "L").returncode
    folder.write("L/D.lean", "def stale : Nat := true\n")
    summary = autoprove(workspace)
    assert outcomes(summary) == [("t", "open"), ("u", "open")]
    assert [error.partition(":")[0] for error in summary.errors] == ["L/D.lean"]


def test_a_record_that_cannot_be_saved_loses_no_proof(folder, workspace):
    folder.write("A.lean", TWO)
    folder.write(".leanwright", "in the way")
    summary = autoprove(workspace)
    assert summary.exit_code == 0 and "not saved" in summary.notes[0]


def test_a_goal_that_crashes_lean_costs_only_itself(folder, workspace):
    folder.write("A.lean", "theorem fatal : 0 < 1 <<< 100000000000 % 3 := sorry\n" + TWO)
    summary = autoprove(workspace, options=QUICK)
    assert [hole.outcome for hole in summary.holes] == ["open", "proved", "proved", "proved"]


def test_an_edit_made_during_the_run_wins(folder, workspace):
    class Editor(Progress):
        def working_on(self, hole):
            folder.write("A.lean", TWO + "-- mine\n")

    folder.write("A.lean", TWO)
    summary = autoprove(workspace, progress=Editor())
    assert folder.read("A.lean") == TWO + "-- mine\n"
    assert (summary.exit_code, summary.sorries_after, summary.files_touched) == (3, 3, [])
