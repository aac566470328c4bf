import json

import pytest

from leanwright.contract import (
    Blocker,
    FileBaseline,
    budget_errors,
    handoff_errors,
    protocol_error,
    receive,
    rerun_refusal,
    solved,
    stopped,
    stuck,
    validate,
)
from leanwright.source.baseline import of_content

BLOCKER = Blocker("proof", "A.lean:2:unsolved_goals", "a new lemma", "arithmetic")
ENDINGS = {
    "solved": solved,
    "stuck": lambda dispatch: stuck(dispatch, BLOCKER, next_action="deep"),
    "max-stuck": lambda dispatch: stopped(dispatch, "max-stuck", blocker=BLOCKER),
    "max-cycles": lambda dispatch: stopped(dispatch, "max-cycles"),
    "drift": lambda dispatch: stopped(dispatch, "operational-error", "A.lean was modified"),
    "unreadable": lambda dispatch: protocol_error(None, "not JSON"),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_each_ending_is_a_fit_answer(make_dispatch, ending):
    handoff = ENDINGS[ending](make_dispatch())
    assert validate(handoff.to_json()) == []
    assert handoff_errors(make_dispatch(), handoff) == []


@pytest.mark.parametrize("text", ["", "{", "NaN", "[]", b"\xff\xfe\xfd", "[" * 100_000], ids=len)
def test_malformed_input_gets_a_protocol_error(text):
    handoff = receive(text)
    assert (handoff.stop_reason, handoff.target) == ("protocol-error", None)


def test_a_protocol_error_copies_what_was_well_formed(records):
    sent = records["dispatch-inline"] | {"mode": "repair"}
    handoff = receive(json.dumps(sent))
    assert (handoff.target, handoff.scope, handoff.mode) == (sent["target"], sent["scope"], None)
    assert handoff.file_baseline.to_json() == sent["file_baseline"]
    assert handoff.stop_detail.startswith("mode: ")


@pytest.mark.parametrize("bad", [{"max_cycles": -1}, {"max_stuck_cycles": -1}, {"runtime": "soon"}])
def test_a_senseless_budget_is_well_formed_but_refused(make_dispatch, bad):
    dispatch = make_dispatch(budget=make_dispatch().budget.to_json() | bad)
    assert len(budget_errors(dispatch)) == 1
    assert receive(json.dumps(dispatch.to_json())).stop_reason == "protocol-error"
    assert handoff_errors(dispatch, solved(dispatch)) == budget_errors(dispatch)


def faulted(dispatch, handoff):
    return [error.partition(":")[0] for error in handoff_errors(dispatch, handoff)]


def test_the_parent_notices_an_answer_to_something_else(make_dispatch):
    dispatch = make_dispatch()
    assert faulted(dispatch, solved(dispatch, files_changed=dispatch.owned_files)) == []
    assert faulted(dispatch, solved(dispatch, files_changed=["/other"])) == ["files_changed"]
    other = make_dispatch(target="other", owned_files=[])
    assert faulted(dispatch, solved(other)) == ["target", "files_owned"]


def test_the_repair_worker_may_write_nothing(make_dispatch):
    path = make_dispatch("dispatch-repair").file_baseline.files[0].path
    dispatch = make_dispatch("dispatch-repair", owned_files=[path])
    advanced = FileBaseline.of(of_content(path, b"new"))
    handoff = solved(dispatch, files_changed=[path], file_baseline=advanced)
    assert faulted(dispatch, handoff) == ["files_changed", "file_baseline"]


@pytest.mark.parametrize(
    ("ending", "changes", "refused"),
    [
        ("stuck", {"prior_blocker": BLOCKER.signature}, True),
        ("max-stuck", {"prior_blocker": BLOCKER.signature}, True),
        ("stuck", {"prior_blocker": BLOCKER.signature, "evidence_delta": ["new goal"]}, False),
        ("stuck", {"prior_blocker": BLOCKER.signature, "target": "other"}, False),
        ("stuck", {"prior_blocker": "another"}, False),
        ("drift", {}, True),
        ("drift", {"target": "other"}, False),
        ("drift", {"evidence_delta": ["the editor was closed"]}, False),
        ("unreadable", {"target": "other"}, True),
        ("solved", {}, False),
        ("max-cycles", {}, False),
    ],
)
def test_rerun_guard(make_dispatch, ending, changes, refused):
    previous = ENDINGS[ending](make_dispatch())
    assert bool(rerun_refusal(make_dispatch(**changes), previous)) == refused
    assert rerun_refusal(make_dispatch(**changes), None) is None
