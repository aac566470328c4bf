from pathlib import Path

from leanwright.state.counters import Counters
from leanwright.state.run_record import save_run


def test_counters_hold_their_limits(server):
    run = server.call("cycle_start", max_stuck_cycles=2)["run_id"]

    def record(event):
        return server.call("cycle_record", run_id=run, event=event)

    assert [record("deep")["deep_granted"] for _ in range(2)] == [True, False]
    reasons = [record(event)["stop_reason"] for event in ("stuck", "progress", "stuck", "stuck")]
    assert reasons == [None, None, None, "max-stuck"]
    assert record("progress")["stop_reason"] == "max-stuck"
    assert record("status")["counters"]["cycles"] == 4
    assert "start one" in server.error("cycle_record", run_id="../x", event="status")


def test_memory_is_shared(server):
    assert server.call("memory_init", problem_id="a/b")["problem_id"] == "a/b"
    server.call("memory_append", problem_id="a/b", channel="subgoals", record={"idea": "parity"})
    server.call("branch_update", problem_id="a/b", branch_id="x", state={"on": "parity"})
    assert server.call("memory_search", problem_id="a/b", query="parity")["count"] == 2
    assert ".." in server.error("memory_init", problem_id="../out")
    assert "no channel" in server.error("memory_append", problem_id="a", channel="x", record={})
    large = {"text": "x" * 300_000}
    assert "limit" in server.error("memory_append", problem_id="a", channel="events", record=large)


def test_a_round_shares_failures_and_never_repeats_a_plan(server):
    plans = [{"summary": name, "stuck_points": [f"{name} step"]} for name in ("left", "right")]
    round = {"problem_id": "round", "goal": "P", "plans": plans}
    unscreened = [{"summary": "new", "stuck_points": []}]
    assert "no stuck points" in server.error("round_start", **round | {"plans": unscreened})
    assert "levels deep" in server.error("round_start", **round, depth=3)
    left, right = server.call("round_start", **round)["briefs"]
    assert left["others_stuck_points"] == {right["plan_id"]: ["right step"]}

    reports = [
        {"plan_id": brief["plan_id"], "status": "failed", "stuck_points": ["bound"]}
        for brief in (left, right)
    ]
    assert right["plan_id"] in server.error("round_finish", problem_id="round", reports=reports[:1])
    finished = server.call("round_finish", problem_id="round", reports=reports)
    assert finished["key_failures"]["common_failures"] == ["bound"]
    assert "none is running" in server.error("round_finish", problem_id="round", reports=reports)
    assert "already failed" in server.error("round_start", **round)


def test_report_draws_the_latest_run(server):
    save_run(server.root, "autoprove", Counters(started=4e9), {"next_step": "rest a while"})
    assert "rest a while" in Path(server.call("report")["path"]).read_text("utf-8")
    assert "no run begins" in server.error("report", run="../x")
