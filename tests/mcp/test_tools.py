import json

import pytest

from leanwright.source import baseline

COMM = "theorem comm (a b : Nat) : a + b = b + a := by\n  sorry\n"


def test_goals_tactics_and_search(server):
    server.write("Ask.lean", COMM)
    [hole] = server.call("goals", target="Ask.lean")["holes"]
    assert (hole["line"], hole["goal"]) == (2, "a b : Nat\n⊢ a + b = b + a")
    statuses = server.statuses("Ask.lean", 2, "omega", "symm", "rfl", "run_tac pure ()")
    assert statuses == ["closed", "open", "error", "refused"]
    found = server.call("search", query="Ask.lean:2")["results"]
    assert "Nat.add_comm" in [lemma["name"] for lemma in found]


def test_grind_prints_diagnostics_only_when_asked(server):
    server.write("Grind.lean", "example (a b : Nat) (h : a ≤ b) : a = b ∧ a ≤ b := by\n  sorry\n")
    tactics = ["grind", "grind +verbose", "constructor\nrotate_left\n· grind only"]
    attempts = server.call("try_tactics", file="Grind.lean", line=2, tactics=tactics)["attempts"]
    assert [attempt["tactic"] for attempt in attempts] == tactics
    assert [attempt["status"] for attempt in attempts] == ["error", "error", "open"]
    quiet, loud = (attempt["messages"][0] for attempt in attempts[:2])
    assert "⊢ False" in quiet
    assert "diagnostics" not in quiet
    assert "diagnostics" in loud


def test_autoprove_reports_progress_and_verify_judges(server):
    server.write("Before.lean", COMM)
    server.write("Auto.lean", COMM)
    heard = []

    async def hear(progress, total, message):
        heard.append(message)

    summary = server.call("autoprove", target="Auto.lean:2", progress=hear)
    assert [hole["outcome"] for hole in summary["holes"]] == ["proved"]
    assert "searching Auto.lean:2 comm" in heard
    assert server.call("verify", file="Auto.lean", against="Before.lean")["accepted"]
    assert not server.call("verify", file="Before.lean", against="Before.lean")["accepted"]


def test_disprove(server):
    server.write("False.lean", "theorem small (n : Nat) : n < 3 := by\n  sorry\n")
    assert server.call("disprove", target="False.lean:1")["outcome"] == "REFUTED"
    assert "small_counterexample" in server.read("False.lean")


def dispatch_for(path):
    error = {"errorType": "unknown", "message": "", "file": str(path), "line": 2, "goal": ""}
    lists = ("diagnostics", "code_actions", "search_results", "candidates_tested")
    return {
        "schema": "run-contract/v1",
        "record": "dispatch",
        "target": f"{path}:2",
        "scope": "sorry",
        "mode": "prove",
        "worker": "proof-repair",
        "parameters": {"error": error | {"localContext": []}},
        "capabilities": [],
        "file_baseline": baseline.record([path]).to_json(),
        "owned_files": [str(path)],
        "prior_blocker": None,
        "evidence_delta": [],
        "budget": {"max_cycles": None, "max_stuck_cycles": None, "runtime": None},
        "context": {"prior_failure": None, "goal_state": None, "scratch_location": "."}
        | {name: [] for name in lists},
    }


def test_review_diagnose_and_checkpoint(server):
    server.write("Reviewed.lean", COMM)
    report = server.call("review", target="Reviewed.lean", mode="stuck")
    assert (len(report["sorries"]), report["summary"]["next_action"]) == (1, "continue")
    assert server.call("diagnose", what="no goals to be solved")["explained_by"] == "pattern"
    assert "no git repository" in server.error("checkpoint", files=["Reviewed.lean"])
    assert "outside the project" in server.error("checkpoint", files=["../Other.lean"])


def test_check_dispatch_and_repair(server):
    path = server.write("Broken.lean", COMM.replace("sorry", "exact Nat.add_com a b"))
    [found] = server.call("check", target="Broken.lean")["diagnostics"]
    assert found["category"] == "unknown_ident"
    assert server.call("run_dispatch", dispatch=dispatch_for(path))["status"] == "solved"
    [mended] = server.call("repair", target="Broken.lean")["declarations"]
    assert mended["outcome"] == "repaired"
    assert server.call("check", target="Broken.lean")["diagnostics"] == []


def test_paths_stay_inside(server, tmp_path):
    outside = tmp_path / "Outside.lean"
    outside.write_text(COMM)
    (server.root / "Linked").mkdir()
    (server.root / "Linked/Link.lean").symlink_to(outside)
    server.write("Ask.lean", COMM)
    for path in (str(outside), f"../{tmp_path.name}/Outside.lean", "Linked/Link.lean"):
        for tool, arguments in [
            ("try_tactics", {"file": path, "line": 2, "tactics": ["omega"]}),
            ("fill_hole", {"file": path, "line": 2, "proof": "omega"}),
            ("verify", {"file": "Ask.lean", "against": path}),
            ("search", {"query": f"{path}:2"}),
            ("search", {"query": "comm", "within": path}),
            ("disprove", {"target": f"{path}:1"}),
            ("run_dispatch", {"dispatch": dispatch_for(outside)}),
            *((tool, {"target": path}) for tool in ("check", "goals", "autoprove", "repair")),
        ]:
            assert "outside the project" in server.error(tool, **arguments)
    assert "outside the project" in server.error("autoprove", target="Linked")
    (server.root / "Linked/Link.lean").unlink()
    assert outside.read_text() == COMM


def test_bad_input_names_its_cause_and_keeps_the_driver(server):
    server.write("Ask.lean", COMM + "\ndef one := 1\n")
    server.write("Orphan.lean", "import Missing\n")
    assert "missing" in server.error("check", target="Orphan.lean")
    assert server.statuses("Ask.lean", 2, "omega") == ["closed"]
    drivers = server.drivers()
    ask = {"file": "Ask.lean", "line": 2, "tactics": ["rfl"]}
    assert "name one of lines 2" in server.error("try_tactics", **ask | {"line": 4})
    assert "the limit is" in server.error("try_tactics", **ask | {"tactics": ["rfl"] * 1001})
    assert "not a Lean file" in server.error("try_tactics", **ask | {"file": "None.lean"})
    assert "not a path" in server.error("goals", target="a\0b")
    assert "the limit is" in server.error("check", code="-" * 200_000)
    assert server.drivers() == drivers


@pytest.mark.parametrize(
    "code",
    [
        '#eval IO.FS.writeFile "ran" ""',
        'namespace A\nopen Nat\ndef a := 1\n#eval IO.FS.writeFile "ran" ""',
        'open Nat in\n#eval IO.FS.writeFile "ran" ""',
        "example : 1 = 1 := by native_decide",
        "set_option debug.skipKernelTC true\nexample : True := trivial",
        'infixl:65 " +++ " => Nat.add',
        "@[app_unexpander Nat.succ] def u : Lean.PrettyPrinter.Unexpander := fun s => pure s",
    ],
)
def test_a_snippet_runs_no_code(server, code):
    assert "refused at line" in server.error("check", code=code)
    assert not (server.root / "ran").exists()


def test_a_snippet_that_does_not_parse_is_not_elaborated(server):
    code = 'open Nat\ndef a := (1 +)\n#eval IO.FS.writeFile "ran" ""'
    [found] = server.call("check", code=code)["diagnostics"]
    assert (found["line"], found["column"], found["severity"]) == (2, 13, "error")
    assert not (server.root / "ran").exists()


def test_a_snippet_may_use_notation_that_it_opens(server):
    code = (
        "import Init\r\nopen List\r\n/-- Doc. -/\r\n"
        "@[simp, grind .] theorem p : [1] <+ [1] := by\r\n"
        "  simp\r\n#print axioms p\r\nexample : False := trivial"
    )
    found = server.call("check", code=code)["diagnostics"]
    assert [(d["line"], d["severity"]) for d in found] == [(6, "information"), (7, "error")]


def test_the_text_of_a_reply_is_its_result(server):
    server.write("Ask.lean", COMM)
    result = server.start("goals", target="Ask.lean").result()
    assert json.loads(result.content[0].text) == result.structured_content
