from leanwright.commands.try_tactics import try_tactics

STATUSES = {
    "omega": "closed",
    "skip": "open",
    "exact missing": "error",
    "sorry": "error",
    "exact t n": "error",
    "simp [": "error",
    "run_tac pure ()": "refused",
    "exact by_elab pure default": "refused",
    "native_decide": "refused",
    "decide +native": "refused",
    "set_option debug.skipKernelTC true in omega": "refused",
    "let rec @[export f] f : Nat := 1\nomega": "refused",
    "let rec f : Nat := 1\nomega": "closed",
    "omega -- no run_tac here": "closed",
}


def test_each_tactic_gets_its_status_and_nothing_is_written(folder, workspace):
    text = "import Lean.Elab.Tactic\ntheorem t (n : Nat) : n < n + 2 := by\n  sorry\n"
    folder.write("A.lean", text)
    tried = try_tactics(workspace, "A.lean:3", list(STATUSES))
    assert {attempt.tactic: attempt.status for attempt in tried.attempts} == STATUSES
    assert folder.read("A.lean") == text


def test_a_goal_that_holds_a_sorry_is_not_closed_by_another(folder, workspace):
    folder.write("A.lean", "theorem t (n : Nat) (h : n = sorry) :\n    n = n := by\n  sorry\n")
    tried = try_tactics(workspace, "A.lean:3", ["sorry", "exact h.trans h.symm"])
    assert [attempt.status for attempt in tried.attempts] == ["error", "closed"]
