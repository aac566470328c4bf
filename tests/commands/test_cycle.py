"""What each flag of the cycle does."""

import json
from dataclasses import replace
from itertools import pairwise

import pytest
from scripted_model import when

from leanwright.cli.summary_text import summary_lines
from leanwright.commands import planning
from leanwright.commands.guide import Guide
from leanwright.commands.options import DeepOptions, proving_options
from leanwright.commands.prove import prove
from leanwright.commands.summary import Progress
from leanwright.invocation import COMMANDS, help_text, parse
from leanwright.models import ModelChoice, Models

LIBRARY = 'name = "case"\n[[lean_lib]]\nname = "L"\nglobs = ["L.+"]\n'
HARD = "opaque P : Nat → Prop\ntheorem hard : P 0 := sorry\n"
ASSUMED = "opaque Q : Prop\naxiom given : Q\ntheorem uses : Q := sorry\n"
BACKWARDS = "theorem {} (a b : Nat) (h : a = b) : b = a := h\n"
LOOP = """\
def triangle : Nat → Nat
  | 0 => 0
  | n + 1 => triangle n + (n + 1)
def loop : Nat → Nat → Nat
  | 0, total => total
  | n + 1, total => loop n (total + (n + 1))
theorem accumulator : ∀ n, loop n 0 = triangle n := sorry
"""


class OneCycle(Guide):
    def goes_on(self, summary, options):
        return None


@pytest.fixture(autouse=True)
def short_first_cycle(monkeypatch):
    monkeypatch.setattr(planning, "FIRST_SLICE_SECONDS", 0.06)


def run(workspace, name, tail="", guide=None, command="autoprove", **options):
    root = workspace.project.root
    parsed = parse(command, tail, root)
    assert not parsed.errors
    chosen = replace(proving_options(parsed), **options)
    return prove(workspace, root / name, guide or Guide(), chosen)


def written(workspace, name, text):
    (workspace.project.root / name).write_text(text)
    return name


@pytest.mark.parametrize(
    ("tail", "reviews", "plans"),
    [
        ("", 1, 1),
        ("--review-every=2 --planning=off", 0, 0),
        ("--review-every=never", 0, 1),
        ("--review-source=none", 0, 1),
    ],
)
def test_reviews_and_plans_come_as_asked(lone, monkeypatch, tail, reviews, plans):
    monkeypatch.setattr(planning, "FIRST_SLICE_SECONDS", 30)  # so that one cycle is enough
    summary = run(lone, written(lone, "Assumed.lean", ASSUMED), f"--dry-run {tail}")
    assert (summary.stop_reason, summary.next_action) == ("completion", None)
    assert (len(summary.reviews), len(summary.plans)) == (reviews, plans)
    for review in summary.reviews:
        assert [(s.category, s.line) for s in review.suggestions] == [("axiom", 3)]


def test_being_stuck_forces_a_review_and_a_rerun_needs_new_evidence(lone):
    class Insists(Guide):
        def on_rerun(self, hole, refusal):
            return "retry"

    def again(hole_time=0.5, guide=None):
        tail = "--planning=off --review-every=never --deep=never"
        return run(lone, "Hard.lean", tail, guide, hole_time=hole_time)

    written(lone, "Hard.lean", HARD)
    first = again()
    (review,), (plan,) = first.reviews, first.plans
    assert plan.is_forced and 3 <= len(plan.steps) <= 6
    assert (first.next_action, review.stuck.blocker_class) == ("deep", "missing-library-lemma")
    record = first.stuck[0]
    assert record.signature.startswith("Hard.lean:2:") and record.attempts
    assert record.queries == ["⊢ P 0"]

    refused = again()
    assert (refused.cycles, refused.exit_code, refused.next_action) == (0, 1, "stop")
    assert "stuck in the last run" in refused.holes[0].note
    assert refused.stuck[0].signature == record.signature
    assert again(guide=Insists()).cycles and again(hole_time=0.6).cycles
    written(lone, "Hard.lean", HARD.replace("theorem", "axiom all (n) : P n\ntheorem"))
    assert again().stop_reason == "completion"


@pytest.mark.parametrize(("errors", "cycle"), [(3, 1), (1, 2)])
def test_repair_starts_on_three_errors_or_on_one_that_lasts(lone, errors, cycle):
    class Watches(Guide):
        def goes_on(self, summary, options):
            return None if summary.repairs else options

    broken = "".join(BACKWARDS.format(f"t{number}") for number in range(errors))
    text = broken + "theorem easy : 1 ≤ 2 := sorry\n" + HARD
    summary = run(lone, written(lone, "Broken.lean", text), "--deep=never", Watches())
    assert [repair.outcome for repair in summary.repairs] == ["repaired"] * errors
    assert (summary.cycles, summary.stop_reason) == (cycle, "user-stop")


def test_an_error_that_repair_may_not_touch_calls_for_a_redraft(lone):
    summary = run(lone, written(lone, "Data.lean", "def fine := 1\ndef n : Nat := true\n"))
    (record,) = summary.stuck
    assert "\n".join(summary_lines(summary, dry_run=False)).count("Type mismatch") == 1
    assert "no hole" in run(lone, "Data.lean:1").notes[0]
    assert (record.kind, record.line, record.declaration) == ("error", 2, "n")
    assert (summary.next_action, summary.stuck_cycles) == ("redraft", 1)


def test_a_false_statement_calls_for_a_redraft_and_gets_siblings_only_with_consent(lone):
    class Agrees(Guide):
        def may_refute(self, hole):
            return True

    text = "theorem back : ∀ a b : Nat, a - b + b = a := sorry\n"
    unattended = run(lone, written(lone, "False.lean", text))
    assert (unattended.next_action, unattended.files_touched) == ("redraft", [])
    assert unattended.reviews[0].stuck.may_be_false

    summary = run(lone, "False.lean", guide=Agrees())
    assert summary.counterexamples == ["back_counterexample"]
    now = (lone.project.root / "False.lean").read_text()
    assert "theorem back_salvaged : ∀ a b : Nat, b ≤ a → a - b + b = a := by" in now
    assert all(line in now.splitlines() for line in text.splitlines())


@pytest.mark.parametrize(("agrees", "seconds"), [(False, 60), (True, 60), (True, 1e-9)])
def test_deep_mode_needs_a_yes_and_time(lone, agrees, seconds):
    class Asked(OneCycle):
        def may_go_deep(self, holes):
            assert [hole.declaration for hole in holes] == ["accumulator"]
            return agrees

    name = written(lone, "Loop.lean", LOOP)
    summary = run(lone, name, "--dry-run", Asked(), "prove", deep=DeepOptions("ask", seconds))
    assert summary.deep_runs == bool(summary.holes[0].lemmas) == (agrees and seconds > 1)


@pytest.mark.slow
def test_a_deep_proof_that_breaks_an_importer_is_rolled_back(folder, workspace, git):
    class Meddles(Progress):
        def hole_filled(self, hole):
            folder.write("L/A.lean", folder.read("L/A.lean") + "-- mine\r\n")

    def attempt(tail, progress=None):
        folder.write("L/A.lean", before)
        options = proving_options(parse("prove", f"--deep=stuck {tail}", folder.root))
        return prove(workspace, "L", OneCycle(), options, progress)

    folder.write("lakefile.toml", LIBRARY)
    folder.write("L/A.lean", before := LOOP.replace("\n", "\r\n"))
    guard = "/-- info: 'accumulator' depends on axioms: [sorryAx] -/\n#guard_msgs in\n"
    folder.write("L/B.lean", f"import L.A\n{guard}#print axioms accumulator\n")
    git("add", ".")
    git("commit", "-qm", "start")
    assert attempt("").stuck[0].reason.startswith("deep: rolled back: it broke a file")
    assert folder.read("L/A.lean") == before
    for tail in ("--deep-regression-gate=off", "--deep-rollback=never"):
        assert "its importers fail" in attempt(tail).notes[0]
        assert "sorry" not in folder.read("L/A.lean")
    failed = attempt("--commit=auto", Meddles())
    assert (failed.exit_code, failed.commits) == (3, [])
    assert folder.read("L/A.lean").endswith("-- mine\r\n")


@pytest.mark.parametrize(
    ("rollback", "outcome"), [("on-regression", "conditional"), ("on-no-improvement", "open")]
)
def test_a_deep_proof_that_only_moves_the_gap_is_no_improvement(lone, scripted, rollback, outcome):
    gap = f"theorem gap (n : Nat) (h : n * n % 1000003 = {654321**2 % 1000003}) : P := sorry\n"
    name = written(lone, "Gap.lean", f"opaque P : Prop\n{gap}theorem t : P := sorry\n")
    plan = {"idea": "cite it", "lemmas": [], "proof": "exact gap 654321 (by decide)"}
    model = scripted(when({"Plan a": {"plans": [plan]}}))
    tail = f"--dry-run --deep-rollback={rollback} --model={model.http} --model-cache=false"
    [hole] = run(lone, f"{name}:3", tail, hole_time=0.06).holes
    assert hole.outcome == outcome
    assert ("only moves the gap" in (hole.note or "")) == (outcome == "open")


@pytest.mark.slow
def test_deep_scope_and_max_files_bound_the_lemmas_taken_on(folder, workspace):
    def outcomes(tail):
        folder.write("L/B.lean", "import L.A\ntheorem t : S := sorry\n")
        summary = run(workspace, "L/B.lean", tail, hole_time=1)
        return [(hole.declaration, hole.outcome) for hole in summary.holes], summary.holes[0].note

    folder.write("lakefile.toml", LIBRARY)
    folder.write("L/A.lean", "opaque S : Prop\nprivate axiom own : S\ntheorem step : S := sorry\n")
    assert outcomes("--deep-scope=target") == ([("t", "conditional")], None)
    found, note = outcomes("--deep-scope=cross-file --deep-max-files=1")
    assert found == [("t", "conditional")] and "--deep-max-files is 1" in note
    assert outcomes("--deep-scope=cross-file")[0] == [("t", "proved"), ("step", "proved")]


def test_golf_shortens_the_theorems_that_were_filled_or_is_suggested(lone):
    wordy = "theorem {} (p : Prop) (h : p) : p ∧ p := by\n  have unused := h\n  exact ⟨h, {}⟩\n"
    name = written(lone, "Golf.lean", wordy.format("old", "h") + wordy.format("new", "sorry"))
    suggested = run(lone, name, "--golf=prompt --dry-run")
    assert "leanwright golf" in suggested.notes[0] and "-  have unused" not in suggested.diff
    assert "golfed" in run(lone, name, "--golf=auto").notes[0]
    now = (lone.project.root / name).read_text()
    assert now.startswith(wordy.format("old", "h")) and now.count("unused") == 1


def test_checkpoint_off_commits_no_repair(folder, workspace, git):
    (folder.root / "lakefile.toml").unlink()
    for tail, subjects in [("--checkpoint=false", []), ("", ["checkpoint(lean4): repair t"])]:
        folder.write("A.lean", BACKWARDS.format("t"))
        git("add", ".")
        git("commit", "-qm", "start", "--allow-empty")
        summary = run(workspace, "A.lean", f"--repair-only {tail}")
        assert summary.files_touched == ["A.lean"]
        assert [commit.partition(" ")[2] for commit in summary.commits] == subjects


def test_a_model_reorders_the_holes_that_its_first_batch_left(lone, scripted):
    order = {"steps": [{"goal": 2, "idea": "squint"}, {"goal": 7, "idea": "no such goal"}]}
    model = scripted(when({"are waiting": order}), via="cmd")
    text = "opaque P : Nat → Prop\n" + "".join(f"example : P {n} := sorry\n" for n in range(3))
    models = Models(lone.project.root, ModelChoice(model.name, cache=False))
    tail = "--batch-size=1 --max-cycles=2 --deep=never --dry-run"
    summary = run(lone, written(lone, "Three.lean", text), tail, hole_time=0.06, models=models)
    assert ["squint" in p.steps[0] for p in summary.plans if not p.is_forced] == [False, True]
    assert "squint" in model.prompts[-1] and "⊢ P 2" in model.prompts[-1]


def test_an_outside_review_is_read_and_a_bad_one_is_reported(lone):
    class Carries(Guide):
        def outside_review(self, briefing):
            assert "theorem uses" in briefing
            return json.dumps({"version": "2.0"})

    name = written(lone, "Assumed.lean", ASSUMED)
    (review,) = run(lone, name, "--review-source=both --dry-run", Carries(), "prove").reviews
    assert "lean4-review-output/v2" in review.error and len(review.suggestions) == 1


@pytest.mark.parametrize("command", ["prove", "autoprove", "autoformalize", "disprove"])
def test_help_calls_no_best_effort_budget_a_stop(command):
    for flag in COMMANDS[command].flags.values():
        if flag.enforcement in ("best-effort", "advisory"):
            assert not {"stop", "hard", "kill"} & set(flag.description.lower().split())
    assert "hard" not in help_text(command).split()


@pytest.mark.parametrize(
    ("tail", "planned"),
    [
        ("--max-consecutive-deep-cycles=1", [1, 0, 1]),
        ("--max-deep-per-cycle=2", [2]),
        ("--deep-sorry-budget=2", [2]),
    ],
)
def test_the_deep_limits_spread_a_models_plans_over_the_cycles(lone, scripted, tail, planned):
    class Counts(Guide):
        def goes_on(self, summary, options):
            totals.append(sum(prompt.startswith("Plan a") for prompt in model.prompts))
            return options

    model, totals = scripted(when({"Plan a": {"plans": []}})), [0]
    text = "opaque P : Nat → Prop\n" + "".join(f"theorem t{n} : P {n} := sorry\n" for n in range(2))
    tail = f"--dry-run --deep-sorry-budget=1 {tail}"
    tail += f" --model={model.http} --model-cache=false"
    run(lone, written(lone, "Gap.lean", text), tail, Counts(), hole_time=0.01)
    assert [after - before for before, after in pairwise(totals)] == planned
