import os
import threading
from concurrent.futures import ThreadPoolExecutor

import click
import pytest
from click.testing import CliRunner
from pydantic import BaseModel
from scripted_model import VIAS, Garbage, Stall, Status, Truncated, lean

from leanwright.cli.model_options import model_options
from leanwright.errors import BadInput, EnvironmentFailure
from leanwright.invocation import parse
from leanwright.lean.cancel import Cancelled, cancellable
from leanwright.lean.process import lean_environment
from leanwright.models import ModelChoice, ModelFault, Models, code_in, prompt
from leanwright.models.model import MAX_OUTAGES
from leanwright.state.settings import flag_defaults

both_ways = pytest.mark.parametrize("via", VIAS)
KEY = "made-up-key-0123456789"


class Point(BaseModel):
    x: int


@pytest.fixture
def run(tmp_path):
    return lambda name, **limits: Models(tmp_path, ModelChoice(name, **limits))


@both_ways
def test_a_retry_is_asked_anew_and_a_resumed_run_pays_nothing_twice(scripted, run, via):
    model = scripted("one", "two", "three", "four", via=via)
    first, second = run(model.name), run(model.name)
    assert [first.strong.ask("∀ q") for _ in range(2)] == ["one", "two"]
    assert [second.strong.ask("∀ q") for _ in range(3)] == ["one", "two", "three"]
    assert run(model.name, cache=False).strong.ask("∀ q") == "four"
    usage = second.usage()
    assert (usage.calls, usage.cached, usage.estimated) == (1, 2, via == "cmd")
    assert model.prompts == ["∀ q"] * 4


def test_a_damaged_or_newer_cache_entry_costs_a_call(scripted, run, tmp_path):
    model = scripted("one", "two", "three", via="cmd")
    run(model.name).strong.ask("q")
    [entry] = (tmp_path / ".leanwright/replies").iterdir()
    entry.write_text(entry.read_text().replace("/v1", "/v2"))
    assert run(model.name).strong.ask("q") == "two"
    entry.write_text("{")
    assert run(model.name).strong.ask("q") == "three"


@both_ways
def test_a_typed_reply_is_corrected_once(scripted, run, via):
    model = scripted({"x": "no"}, 'Here:\n```json\n{"x": 3}\n```', '{"a": {"x": 1}', via=via)
    assert run(model.name).strong.ask_for(Point, "q") == Point(x=3)
    assert "x: Input should be a valid integer" in model.prompts[1]
    resumed = run(model.name).strong
    assert resumed.ask_for(Point, "q") == Point(x=3)
    with pytest.raises(ModelFault, match="JSON does not parse"):
        resumed.ask_for(Point, "q")
    assert len(model.prompts) == 4


@pytest.mark.parametrize(
    ("via", "reply", "cause"),
    [
        ("http", Status(401, f"bad key {KEY}"), "key"),
        ("http", Status(400), "refused"),
        ("http", Status(429), "rate-limit"),
        ("http", Status(500), "failed"),
        ("http", Truncated("simp"), "truncated"),
        ("http", Garbage(), "malformed"),
        ("http", Garbage(b"{}"), "malformed"),
        ("http", " ", "malformed"),
        ("cmd", Status(401, f"bad key {KEY}"), "failed"),
        ("cmd", Truncated("```lean\nsimp ["), "truncated"),
        ("cmd", "<think>hm", "truncated"),
        ("cmd", "", "malformed"),
    ],
)
def test_a_fault_is_named_and_costs_one_call(scripted, run, monkeypatch, via, reply, cause):
    monkeypatch.setenv("LEANWRIGHT_API_KEY", KEY)
    models = run(scripted(reply, lean("rfl"), via=via).name)
    with pytest.raises(ModelFault) as raised:
        models.strong.ask_code("q")
    assert raised.value.cause == cause
    assert models.strong.ask_code("q") == "rfl"
    assert [(f.cause, f.count) for f in models.usage().faults] == [(cause, 1)]
    assert KEY not in models.usage().model_dump_json()


@both_ways
def test_a_stall_times_out_or_is_cancelled(scripted, run, via):
    with pytest.raises(ModelFault, match="--model-timeout"):
        run(scripted(Stall, via=via).name, timeout=0.3).strong.ask("q")
    with cancellable() as stop, pytest.raises(Cancelled):
        run(scripted(lambda _: stop.set() or Stall, via=via).name).strong.ask("q")


def test_the_library_retries_a_rate_limit(scripted, run):
    assert run(scripted(Status(429, retry=True), "ok").http).strong.ask("q") == "ok"


def test_a_model_that_keeps_failing_is_left_alone(scripted, run):
    model = scripted(Status(500), via="cmd")
    strong = run(model.name).strong
    for _ in range(MAX_OUTAGES + 2):
        with pytest.raises(ModelFault, match="exit code 1: scripted failure"):
            strong.ask("q")
    assert (len(model.prompts), strong.usable) == (MAX_OUTAGES, False)


def test_tokens_are_capped(scripted, run):
    model = scripted("word " * 30)
    strong = run(model.http, tokens=30).strong
    strong.ask("q")
    with pytest.raises(ModelFault, match="raise --model-tokens"):
        strong.ask("q")
    assert [request["max_tokens"] for request in model.requests] == [29]


def test_calls_overlap_up_to_the_cap(scripted, run):
    pair, running, seen = threading.Barrier(2, timeout=60), [], []

    def reply(_):
        running.append(1)
        pair.wait()
        seen.append(len(running))
        pair.wait()
        return str(running.pop())

    strong = run(scripted(reply).cmd, jobs=2).strong
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(strong.ask, "abcdef"))
    assert seen == [2] * 6


def test_a_long_prompt_reaches_a_slow_program_and_a_flood_is_stopped(run):
    assert run("cmd:sh -c 'sleep 0.3; wc -c'").strong.ask("x" * 200_000).strip() == "200000"
    with pytest.raises(ModelFault, match="printed over"):
        run("cmd:head -c 5000000 /dev/zero").strong.ask("q")


def test_keys_go_to_their_server_only(scripted, run, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", "another-services-key")
    model = scripted(f"echo {KEY}")
    run(model.http, cache=False).strong.ask("q")
    monkeypatch.setenv("LEANWRIGHT_API_KEY", KEY)
    run(model.http).strong.ask("q")
    assert "another" not in model.requests[0]["authorization"]
    assert model.requests[1]["authorization"] == f"Bearer {KEY}"
    assert not any(KEY in path.read_text() for path in tmp_path.rglob("*.json"))
    assert not {KEY, "another-services-key"} & set(lean_environment().values())


def test_a_provider_is_named_as_pydantic_ai_names_it(scripted, run, monkeypatch):
    model = scripted("ok")
    for name in [name for name in os.environ if name.startswith("OPENAI_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("OPENAI_BASE_URL", model.http.partition("@")[2])
    assert run("openai-chat:small").strong.ask("q", 0.2) == "ok"
    assert (model.requests[0]["model"], model.requests[0]["temperature"]) == ("small", 0.2)


def test_a_missing_key_is_named(scripted, run, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", scripted("unused").http.partition("@")[2])
    monkeypatch.delenv("ANTHROPIC_API_KEY", raising=False)
    monkeypatch.delenv("ANTHROPIC_AUTH_TOKEN", raising=False)
    with pytest.raises(ModelFault, match=r"key is missing.*ANTHROPIC_API_KEY"):
        run("anthropic:any").strong.ask("q")


@pytest.mark.parametrize(
    "name", ["test", "nobody:x", "cmd:", "cmd:no-such-program", f"m@http://me:{KEY}@127.0.0.1"]
)
def test_a_bad_name_stops_the_run_before_it_starts(run, name):
    with pytest.raises(BadInput) as raised:
        run(name)
    assert KEY not in str(raised.value)


def test_what_is_missing_is_said_in_a_line(scripted, run, monkeypatch):
    with pytest.raises(BadInput, match=r"^draft needs a model; name one with --model$"):
        run(None).require("draft")
    monkeypatch.setattr("leanwright.models.model.find_spec", lambda _: None)
    with pytest.raises(EnvironmentFailure, match=r"pip install 'leanwright\[models\]'"):
        run(scripted("unused").http)


def test_the_user_can_name_a_model_and_a_project_cannot(tmp_path, monkeypatch):
    monkeypatch.setenv("LEANWRIGHT_FAST_MODEL", "cmd:Cat")
    words = ["--model=a:b", "--model-tokens=9", "--model-timeout=2s", "--model-cache=false"]
    expected = ModelChoice("a:b", "cmd:Cat", tokens=9, timeout=2, cache=False)
    parsed = parse("autoprove", " ".join(words), tmp_path, flag_defaults(tmp_path))
    assert ModelChoice.from_flags(parsed.value) == expected
    command = click.command()(model_options(lambda choice: print(choice == expected)))
    assert CliRunner().invoke(command, words).output == "True\n"
    (tmp_path / "leanwright.toml").write_text('model = "cmd:cat"')
    with pytest.raises(BadInput, match="cannot set model"):
        flag_defaults(tmp_path)


def test_prompts_are_filled_once_and_checked():
    assert prompt("again", request="{{fault}}", fault="x").startswith("{{fault}}\n")
    with pytest.raises(TypeError, match="fault"):
        prompt("again", request="")


@pytest.mark.parametrize(
    "reply",
    ["  rfl", "a\n```lean\nno\n```\n```lean4\n  rfl\n```\n```text\nb\n```", "```\n  rfl```"],
)
def test_code_is_found(reply):
    assert code_in(reply) == "  rfl"
