"""The fast and the strong stage of repair, with scripted models, on real Lean."""

import json
from itertools import count

import anyio
import pytest
from mcp import Client
from scripted_model import VIAS, Status, lean

from leanwright.commands.options import ProvingOptions
from leanwright.commands.repair import repair
from leanwright.commands.repair_result import RepairOptions
from leanwright.editing.draft import drafts_of
from leanwright.mcp.server import build_server
from leanwright.mcp.session import Session
from leanwright.models import ModelChoice
from leanwright.repair.advice import consult
from leanwright.repair.asking import advisers_of
from leanwright.repair.leads import Lead
from leanwright.repair.memory import Memory
from leanwright.repair.mender import Mender
from leanwright.repair.territory import territory
from leanwright.source.text import Source

both_ways = pytest.mark.parametrize("via", VIAS)

ABOVE = "opaque P : Nat → Prop\n"
HEADER = "theorem hard (h : ∀ n, n * n = 1522756 → P 0) : P 0 :="
GOOD = "exact h 1234 (by decide)"
SLOW = "iterate 100000 skip"


def broken(step="exact trivial", header=HEADER):
    return f"{ABOVE}{header} by\n  {step}\n"


def varied():
    """Each answer fails with another error."""
    numbers = count()
    return lambda _: lean(f"exact ({next(numbers)} : Nat)")


@pytest.fixture
def consulted(lone, case, models_for):
    """The worker's state after the models alone have had their turns at the first error."""

    def run(fast, strong, text=None, **limits):
        with lone.open(Source(case, text or broken()), skip_proofs=False) as document:
            draft = next(draft for draft in drafts_of(document) if draft.problems)
            problem = draft.problems[0]
            mender = Mender(
                Lead(draft.aimed_at(problem), territory(draft, problem, 20)), 0, Memory()
            )
            mender.models = models_for(strong, fast)
            consult(mender, problem, advisers_of(mender.models, **limits), lambda: True)
            return mender

    return run


@both_ways
def test_the_stages_get_6_and_18_attempts(consulted, scripted, via):
    answer = varied()
    fast, strong = scripted(answer, via=via), scripted(answer, via=via)
    assert not consulted(fast, strong).found
    assert (len(fast.prompts), len(strong.prompts)) == (6, 18)
    assert "⊢ P 0" in fast.prompts[0] and "opaque P" not in fast.prompts[0]
    assert "(4 : Nat)" in fast.prompts[5] and "(3 : Nat)" not in fast.prompts[5]
    assert all(part in strong.prompts[0] for part in ("opaque P", "(0 : Nat)", "(5 : Nat)"))
    temperatures = [{r["temperature"] for r in model.requests} for model in (fast, strong)]
    assert via == "cmd" or temperatures == [{0.2}, {0.1}]


@both_ways
def test_a_signature_that_comes_three_times_ends_a_stage(consulted, scripted, via):
    one, other = lean("exact (1 : Nat)"), lean("exact (2 : Nat)")
    fast = scripted(one, other, one, other, one, via=via)
    strong = scripted(one, one, other, one, one, one, lean(GOOD), via=via)
    assert not consulted(fast, strong).found
    assert (len(fast.prompts), len(strong.prompts)) == (5, 6)


@pytest.mark.parametrize(
    "text",
    [
        broken("exact (inferInstance : Inhabited (P 0)).default"),
        broken("exact (by decide : ∀ n < 900, n < 901)"),
        broken(SLOW, f"set_option maxHeartbeats 200 in\n{HEADER}"),
    ],
    ids=["instance", "recursion", "timeout"],
)
def test_some_errors_go_straight_to_the_strong_model(consulted, scripted, text):
    fast, strong = scripted("unused", via="cmd"), scripted(lean(GOOD))
    assert consulted(fast, strong, text).found
    assert (len(fast.prompts), len(strong.prompts)) == (0, 1)


@both_ways
def test_faults_and_cheats_cost_an_attempt_each(consulted, scripted, case, via):
    fast = scripted(
        Status(500), Status(500), Status(500), "```lean\nexact", lean("sorry"), "", via=via
    )
    cheats = lean("theorem hard : True := trivial"), lean('run_tac IO.FS.writeFile "ran" ""')
    strong = scripted(*cheats, lean(f"{HEADER} by\n    {GOOD}"), via=via)
    mender = consulted(fast, strong)
    assert mender.found.draft.source.text == broken(GOOD)
    assert (len(fast.prompts), len(strong.prompts)) == (6, 3)
    causes = [(fault.cause, fault.count) for fault in mender.models.usage().faults]
    assert causes[:2] == [("failed", 3), ("truncated", 1)]
    assert sum(number for cause, number in causes if cause == "cheat") == 3
    assert "changes the statement" in strong.prompts[1] and not (case.parent / "ran").exists()


def test_rules_finish_what_a_model_began(consulted, scripted):
    model = scripted(lean("refine h 1234 ?_\nexact nonsense"))
    assert "h 1234" in consulted(model, model).found.draft.text
    assert len(model.prompts) == 1


@both_ways
def test_a_cycle_gives_an_error_two_attempts_and_all_errors_a_few(prove, scripted, via):
    answer = varied()
    fast, strong = scripted(answer, via=via), scripted(answer, via=via)
    text = ABOVE + "".join(broken().removeprefix(ABOVE).replace("hard", f"t{n}") for n in range(3))
    choice = {"fast_model": fast.name}
    summary = prove(text, strong, choice=choice, repair_only=True, repair_attempts=5)
    assert (len(fast.prompts), len(strong.prompts), summary.usage.calls) == (3, 2, 5)


def test_each_error_of_a_proof_has_its_turn_and_the_patch_is_gated(
    lone, case, scripted, models_for
):
    header = HEADER.replace(": P 0 :=", ": P 0 ∧ P 0 :=")
    steps = "constructor\n  · {}\n  · {}".format
    case.write_text(broken(steps("exact trivial", "exact 0"), header))
    model = scripted(*(lean("by\n  " + steps(GOOD, last)) for last in ("exact 0", GOOD)))
    result = repair(lone, case, RepairOptions(ProvingOptions(0.05, models=models_for(model))))
    assert (result.exit_code, result.usage.calls) == (0, 2)
    assert case.read_text() == broken(steps(GOOD, GOOD), header)


def test_repair_takes_its_models_from_the_command_line(folder, scripted):
    folder.write("Hard.lean", broken())
    fast, strong = scripted(lean("exact trivial")), scripted(lean(GOOD))
    flags = ["--hole-time=1s", "--jobs=1", "--model", strong.cmd, "--fast-model", fast.cmd]
    result = json.loads(folder.leanwright("repair", "Hard.lean", "--json", *flags).stdout)
    assert (result["usage"]["calls"], folder.read("Hard.lean")) == (4, broken(GOOD))


def test_an_mcp_server_repairs_with_its_model_and_a_second_call_is_a_retry(lone, case, scripted):
    async def twice(session):
        async with Client(build_server(session)) as client:
            sent = {"target": str(case), "hole_time": 0.05}
            return [(await client.call_tool("repair", sent)).structured_content for _ in range(2)]

    case.write_text(broken())
    model = scripted(*[lean("exact trivial")] * 6, lean(GOOD))
    results = anyio.run(twice, Session(lone, False, ModelChoice(model.name)))
    assert [result["usage"]["calls"] for result in results] == [6, 1]
    assert case.read_text() == broken(GOOD)
