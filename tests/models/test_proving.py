"""`autoprove` with a scripted model, on real Lean."""

from collections import Counter

import pytest
from scripted_model import VIAS, Stall, Status, Truncated, lean, when

from leanwright.commands.options import DeepOptions
from leanwright.rounds.memory import Memory
from leanwright.state.counters import Limits

both_ways = pytest.mark.parametrize("via", VIAS)

# No search guesses these witnesses.
LIKE = "theorem near : ∃ n, n * n % 1000003 = 4 := ⟨2, by decide⟩\n"
WITNESS = 654321
KEY = f"def Key (n : Nat) : Prop := n * n % 1000003 = {WITNESS**2 % 1000003}\n"
GOOD = f"exact ⟨{WITNESS}, by unfold Key; decide⟩"
LARGE = GOOD.replace("by", "by decide, by", 1)
ONE = KEY + "theorem one : ∃ n, Key n := by\n  sorry\n"
BOTH = KEY + LIKE + "theorem both (a : Nat) : a ≤ a + a ∧ ∃ n, Key n := by\n  sorry\n"


def holes(count):
    return KEY + "".join(f"theorem t{n} : ∃ n > {n}, Key n := sorry\n" for n in range(count))


def plan(idea, proof, *lemmas):
    return {"idea": idea, "lemmas": lemmas, "proof": proof}


@both_ways
def test_what_checks_is_kept_and_only_the_rest_goes_back(prove, case, scripted, via):
    first = "constructor\n· positivity\n· exact ⟨7, nonsense⟩"
    model = scripted(lean(first), lean(GOOD), via=via)
    text = (BOTH + "theorem easy : 1 ≤ 2 := sorry\n").replace("\n", "\r\n")
    summary = prove(text, model)
    both, easy = summary.holes
    assert (both.outcome, easy.outcome, bool(both.model), easy.model) == ("proved",) * 2 + (
        True,
        None,
    )
    assert both.proof.startswith("constructor\n· ") and both.proof.endswith(f"· {GOOD}")
    assert "\n" not in case.read_bytes().decode().replace("\r\n", "")
    asked, again = model.prompts
    for part in ("⊢ a ≤ a + a ∧ ∃ n, Key n", "def Key : Nat → Prop", LIKE.strip(), "\nNat."):
        assert part in asked
    goals = again.partition("## What is left")[2].partition("## What has failed")[0]
    assert "⊢ ∃ n, Key n" in goals and "a ≤ a + a" not in goals
    assert "does not parse" in again and "false" in again
    assert summary.usage.calls == 2


def test_several_open_steps_go_back_in_one_call(prove, scripted):
    model = scripted(lean("constructor"), lean(GOOD) + "\nand\n" + lean(LARGE))
    summary = prove(KEY + "theorem two : (∃ n, Key n) ∧ ∃ n > 1, Key n := sorry\n", model)
    assert (summary.exit_code, len(model.prompts)) == (0, 2)


@both_ways
def test_each_fault_costs_its_attempt_and_is_named(prove, case, scripted, via):
    errors = {401: "key", 429: "rate-limit", 400: "refused"}
    faults = [
        *((Status(code), cause if via == "http" else "failed") for code, cause in errors.items()),
        (Truncated("```lean\nexact ⟨"), "truncated"),
        (Stall, "stall"),
        (lean("theorem t1 : True := trivial"), "cheat"),
        (lean('run_tac IO.FS.writeFile "ran" ""'), "cheat"),
        ("", "malformed"),
        ("simp\n" * 30_000, "malformed"),
        (lean("exact sorryAx _ false"), "cheat"),
        (lean("skip" + " <;> skip" * 2000), None),
    ]
    model = scripted(*(reply for reply, _ in faults), lean(LARGE), via=via)
    summary = prove(holes(4), model, choice={"timeout": 5}, batch_size=4)
    counts = {fault.cause: fault.count for fault in summary.usage.faults}
    assert counts == Counter(cause for _, cause in faults if cause)
    assert [hole.outcome for hole in summary.holes] == ["open", "open", "open", "proved"]
    assert "changes the statement" in summary.holes[1].note
    assert "nested too deeply" in model.prompts[-1]
    assert case.read_text().startswith(holes(3)) and not (case.parent / "ran").exists()


def test_a_hole_gets_three_candidates_and_a_resumed_run_pays_nothing(prove, case, scripted):
    model = scripted(lean("exact nonsense"))
    for calls, cached in ((3, 0), (0, 3)):
        summary = prove(ONE, model)
        assert (summary.usage.calls, summary.usage.cached, summary.exit_code) == (calls, cached, 1)
        assert "nonsense" in summary.holes[0].note and case.read_text() == ONE


@pytest.mark.slow
def test_batch_size_limits_the_model_and_not_the_search(prove, scripted):
    model, text = scripted("No."), holes(3) + "example : 1 ≤ 2 := sorry\nexample : 2 ≤ 3 := sorry\n"
    summary = prove(text, model, batch_size=1, limits=Limits(max_cycles=1))
    assert (len(model.prompts), summary.sorries_after) == (3, 3)
    summary = prove(holes(3), model, batch_size=1, planning=False, choice={"cache": False})
    assert (len(model.prompts), summary.cycles) == (3 + 9, 3)


def test_spent_tokens_end_the_model_work_and_keep_its_gains(prove, scripted):
    model = scripted("word " * 3000 + "\n" + lean(LARGE))
    summary = prove(holes(2), model, choice={"tokens": 3000})
    assert [hole.outcome for hole in summary.holes] == ["proved", "open"]
    assert "raise --model-tokens" in summary.holes[1].note and len(model.prompts) == 1


def test_a_long_proof_is_for_deep_mode(prove, scripted):
    long = "".join(f"have h{n} := Nat.le_refl {n}\n" for n in range(80)) + GOOD
    model = scripted(when({"Plan a": {"plans": [plan("at length", long)]}}, lean(long)))
    assert (
        prove(ONE, model, DeepOptions(max_lines=50)).holes[0].note.startswith("deep: rolled back")
    )
    assert prove(ONE, model, DeepOptions()).holes[0].outcome == "proved"
    assert "may change 80" in model.prompts[1]


@both_ways
def test_a_false_lemma_ends_its_plan_and_the_round_is_replanned(prove, case, scripted, via):
    false = plan("all are", "exact ⟨1, every 1⟩", "theorem every (n : Nat) : Key n := by decide")
    true = plan("one is", "obtain ⟨n, _, h⟩ := large\nsorry", "lemma large : ∃ n > 9, Key n")
    proof = lean(LARGE)
    replies = {"Plan a": ({"plans": [false]}, "{broken", {"plans": [true]}), "theorem large": proof}
    model = scripted(when(replies), via=via)
    summary = prove(ONE.replace("theorem", "/-- It has one. -/\ntheorem"), model, DeepOptions())
    [hole] = summary.holes
    assert (hole.outcome, hole.lemmas, summary.deep_runs) == ("proved", ["large"], 1)
    assert case.read_text().startswith(KEY + "private theorem large : ∃ n > 9, Key n := by\n")
    first, second, _ = (prompt for prompt in model.prompts if prompt.startswith("Plan a"))
    assert "this goal is false at n := " in second and "is false at" not in first
    assert not any("private theorem every" in prompt for prompt in model.prompts)
    memory = Memory(case.parent / ".leanwright/memory")
    [refuted] = memory.records(hole.tree.problem_id, "counterexamples")
    events = [event["event_type"] for event in memory.records(hole.tree.problem_id, "events")]
    assert refuted["failed_conclusion"] == "Key n" and "replan_needed" in events


def test_a_stuck_lemma_gets_a_round_of_its_own(prove, case, scripted):
    outer = "theorem large : ∃ n > 9, Key n := sorry"
    plans = (
        {"plans": [plan("nothing", "exact nonsense")]},
        {"plans": [plan("a large one", "obtain ⟨n, _, h⟩ := large\nexact ⟨n, h⟩", outer)]},
        {"plans": [plan("this one", "exact ⟨_, by decide, it⟩".replace("_", str(WITNESS)),
                        f"theorem it : Key {WITNESS}")]},
    )  # fmt: skip
    [hole] = prove(ONE, scripted(when({"Plan a": plans})), DeepOptions()).holes
    assert (hole.outcome, hole.lemmas) == ("proved", ["it", "large"])


def test_deep_sorry_budget_limits_the_holes_that_get_plans(prove, scripted):
    model = scripted(when({"Plan a": {"plans": []}}))
    summary = prove(holes(2), model, DeepOptions(sorry_budget=1), limits=Limits(max_cycles=2))
    planned = [prompt for prompt in model.prompts if prompt.startswith("Plan a")]
    assert len(planned) == summary.deep_runs


def test_the_command_line_reports_usage_and_faults(folder, scripted):
    folder.write("One.lean", ONE)
    model = scripted(Status(429, "slow down"), lean(GOOD))
    flags = ["One.lean", "--hole-time=1s", "--deep=never", "--jobs=1", f"--model={model.cmd}"]
    shown = folder.leanwright("autoprove", *flags).stdout
    assert "Model calls: 2" in shown and "slow down" in shown and "proposed by cmd:python" in shown
    assert not folder.unfinished("One.lean")
