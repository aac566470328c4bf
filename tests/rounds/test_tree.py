"""The round on prose goals, where a script stands in for the model that plans and proves."""

import threading

import pytest

from leanwright.lean.cancel import check_cancelled
from leanwright.rounds.journal import Journal
from leanwright.rounds.memory import Memory
from leanwright.rounds.subject import Plan, Proved, Report, Subject
from leanwright.rounds.tree import Budget, Tree


def solved(proof):
    return Report(status="solved", proved=[Proved(subgoal="all", proof=proof)])


def failed(*points):
    return Report(status="failed", stuck_points=list(points))


class Script(Subject):
    """`generations[goal]` lists each generation's plans, as summary and sub-prover."""

    def __init__(self, **generations):
        self.generations, self.assignments, self.failures_seen = generations, [], []

    def plans(self, goal, failures):
        self.failures_seen = list(failures)
        remaining = self.generations[goal][len(failures) :]
        return [Plan(summary, (goal,)) for summary in remaining[0]] if remaining else []

    def screen(self, goal, plan):
        return failed(f"{plan.summary} is stuck")

    def pursue(self, assignment):
        self.assignments.append(assignment)
        provers = {k: v for plans in self.generations[assignment.goal] for k, v in plans.items()}
        return provers[assignment.plan.summary](assignment)

    def verify(self, goal, report):
        return "a step is wrong" if report.proved[0].proof == "wrong" else None


@pytest.fixture
def memory(tmp_path):
    return Memory(tmp_path)


def solve(memory, subject, setting="", **budget):
    return Tree(subject, Journal(memory, "p", setting), Budget(**budget)).solve("main")


def rounds(memory):
    events = memory.records("p", "events")
    return [event for event in events if event["event_type"] == "recursive_proving_round"]


def test_right_plan_wins_over_a_wrong_one_and_the_stalled_one_is_cancelled(memory):
    stalling, rejected = threading.Event(), threading.Event()

    def stall(_):
        stalling.set()
        while True:
            check_cancelled()
            threading.Event().wait(0.01)

    def right(_):
        assert stalling.wait(60) and rejected.wait(60)
        return solved("right")

    class Watched(Script):
        def verify(self, goal, report):
            rejected.set()
            return super().verify(goal, report)

    subject = Watched(main=[{"stalled": stall, "wrong": lambda _: solved("wrong"), "right": right}])
    assert solve(memory, subject).proved[0].proof == "right"
    ids = {assignment.plan.summary: assignment.plan_id for assignment in subject.assignments}
    running, completed = rounds(memory)
    assert (running["status"], completed["status"]) == ("running", "completed")
    assert completed["successful_plan_ids"] == [ids["right"]]
    assert completed["failed_plan_ids"] == [ids["wrong"]]
    assert completed["cancelled_plan_ids"] == [ids["stalled"]]
    given = next(a for a in subject.assignments if a.plan.summary == "right")
    assert given.stuck_points == ["right is stuck"]
    assert given.others_stuck_points == {
        ids["stalled"]: ["stalled is stuck"],
        ids["wrong"]: ["wrong is stuck"],
    }


def through(goal):
    return lambda assignment: assignment.recurse(goal) or failed(f"{goal} is open")


@pytest.mark.parametrize(
    ("depth", "slots", "succeeds"), [(3, 1, True), (3, 2, True), (2, 2, False)]
)
def test_recursion_keeps_to_the_depth_and_a_waiting_parent_holds_no_slot(
    memory, depth, slots, succeeds
):
    subject = Script(
        main=[{"by the lemma": through("lemma")}],
        lemma=[{"by the fact": through("fact")}],
        fact=[{"directly": lambda _: solved("fact")}],
    )
    assert bool(solve(memory, subject, depth=depth, slots=slots)) == succeeds
    assert len(subject.assignments) == depth


def test_failed_round_replans_from_its_key_failures(memory):
    def crash(_):
        raise ValueError("boom")

    first = {"a": lambda _: failed("parity"), "b": lambda _: failed("parity", "sign"), "c": crash}
    subject = Script(main=[first | {"d": lambda _: "nonsense"}, {"e": lambda _: solved("new")}])
    assert solve(memory, subject).proved[0].proof == "new"
    (failures,) = subject.failures_seen
    assert failures.common_failures == ["parity"]
    assert "boom" in failures.plan_failures[2].stuck_points[0]
    assert len(failures.failed_plan_ids) == 4
    kinds = [record["record_type"] for record in memory.records("p", "failed_paths")]
    assert kinds.index("round_failure") + 1 == kinds.index("key_failures_summary")


def test_resumed_run_skips_failed_paths_unless_the_setting_changed(memory):
    def pursued(setting, generations):
        subject = Script(main=[{"old": lambda _: failed("x")}, {"new": lambda _: failed("y")}])
        solve(memory, subject, setting, generations=generations)
        return [assignment.plan.summary for assignment in subject.assignments]

    assert pursued("30s", 1) == ["old"]
    assert pursued("30s", 2) == ["new"]
    assert pursued("60s", 2) == ["old", "new"]


def test_a_prose_round_waits_for_all_and_takes_the_first_accepted_plan(memory):
    subject = Script(main=[{p: lambda _, p=p: solved(p) for p in ("wrong", "second", "third")}])
    subject.waits_for_all = True
    assert solve(memory, subject).proved[0].proof == "second"
    assert (len(subject.assignments), rounds(memory)[-1]["cancelled_plan_ids"]) == (3, [])
