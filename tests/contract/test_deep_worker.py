import json

import pytest

from leanwright import contract
from leanwright.commands.run_dispatch import run_dispatch
from leanwright.source import baseline

TEXT = """\
theorem easy (n : Nat) : n ≤ n + 1 := sorry
theorem wrong (n : Nat) : n < n := sorry
opaque P : Prop
theorem hard : P := sorry
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "A.lean").write_text(TEXT)
    return tmp_path / "A.lean"


def dispatch_for(file, line, max_lines=20, **fields):
    deep_budget = {"scope": "target", "max_files": 1, "max_lines": max_lines}
    lists = ["diagnostics", "code_actions", "search_results", "candidates_tested"]
    return {
        "schema": "run-contract/v1",
        "record": "dispatch",
        "target": f"A.lean:{line}",
        "scope": "sorry",
        "mode": "prove",
        "worker": "sorry-filler-deep",
        "parameters": {
            "fast_pass_error": "",
            "permission_level": "edit",
            "deep_budget": deep_budget,
        },
        "capabilities": [],
        "owned_files": [str(file)],
        "file_baseline": baseline.record([file]).to_json(),
        "prior_blocker": None,
        "evidence_delta": [],
        "budget": {"max_cycles": None, "max_stuck_cycles": None, "runtime": None},
        "context": {"prior_failure": None, "goal_state": None, "scratch_location": "/tmp"}
        | {name: [] for name in lists},
        **fields,
    }


def answer(dispatch, hole_time=0.3):
    handoff = run_dispatch(json.dumps(dispatch), hole_time=hole_time)
    assert not contract.validate(handoff.to_json())
    assert not contract.handoff_errors(contract.Dispatch.model_validate(dispatch), handoff)
    return handoff


def test_it_fills_its_target_alone_and_advances_the_baseline(file):
    handoff = answer(dispatch_for(file, 1), hole_time=5)
    assert (handoff.status, handoff.files_changed) == ("solved", (str(file),))
    assert file.read_text().count("sorry") == 2
    assert baseline.check(handoff.file_baseline.to_baseline()).result == "match"


@pytest.mark.parametrize(
    ("line", "max_lines", "kind", "action"),
    [(1, 1, "safety-guard", "stop"), (2, 9, "false-statement", "redraft"), (4, 9, "proof", "stop")],
)
def test_it_says_what_blocks_it_and_writes_nothing(file, line, max_lines, kind, action):
    handoff = answer(dispatch_for(file, line, max_lines), hole_time=5 if line < 4 else 0.2)
    assert (handoff.status, handoff.blocker_kind, handoff.next_action) == ("stuck", kind, action)
    assert file.read_text() == TEXT and handoff.failed_avenues


def test_it_writes_only_what_it_owns_and_only_as_it_was(file):
    other = file.with_name("B.lean")
    other.write_text(TEXT)
    assert answer(dispatch_for(other, 1)).stop_reason == "protocol-error"
    assert answer(dispatch_for(file, 1, owned_files=[])).stop_reason == "protocol-error"
    dispatch = dispatch_for(file, 1)
    file.write_text(TEXT + "-- mine\n")
    handoff = answer(dispatch)
    assert handoff.stop_reason == "operational-error" and "modified" in handoff.stop_detail
    assert (file.read_text(), other.read_text()) == (TEXT + "-- mine\n", TEXT)


def test_with_leave_only_to_read_it_hands_back_the_diff(file):
    dispatch = dispatch_for(file, 1)
    dispatch["parameters"]["permission_level"] = "read-only"
    handoff = answer(dispatch, hole_time=5)
    assert (handoff.status, handoff.files_changed, file.read_text()) == ("solved", (), TEXT)
    assert "+theorem easy" in handoff.artifacts[0].content
