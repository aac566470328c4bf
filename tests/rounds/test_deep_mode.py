import json
import re
import tomllib
from pathlib import Path

import pytest

from leanwright.commands.autoprove import autoprove
from leanwright.commands.deep import DeepRun
from leanwright.commands.file_work import FileWork
from leanwright.commands.options import DeepOptions, ProvingOptions
from leanwright.commands.scope import Scope
from leanwright.commands.summary import Progress
from leanwright.rounds.induction.attempt import Allotment, DeepAttempt
from leanwright.rounds.memory import Memory
from leanwright.source.text import Source
from leanwright.state.counters import Counters, Limits

KINDS = tomllib.loads((Path(__file__).parent.parent / "cases/induction.toml").read_text())
QUICK_KINDS = ("inductive-predicate", "two-accumulators", "list-of-children", "for-range")
SEQUENCES = """\
inductive Chain (α : Type u) | done | more (head : α) (tail : Chain α)

def Chain.join : Chain α → Chain α → Chain α
  | done, t => t
  | more x s, t => more x (s.join t)

def Chain.flip : Chain α → Chain α
  | done => done
  | more x s => s.flip.join (more x done)

def Chain.onto : Chain α → Chain α → Chain α
  | done, t => t
  | more x s, t => s.onto (more x t)

"""
ONTO = """\
-- The fast way agrees.
/-- Doc. -/
theorem onto_done {α : Type u} (s : Chain α) : s.onto .done = s.flip := by
  sorry
"""
TWICE = """
open Chain in
theorem twice {α : Type u} (s t : Chain α) : (s.onto t).flip = t.onto s := sorry
"""
PROGRAMS = """\
inductive Sum1 | number (n : Int) | plus (a b : Sum1)
inductive Op | push (n : Int) | add
def Sum1.value : Sum1 → Int
  | number n => n
  | plus a b => a.value + b.value
def Sum1.code : Sum1 → List Op
  | number n => [.push n]
  | plus a b => a.code ++ b.code ++ [.add]
def run : List Op → List Int → List Int
  | [], stack => stack
  | .push n :: ops, stack => run ops (n :: stack)
  | .add :: ops, stack => run ops ((stack.tail.headD 0 + stack.headD 0) :: stack.tail.tail)
theorem compiler (e : Sum1) : run e.code [] = [e.value] := sorry

def triangle : Nat → Nat
  | 0 => 0
  | n + 1 => triangle n + (n + 1)
def loop : Nat → Nat → Nat
  | 0, total => total
  | n + 1, total => loop n (total + (n + 1))
theorem accumulator : ∀ n, loop n 0 = triangle n := sorry

def put (x : Nat) : List Nat → List Nat
  | [] => [x]
  | y :: ys => if x ≤ y then x :: y :: ys else y :: put x ys
def sort : List Nat → List Nat
  | [] => []
  | x :: xs => put x (sort xs)
def Rising : List Nat → Prop
  | x :: y :: rest => x ≤ y ∧ Rising (y :: rest)
  | _ => True
theorem conditional (xs : List Nat) : Rising (sort xs) := sorry
"""


def attempt(document, hole, memory, gate):
    deep = DeepAttempt(document, hole)
    return deep.run(memory, "p", Allotment(15, ""), gate)


def test_lemmas_are_invented_written_above_and_shared(folder):
    folder.write("A.lean", (SEQUENCES + ONTO + TWICE).replace("\n", "\r\n"))
    finished = folder.leanwright("autoprove", "A.lean", "--json", "--jobs=1")
    summary, text = json.loads(finished.stdout), folder.read("A.lean")
    assert (finished.returncode, summary["deep_runs"], folder.lean("A.lean")) == (0, 1, [])
    assert "\n" not in text.replace("\r\n", "")
    text = text.replace("\r\n", "\n")
    assert text.startswith(SEQUENCES + "private theorem ")
    assert "\n\n" + ONTO.removesuffix("sorry\n") in text
    lemmas = re.findall(r"private theorem (\w+) (.*?) := by", text, re.S)
    assert [name for name, _ in lemmas] == [n for hole in summary["holes"] for n in hole["lemmas"]]
    assert "open Chain in\nprivate theorem" in text
    assert len({statement for _, statement in lemmas}) == len(lemmas)
    assert all(len(re.findall(rf"\b{name}\b", text)) > 1 for name, _ in lemmas)


@pytest.mark.parametrize(
    "name", ["compiler", "accumulator", pytest.param("conditional", marks=pytest.mark.slow)]
)
def test_programs_over_library_types(folder, workspace, name):
    source = Source.read(folder.write("A.lean", PROGRAMS))
    found = []
    with workspace.open(source) as document:
        hole = next(hole for hole in document.holes if hole.declaration == name)
        assert attempt(document, hole, Memory(folder.root), found.append)
    folder.write("A.lean", source.edited(found[0].patch.edits).raw)
    assert found[0].lemmas
    assert [message["kind"] for message in folder.unfinished("A.lean")] == ["hasSorry"] * 2


@pytest.mark.parametrize(
    "name", [k if k in QUICK_KINDS else pytest.param(k, marks=pytest.mark.slow) for k in KINDS]
)
def test_kinds_of_program(folder, workspace, name):
    source, found = Source.read(folder.write("A.lean", KINDS[name])), []
    with workspace.open(source) as document:
        deep = DeepAttempt(document, document.holes[0])
        assert deep.is_about_recursion and deep.is_testable
        assert deep.run(Memory(folder.root), "p", Allotment(60, ""), found.append)
    folder.write("A.lean", source.edited(found[0].patch.edits).raw)
    assert folder.unfinished("A.lean") == []


def test_interrupted_run_resumes_with_its_lemmas_but_runs_no_code_from_memory(folder, workspace):
    def interrupt(_):
        raise KeyboardInterrupt

    def remembered():
        return [r["lemma"] for r in memory.records("p", "immediate_conclusions")]

    memory, found = Memory(folder.root), []
    with workspace.open(Source.read(folder.write("A.lean", SEQUENCES + ONTO))) as document:
        with pytest.raises(KeyboardInterrupt):
            attempt(document, document.holes[0], memory, interrupt)
        lie = {"name": "lie", "binders": "", "conclusion": "False", "introduces": ""}
        for proof in ("sorry", 'run_tac IO.FS.writeFile "ran" ""'):
            memory.memory_append("p", "immediate_conclusions", {"lemma": lie | {"proof": proof}})
        before = remembered()
        assert attempt(document, document.holes[0], memory, found.append)
    assert remembered() == before
    assert {lemma["name"] for lemma in before} - {"lie"} >= set(found[0].lemmas) != set()
    assert not (folder.root / "ran").exists()


@pytest.mark.parametrize(
    ("deep", "reason"),
    [
        (DeepOptions(max_lines=3), "--deep-max-lines is 3"),
        (DeepOptions(rollback="always"), "--deep-rollback"),
    ],
)
def test_breached_fence_leaves_the_file_as_it_was(folder, workspace, deep, reason):
    source = Source.read(folder.write("A.lean", SEQUENCES + ONTO))
    work, options = FileWork(source, source, "A.lean"), ProvingOptions(deep=deep)
    with workspace.open(source) as document:
        work.list_holes(document, Scope([source.path]), options)
    assert DeepRun(workspace, options, Progress()).work_on(work) == 0
    note = work.tasks[0].result.note
    assert note.startswith("deep: rolled back") and reason in note
    assert folder.read("A.lean") == SEQUENCES + ONTO


@pytest.mark.parametrize(
    "denial", [{"deep": DeepOptions(when="never")}, {"limits": Limits(max_deep_per_cycle=0)}]
)
def test_deep_mode_can_be_denied(folder, workspace, denial):
    folder.write("A.lean", SEQUENCES + TWICE)
    summary = autoprove(workspace, "A.lean", ProvingOptions(hole_time=2, **denial))
    assert (summary.deep_runs, summary.holes[0].lemmas) == (0, [])


def test_consecutive_deep_cycles_are_limited():
    counters, limits, allowed = Counters(), Limits(max_consecutive_deep_cycles=2), []
    for _ in range(4):
        allowed.append(counters.may_go_deep(limits))
        if allowed[-1]:
            counters.count_deep_run()
            assert not counters.may_go_deep(limits)
        counters.end_cycle(stuck=False)
    assert (allowed, counters.deep_total) == ([True, True, False, True], 3)


def test_false_goal_is_reported_with_its_witness_and_not_searched(folder, workspace):
    text = SEQUENCES + "theorem wrong (s : Chain Nat) : s.flip = s := sorry\n"
    folder.write("A.lean", text)
    summary = autoprove(workspace, "A.lean")
    (hole,) = summary.holes
    assert (hole.outcome, hole.witness) == ("false", {"s": ".more 0 (.more 1 .done)"})
    assert (hole.tried, summary.exit_code, folder.read("A.lean")) == ({}, 1, text)
