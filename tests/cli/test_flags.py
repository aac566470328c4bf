"""Each flag, typed on each command that has it, changes what the library is asked to do.

What the library then does is for the tests of that command.
"""

import dataclasses
import inspect
from importlib import import_module
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from leanwright import invocation
from leanwright.cli import main
from leanwright.lean.workspace import Workspace
from leanwright.models import Model, Models

LOOP = "--source=a.md --claim-select=first"
# A command line, and the function that it ends in.
LINES = {
    "prove --planning=on": "commands.prove.prove",
    "autoprove": "commands.autoprove.autoprove",
    f"autoprove --formalize=auto {LOOP} --formalize-out=A.lean": (
        "cli.autoformalize_command.autoformalize"
    ),
    f"autoformalize {LOOP} --out=A.lean": "cli.autoformalize_command.autoformalize",
    f"draft {LOOP} --output=file --out=A.lean": "cli.draft_command.draft",
    f"formalize {LOOP} --output=file --out=A.lean": "cli.formalize_command.formalize",
    "learn --output=file --out=A.lean": "cli.learn_command.learn",
    "disprove t --commit=auto": "cli.disprove_command.disprove",
    "repair": "commands.repair.repair",
    "solve a.md": "commands.solve.solve",
    "verifier --model=cmd:cat": "rounds.prose.verifier.ModelVerifier",
    "review": "commands.review.review",
    "checkpoint": "commands.checkpoint.checkpoint",
    "diagnose": "commands.diagnose.diagnose",
    "golf": "commands.golf.golf",
    "refactor": "commands.refactor.refactor",
    "goals": "commands.goals.goals",
    "try A.lean:1 rfl": "commands.try_tactics.try_tactics",
    "check": "commands.check.check",
    "search x": "commands.search.search",
    "verify A.lean": "commands.verify.verify",
    "report": "commands.report.report",
    "contract run": "commands.run_dispatch.run_dispatch",
    "mcp": "mcp.session.Session",
}
# What is typed, the argument or field that it sets, and to what. `COMMAND --flag` comes first.
EFFECTS = {
    "--adaptive=off": ("adaptive", False),
    "--against=B.lean": ("against", Path("B.lean")),
    "--allow-native": ("allow_native", True),
    "--apply": ("may_delete", "Consent"),
    "--arxiv-search": ("arxiv", "Arxiv"),
    "--batch-size=7": ("batch_size", 7),
    "--checkpoint=false": ("checkpoint", False),
    "--claim-select=named:x": ("claim_select", "named:x"),
    "--cluster=auto": ("cluster", "auto"),
    "--codex": ("codex", True),
    "--commit=never": ("commit", False),
    "--deep=always": ("deep.when", "always"),
    "--deep-max-files=7": ("deep.max_files", 7),
    "--deep-max-lines=7": ("deep.max_lines", 7),
    "--deep-regression-gate=off": ("deep.regression_gate", "off"),
    "--deep-rollback=on-no-improvement": ("deep.rollback", "on-no-improvement"),
    "--deep-scope=cross-file": ("deep.scope", "cross-file"),
    "--deep-sorry-budget=7": ("deep.sorry_budget", 7),
    "--deep-time-budget=7s": ("deep.seconds", 7),
    "--depth=7": ("budget.depth", 7),
    "--draft-elab-check=strict": ("style.strict", True),
    "--draft-mode=attempt": ("attempt", True),
    "formalize --draft-mode=skeleton": ("attempt", False),
    "--dry-run": ("dry_run", True),
    "--elab-check=strict": ("style.strict", True),
    "--extract-helpers=off": ("extract_helpers", False),
    "--fast-model=cmd:tac": ("fast_model", "cmd:tac"),
    "--formalize-out=B.lean": ("out", Path("B.lean")),
    "--formalize-rigor=checked": ("rigor", "checked"),
    "--global": ("everywhere", True),
    "--golf=auto": ("golf", "auto"),
    "--hole-time=7s": ("hole_time", 7),
    "--hook=tac": ("hook", "tac"),
    "--in=.": ("within", "."),
    "--intent=usage": ("intent", "usage"),
    "--interactive --style=socratic": ("interactive", True),
    "--jobs=7": ("workspace", 7),
    "--knowledge-search-budget=7": ("knowledge_searches", 7),
    "--level=expert": ("level", "expert"),
    "--limit=7": ("limit", 7),
    "--line=7": ("line", 7),
    "--llm=cmd:tac": ("model", "cmd:tac"),
    "--mathlib-mk-all": ("mk_all", True),
    "--mathlib-template": ("mathlib_header", True),
    "--max-consecutive-deep-cycles=7": ("limits.max_consecutive_deep_cycles", 7),
    "--max-cycles=7": ("limits.max_cycles", 7),
    "--max-deep-per-cycle=7": ("limits.max_deep_per_cycle", 7),
    "--max-delegates=7": ("max_delegates", 7),
    "--max-iterations=7": ("budget.generations", 7),
    "--max-runtime=7s": ("limits.runtime_seconds", 7),
    "--max-stuck-cycles=7": ("limits.max_stuck_cycles", 7),
    "--max-total-runtime=7s": ("limits.runtime_seconds", 7),
    "draft --mode=attempt": ("attempt", True),
    "learn --mode=repo": ("mode", "repo"),
    "review --mode=stuck": ("is_stuck", True),
    "--model=cmd:tac": ("model", "cmd:tac"),
    "--model-cache=false --model=cmd:cat": ("cache", False),
    "--model-jobs=7 --model=cmd:cat": ("jobs", 7),
    "--model-timeout=7s --model=cmd:cat": ("timeout", 7),
    "--model-tokens=7 --model=cmd:cat": ("tokens", 7),
    "--no-mathlib-mk-all": ("mk_all", False),
    "--no-mathlib-template": ("mathlib_header", False),
    "--out=B.lean": ("path", Path("B.lean")),
    "autoformalize --out=B.lean": ("out", Path("B.lean")),
    "--output=scratch": ("kind", "scratch"),
    "report --output=a.html": ("output", Path("a.html")),
    "--overwrite": ("overwrite", True),
    "--planning=off": ("planning", False),
    "learn --presentation=formal": ("presentation", "formal"),
    "--problem-id=x": ("problem_id", "x"),
    "--prover-time=7s": ("budget.prover_seconds", 7),
    "--provers=7": ("budget.slots", 7),
    "--remote=loogle": ("remote", ("loogle",)),
    "--repair-only": ("repair_only", True),
    "--review-every=7": ("review_every", 7),
    "--review-source=none": ("review_source", "none"),
    "--rigor=checked": ("rigor", "checked"),
    "formalize --rigor=sketch": ("rigor", "sketch"),
    "--scope=changed": ("scope", "changed"),
    "--search=full": ("search", "full"),
    "--source=b.md": ("source", "b.md"),
    "--statement-policy=adjacent-drafts": ("policy", "adjacent-drafts"),
    "--style=exercise": ("style", "exercise"),
    "--timeout=7s": ("timeout", 7),
    "--track=nng-like --style=game": ("track", "nng-like"),
    "--upgrade": ("upgrade", True),
    "--verifier-url=http://127.0.0.1:1": ("verifier", "RemoteVerifier"),
    "formalize --verify=strict": ("verify_strictly", True),
    "learn --verify=strict": ("verify", "strict"),
    "--yes": ("consent", "Consent"),
}
OUTER_LOOP = {"--source", "--claim-select", "--formalize-out", "--formalize-rigor"}
OUTER_LOOP |= {"--statement-policy"}
RESERVED = {"--deep-snapshot": "stash", "--negation-policy": "counterexample-only"}
# The command line acts on these itself, so their tests run the whole command.
NOT_PASSED_ON = {"--json", "--formalize", "--open", "--list", "--port", "--previous"}
NOT_PASSED_ON |= {"draft --presentation", "formalize --presentation"}
# Resolved Inputs reports these as ignored or replaced.
OVERRULED = {"formalize --commit", "autoprove --deep-regression-gate"}
OVERRULED |= {"autoformalize --deep-regression-gate"}


class Reached(Exception):
    pass


def flags_of(line):
    name, *rest = line.split()
    if name in invocation.COMMANDS:
        flags = set(invocation.COMMANDS[name].flags)
        return flags - OUTER_LOOP if line == "autoprove" else flags
    command = main.leanwright.get_command(None, name)
    if isinstance(command, click.Group):
        command = command.commands[rest[0]]
    return {option.opts[0] for option in command.params if isinstance(option, click.Option)}


def fields(name, value):
    """Dotted paths and their values. An object with no fields stands as its class's name."""
    if isinstance(value, Model):
        value = value._run
    if isinstance(value, Models):
        value = value.choice
    if isinstance(value, Workspace):
        yield name, value.jobs_asked
    elif dataclasses.is_dataclass(value) and not name.endswith(("arxiv", "verifier")):
        for field in dataclasses.fields(value):
            yield from fields(f"{name}.{field.name}", getattr(value, field.name))
    else:
        is_plain = isinstance(value, str | int | float | tuple | Path | None)
        yield name, value if is_plain else type(value).__name__


@pytest.fixture
def asked(tmp_path, monkeypatch):
    """Gives the arguments with which a command line calls the library, and stops it there."""

    class Noted(Workspace):
        def __init__(self, anchor, jobs=None):
            super().__init__(anchor, jobs)
            self.jobs_asked = jobs

    def run(words):
        with pytest.raises(Reached) as reached:
            CliRunner().invoke(main.leanwright, words, catch_exceptions=False)
        return reached.value.args[0]

    def stopped_at(entry):
        module, _, name = f"leanwright.{entry}".rpartition(".")
        signature = inspect.signature(getattr(import_module(module), name))

        def stop(*arguments, **named):
            bound = signature.bind(*arguments, **named).arguments
            raise Reached({k: v for item in bound.items() for k, v in fields(*item)})

        monkeypatch.setattr(f"{module}.{name}", stop)
        return run

    # So that no module which is loaded later keeps a stand-in.
    for module in ("mcp.server", *(f"cli.{name}_command" for name in main.COMMANDS)):
        import_module(f"leanwright.{module}")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("leanwright.lean.workspace.Workspace", Noted)
    monkeypatch.setattr("leanwright.cli.prove_command.has_terminal", lambda: True)
    return stopped_at


@pytest.mark.parametrize("line", LINES)
def test_each_flag_reaches_its_option(line, asked, monkeypatch):
    run, name = asked(LINES[line]), line.split()[0]
    effects = {text.split("=")[0].removesuffix(" --style"): text for text in EFFECTS}
    for flag in sorted(flags_of(line)):
        if {flag, f"{name} {flag}"} & {*NOT_PASSED_ON, *OVERRULED, *RESERVED}:
            continue
        monkeypatch.setenv("LEAN4_MATHLIB_INTENT", "yes" if "--no-" in flag else "no")
        text = effects.get(f"{name} {flag}") or effects[flag]
        field, value = EFFECTS[text]
        before = run(line.split())
        after = run([*line.split(), *text.removeprefix(name).split()])
        changed = {path: now for path, now in after.items() if before.get(path, ...) != now}
        assert [now for path, now in changed.items() if f".{path}".endswith(f".{field}")] == [
            value
        ], (flag, changed)


def test_no_command_is_left_out():
    with_tests_of_their_own = {"parse", "hook", "setup"}
    assert {line.split()[0] for line in LINES} == main.COMMANDS.keys() - with_tests_of_their_own


@pytest.mark.parametrize(("flag", "value"), RESERVED.items())
def test_a_reserved_flag_takes_its_one_value(flag, value, tmp_path):
    for name, command in invocation.COMMANDS.items():
        if flag in command.flags:
            assert invocation.parse(name, f"{flag}={value}", tmp_path).given(flag)
            assert value in invocation.parse(name, f"{flag}=other", tmp_path).errors[0]


@pytest.mark.parametrize(
    ("name", "tail", "flag"),
    [
        ("formalize", "x --commit=auto", "--commit"),
        ("prove", "--deep-max-lines=5", "--deep-max-lines"),
        ("autoprove", "--deep=never --max-deep-per-cycle=2", "--max-deep-per-cycle"),
        ("autoprove", "--review-source=none --review-every=2", "--review-every"),
        ("disprove", "t --model-tokens=5", "--model-tokens"),
    ],
)
def test_a_flag_that_can_have_no_effect_is_reported(name, tail, flag, tmp_path):
    shown = invocation.resolved_inputs(invocation.parse(name, tail, tmp_path)).splitlines()
    assert [line.split(":")[0].strip() for line in shown if "ignored" in line] == [flag]
