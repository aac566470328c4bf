import json

import pytest
from click.testing import CliRunner

from leanwright.cli.contract_command import command as contract
from leanwright.commands.run_dispatch import run_dispatch
from leanwright.contract import validate
from leanwright.repair.advice import Advisers
from leanwright.repair.diffs import DiffMismatch, patched
from leanwright.repair.worker import Aids
from leanwright.source import baseline
from leanwright.source.diff import unified_diff
from leanwright.source.text import Source

SWAP = "theorem swap (a b : Nat) (h : a = b) : b = a := by\n  exact h\n"
HARD = (
    "opaque P : Nat → Prop\n"
    "theorem t (h : ∀ n, P (n * n * n + 7)) : P 1338 := by\n  exact trivial\n"
)


def dispatch(path, line=2, runtime="5m", **changes):
    error = {"errorType": "unknown", "message": "", "file": path.name, "line": line, "goal": ""}
    lists = ("diagnostics", "search_results", "candidates_tested", "code_actions")
    record = {
        "schema": "run-contract/v1",
        "record": "dispatch",
        "target": f"{path.name}:{line}",
        "scope": "sorry",
        "mode": "prove",
        "worker": "proof-repair",
        "parameters": {"error": error | {"localContext": []}},
        "capabilities": [],
        "owned_files": [],
        "prior_blocker": None,
        "evidence_delta": [],
        "file_baseline": baseline.record([path]).to_json(),
        "budget": {"max_cycles": 1, "max_stuck_cycles": None, "runtime": runtime},
        "context": {"prior_failure": None, "goal_state": None, "scratch_location": "/tmp"}
        | {name: [] for name in lists},
    }
    return record | changes


def test_the_worker_returns_a_diff_that_applies_and_writes_nothing(folder):
    sent = dispatch(folder.write("Swap.lean", SWAP))
    finished = folder.leanwright("contract", "run", stdin=json.dumps(sent))
    handoff = json.loads(finished.stdout)
    assert (finished.returncode, handoff["status"], validate(handoff)) == (0, "solved", [])
    assert (handoff["file_baseline"], handoff["files_changed"]) == (sent["file_baseline"], [])
    assert folder.read("Swap.lean") == SWAP
    assert folder.run("git", "apply", stdin=handoff["artifacts"][0]["content"]).returncode == 0
    assert folder.read("Swap.lean") == SWAP.replace("exact h", "exact h.symm")


@pytest.mark.parametrize("text", ["", "{", "[]", '{"record": "dispatch", "target": "A.lean"}'])
def test_a_bad_dispatch_gets_a_valid_protocol_error(folder, text):
    finished = folder.leanwright("contract", "run", stdin=text)
    handoff = json.loads(finished.stdout)
    assert (finished.returncode, handoff["stop_reason"]) == (2, "protocol-error")
    assert validate(handoff) == []


def test_without_lean_there_is_no_diff(folder):
    path = folder.write("Swap.lean", SWAP)
    folder.write("lean-toolchain", "leanprover/lean4:v4.0.0")
    handoff = run_dispatch(json.dumps(dispatch(path)))
    assert (handoff.blocker_kind, handoff.next_action) == ("capability", "stop")
    assert handoff.artifacts == ()


def test_candidates_already_tested_are_not_repeated(folder):
    sent = dispatch(folder.write("Swap.lean", SWAP))
    sent["context"]["candidates_tested"] = [{"snippet": "exact h.symm", "result": "declined"}]
    handoff = run_dispatch(json.dumps(sent))
    assert handoff.status == "solved" and "exact h.symm\n" not in handoff.artifacts[0].content


def test_stuck_then_refused_then_out_of_time(folder):
    path = folder.write("Hard.lean", HARD)
    stuck = run_dispatch(json.dumps(dispatch(path, 3)), hole_time=0.3)
    assert (stuck.blocker_kind, stuck.next_action) == ("proof", "deep")
    assert stuck.blocker_signature.startswith("Hard.lean:3:") and stuck.evidence.attempts
    again = dispatch(path, 3, prior_blocker=stuck.blocker_signature)
    previous = folder.write("previous.json", json.dumps(stuck.to_json()))
    refused = CliRunner().invoke(contract, ["run", f"--previous={previous}"], json.dumps(again))
    assert json.loads(refused.stdout)["blocker_kind"] == "protocol"
    fresh = again | {
        "evidence_delta": ["a new lemma"],
        "budget": again["budget"] | {"runtime": "1s"},
    }
    folder.write("Hard.lean", HARD.replace("1338", "1339").replace("exact trivial", "exact h 3"))
    assert run_dispatch(json.dumps(fresh), stuck, hole_time=600).blocker_kind != "protocol"


def test_models_escalate_and_their_text_is_checked(folder):
    asked = []

    def fast(question):
        asked.append(question.stage)
        return ' by\n  run_tac IO.FS.writeFile "ran" ""'

    def strong(question):
        asked.append(question.stage)
        assert len(question.failed) >= 3 and "opaque P" in question.file_above
        return " by\n  exact h 11" if asked.count(2) > 1 else " by\n  sorry"

    sent = json.dumps(dispatch(folder.write("Hard.lean", HARD), 3))
    handoff = run_dispatch(sent, hole_time=0.01, aids=Aids(advisers=Advisers(fast, strong)))
    assert asked == [1, 1, 1, 2, 2]
    assert "+  exact h 11" in handoff.artifacts[0].content
    assert not (folder.root / "ran").exists()


@pytest.mark.parametrize("ending", ["\n", "\r\n", ""])
def test_a_diff_reads_back_as_the_text_that_it_was_made_from(tmp_path, ending):
    lines = [f"line {number}" for number in range(20)]
    old = Source(tmp_path, (ending or "\n").join(lines) + ending)
    new = Source(tmp_path, old.raw.replace("line 2" + (ending or "\n"), "").replace("19", "∀"))
    assert patched(old, unified_diff(old, new, "A.lean")) == new
    with pytest.raises(DiffMismatch):
        patched(new, unified_diff(old, new, "A.lean"))


def test_contract_run_asks_the_models_that_it_is_given(folder, scripted):
    sent = json.dumps(dispatch(folder.write("Hard.lean", HARD), 3))
    flags = ["--hole-time=1s", "--model", scripted("", "exact h 11").cmd]
    finished = folder.leanwright("contract", "run", *flags, stdin=sent)
    assert "+  exact h 11" in json.loads(finished.stdout)["artifacts"][0]["content"]
    assert "Model calls: 2" in finished.stderr and "malformed" in finished.stderr
