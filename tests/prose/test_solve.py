import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from fake_web import pdf, serving_pages
from prose_replies import (
    CORRECT,
    EXPLORE,
    LEARN,
    PLAN,
    PURSUE,
    READ,
    REVISE,
    SCREEN,
    VERIFY,
    plans,
    solved,
    stuck,
    wrong,
)
from scripted_model import Status, when

from leanwright.cli.solve_command import command
from leanwright.commands.solve import SolveOptions, solve
from leanwright.errors import BadInput
from leanwright.literature.arxiv import Arxiv
from leanwright.literature.web import fetch
from leanwright.models import ModelChoice, Models
from leanwright.rounds.memory import Memory
from leanwright.rounds.prose.problem import Problem
from leanwright.rounds.prose.verifier import RemoteVerifier
from leanwright.rounds.tree import Budget

PROBLEM, PATH = "# Parity\n\nShow that $n^2 + n$ is even.", "data/numbers/even.md"
FACT = {"statement": "n^2 + n = n(n+1)", "justification_type": "calculation", "confidence": 1}
SMOOTH = {
    EXPLORE: {"immediate_conclusions": [FACT]},
    PLAN: plans("cases"),
    SCREEN: solved("cases holds"),
    PURSUE: stuck("cases holds", "the odd case"),
    LEARN: {"common_failures": ["signs get lost"], "implications_for_next_plans": ["use squares"]},
    REVISE: {"lemmas": [], "conclusion": ""},
    VERIFY: CORRECT,
}


class Solver:
    def __init__(self, folder, scripted):
        self.folder, self.replies = folder, None
        self.model = scripted(lambda prompt: self.replies(prompt))
        folder.write(PATH, PROBLEM.replace("\n", "\r\n"))

    def script(self, changes):
        self.replies = when(SMOOTH | changes)
        self.model.prompts.clear()

    def __call__(self, changes, iterations=3, depth=3, **options):
        self.script(changes)
        models = Models(self.folder.root, ModelChoice(self.model.name, cache=False))
        options = SolveOptions(budget=Budget(depth, generations=iterations), **options)
        return solve(self.folder.root, Path(PATH), models, options)

    def asked(self, step):
        return [prompt for prompt in self.model.prompts if prompt.startswith(step)]

    def records(self, channel, **having):
        records = Memory(self.folder.root / "memory").records("numbers/even", channel)
        return [record for record in records if having.items() <= record.items()]


@pytest.fixture
def solver(folder, scripted):
    return Solver(folder, scripted)


def by_plan(**replies):
    return lambda prompt: replies[re.search(r"(?i)plan\n\n(\w+)", prompt)[1]]


def test_a_failed_round_is_replanned_and_a_rejected_blueprint_revised(solver, folder):
    folder.write("data/numbers/even.refs/hint.md", "Look at remainders.")
    folder.write("data/numbers/even.refs/old/book.pdf", pdf("Halve it."))
    folder.write("data/numbers/even.refs/torn.pdf", "%PDF")
    denial = {"target_claim": "odd holds", "candidate_counterexample": "n = 2", "status": "refuted"}
    failing = {name: stuck(f"{name} holds", f"{name} step") for name in ("left", "right", "odd")}
    failing["odd"]["counterexamples"] = [denial]
    solution = solver(
        {
            PLAN: (plans("left", "right", "odd"), plans("cases")),
            SCREEN: by_plan(**failing, cases=stuck("cases holds", "n odd")),
            PURSUE: by_plan(**failing, cases=solved("cases holds", "Obvious.")),
            VERIFY: (wrong("nothing is obvious"), CORRECT),
            REVISE: {"lemmas": [{"statement": "L", "proof": "In full."}], "conclusion": "By L."},
        }
    )
    assert (solution.outcome, solution.iterations, solution.exit_code) == ("model-verified", 2, 0)
    assert solution.blueprint == "results/numbers/even/blueprint_verified.md"
    assert folder.read(solution.blueprint).endswith(f"{PROBLEM}\n\n## proof\n\nBy L.\n")
    assert not (folder.root / "results/numbers/even/blueprint.md").exists()
    assert solver.records("verification_reports") == [wrong("nothing is obvious"), CORRECT]
    assert "nothing is obvious" in solver.asked(REVISE)[0]
    assert "remainders" not in solver.asked(VERIFY)[0]
    assert len(list(folder.root.glob(".leanwright/verifier/results/*/verification.json"))) == 2

    first = solver.records("events", status="completed")[0]
    assert len(first["failed_plan_ids"]) == 2, "the refuted plan gets no sub-prover"
    assert all("left step" in p and "right step" in p for p in solver.asked(PURSUE)[:2])
    for lesson in ("left: left step", "signs get lost", "use squares", "odd holds (by n = 2)"):
        assert lesson in solver.asked(PLAN)[1]
    assert "remainders" in solver.asked(EXPLORE)[0] and "Halve it." in solver.asked(EXPLORE)[0]
    assert (folder.root / "data/numbers/even.refs/.extracted/old/book.txt").is_file()
    assert "torn.pdf was skipped" in solution.notes[0]
    assert solver.records("immediate_conclusions")[0]["suggested_followup"] == "none"
    assert sorted(p.name for p in folder.root.glob("logs/numbers/even/iter/*")) == [
        "0.log",
        "1.log",
    ]
    [record] = folder.root.glob(".leanwright/runs/*.json")
    assert json.loads(record.read_text())["summary"]["blueprint"] == solution.blueprint


@pytest.mark.parametrize(("depth", "outcome"), [(2, "model-verified"), (1, "unsolved")])
def test_a_sub_prover_delegates_a_lemma_within_the_depth(solver, folder, depth, outcome):
    solution = solver(
        {
            PLAN: (plans("cases"), plans("inner")),
            SCREEN: by_plan(cases=stuck("cases holds", "hard"), inner=solved("inner holds")),
            PURSUE: stuck("cases holds", "hard", delegate=True),
        },
        iterations=1,
        depth=depth,
    )
    assert solution.outcome == outcome
    if depth == 2:
        stated = re.findall(r"## statement\n\n(.*)", folder.read(solution.blueprint))
        assert stated == ["inner holds", "cases holds", "# Parity"]
        assert len(solver.asked(VERIFY)) == len(solver.records("verification_reports")) == 1
        outer, inner = solver.records("subgoals")[:2]
        assert inner["parent_plan_id"] == outer["plan_id"]


def test_a_rejected_draft_is_kept_and_never_sent_again_and_a_new_run_resumes(solver, folder):
    solution = solver({VERIFY: wrong("a gap"), PURSUE: SMOOTH[SCREEN]}, iterations=2)
    assert (solution.outcome, solution.stop_reason) == ("unsolved", "max-iterations")
    assert (solution.exit_code, len(solver.asked(VERIFY))) == (1, 1)
    assert solution.findings == ["critical error at lemma lem:1: a gap"]
    rejected = folder.read(solution.blueprint)

    solution = solver({PLAN: plans("new"), SCREEN: solved("new holds")})
    assert solution.outcome == "model-verified"
    assert "a gap" in solver.asked(PLAN)[0]
    assert [p.read_text() for p in folder.root.glob("results/*/*/earlier/*")] == [rejected]

    assert solver({}).outcome == "model-verified" and not solver.model.prompts
    folder.write(solution.blueprint, folder.read(solution.blueprint) + "And so 1 = 2.\n")
    assert solver({VERIFY: wrong("no")}, iterations=1).outcome == "unsolved"


@pytest.mark.parametrize(
    "reply",
    [
        CORRECT | {"repair_hints": "but"},
        wrong("x") | {"verdict": "correct", "repair_hints": ""},
        CORRECT | {"verdict": "wrong", "repair_hints": "x"},
        CORRECT | {"confidence": 1},
        "correct",
        504,
    ],
)
def test_a_reply_that_is_no_verdict_is_no_pass_and_the_draft_waits(solver, reply):
    with serving_pages({"/verify": reply}) as web:
        solution = solver({}, verifier=RemoteVerifier(web.url))
    assert (solution.outcome, solution.exit_code) == ("unverified", 4)
    assert web.url in solution.faults[0] and not solver.records("verification_reports")
    assert solver({}).outcome == "model-verified"
    assert solver.model.prompts == solver.asked(VERIFY)


def test_a_fault_costs_one_attempt_and_is_named(solver):
    solution = solver(
        {
            EXPLORE: Status(429),
            PLAN: (Status(401), plans("left", "cases")),
            SCREEN: "no JSON here",
            PURSUE: by_plan(left=Status(500), cases=solved("cases holds")),
            VERIFY: (Status(500), CORRECT),
        }
    )
    assert solution.outcome == "model-verified"
    named = [fault.split(":")[0] for fault in solution.faults]
    assert named == ["explore", "plan", "screen", "screen", "pursue", "verify"]
    assert "rate-limited" in solution.faults[0] and "malformed" in solution.faults[2]
    assert solver.records("events", event_type="decomposition_plans_not_ready")


def test_a_model_that_never_answers_ends_the_run(solver):
    solution = solver({EXPLORE: Status(401), PLAN: Status(401)})
    assert (solution.stop_reason, solution.iterations, solution.exit_code) == ("fault", 1, 4)


def test_search_is_made_only_when_asked_for_and_only_in_even_iterations(solver, folder):
    query = {"query": "products of neighbours", "search_intent": "theorem"}
    cited = "By Theorem 1 of paper_id 2101.00001, it holds."
    script = {
        EXPLORE: SMOOTH[EXPLORE] | {"queries": [query]},
        READ: {"useful": [{"result": 1, "why_useful": "it is our case"}]},
        SCREEN: solved("cases holds", cited),
    }
    hit = {"title": "Neighbours", "theorem": "n(n+1) is even", "arxiv_id": "2101.00001"}
    solution = solver(script, iterations=1)
    assert solution.outcome == "unsolved", "the verifier said `correct`, but could not look it up"
    assert "theorem search is off" in solution.findings[0]

    with serving_pages({"/s": [hit], "/2101.00001": pdf("The proof in the paper.")}) as web:
        script[SCREEN] = (stuck("a", "b"), stuck("a", "b"), solved("new", cited))
        script[PLAN] = plans("other")
        solution = solver(script, arxiv=Arxiv(f"{web.url}/s", papers_url=web.url))
    assert (solution.outcome, solution.iterations) == ("model-verified", 3)
    asked = [body["query"] if body else path for path, body in web.requests]
    assert asked == [query["query"], "/2101.00001", query["query"], cited]
    assert "The proof in the paper." in solver.asked(READ)[0]
    assert "it is our case" in solver.asked(PLAN)[0] and "Neighbours" in solver.asked(VERIFY)[0]
    assert (folder.root / "downloads/2101.00001.pdf").is_file()


def test_a_failed_search_does_not_end_the_run(solver):
    explored = SMOOTH[EXPLORE] | {"queries": [{"query": "q", "search_intent": "theorem"}]}
    with serving_pages({}) as web:
        solution = solver({EXPLORE: explored}, arxiv=Arxiv(web.url, papers_url=web.url))
    assert solution.outcome == "model-verified" and "404" in solution.faults[0]


def test_ids_and_whose_memory_it_is(solver, folder):
    inner = folder.root / "inner"
    assert Problem.read(inner, folder.write("inner/a b/c?.md", "x")).id == "a_b/c"
    assert Problem.read(inner, folder.write("far.md", "x")).id == "far"
    solver({})
    with pytest.raises(BadInput, match="belongs to data/numbers/even"):
        models = Models(folder.root, ModelChoice(solver.model.name))
        solve(folder.root, Path("far.md"), models, SolveOptions("numbers/even"))


def test_the_command_with_a_verifier_of_its_own(solver, folder, scripted):
    needs = folder.leanwright("solve", PATH)
    assert (needs.returncode, needs.stderr.count("\n")) == (2, 1) and "--model" in needs.stderr
    assert not (folder.root / "memory").exists()

    solver.script({})
    judge = scripted(CORRECT)
    words = [Path(sys.executable).with_name("leanwright"), "verifier", "--port=0"]
    with subprocess.Popen([*words, f"--model={judge.cmd}"], stdout=subprocess.PIPE) as service:
        try:
            url = service.stdout.readline().decode().strip()
            assert json.loads(fetch(f"{url}/health", 60).data) == {"status": "ok"}
            flags = [f"--model={solver.model.cmd}", f"--verifier-url={url}", "--problem-id=mine"]
            finished = folder.leanwright("solve", PATH, *flags)
        finally:
            service.terminate()
    assert finished.returncode == 0 and "results/mine/blueprint_verified.md" in finished.stdout
    assert "model-verified" in finished.stdout and "proved" not in finished.stdout
    assert (len(judge.prompts), solver.asked(VERIFY)) == (1, [])


def test_the_limits_of_the_command(solver):
    def sub_provers(*words):
        solver.script({PLAN: plans(words[0]), SCREEN: stuck("a", "b")})
        flags = [f"--model={solver.model.name}", "--max-iterations=2", "--json", *words]
        report = json.loads(CliRunner().invoke(command, [PATH, *flags]).stdout)
        assert (report["iterations"], report["stop_reason"]) == (2, "max-iterations")
        return len(solver.asked(PURSUE))

    assert (sub_provers("--provers=1"), sub_provers("--depth=0")) == (2, 0)


def test_a_sub_prover_with_no_time_asks_nothing(solver, folder):
    solver.script({SCREEN: stuck("a", "b")})
    options = SolveOptions(budget=Budget(prover_seconds=0, generations=1))
    models = Models(folder.root, ModelChoice(solver.model.name))
    solution = solve(folder.root, Path(PATH), models, options)
    assert "the sub-prover ran out of time" in solution.stuck_points and not solver.asked(PURSUE)
