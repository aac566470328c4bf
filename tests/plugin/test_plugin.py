"""The host's own validator accepts a tool or a program that does not exist, so these look."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import anyio
import click
import pytest

from leanwright.cli.main import leanwright
from leanwright.invocation import COMMANDS
from leanwright.lean.toolchain import find_toolchain
from leanwright.lean.workspace import Workspace
from leanwright.mcp.server import build_server
from leanwright.mcp.session import Session

ROOT = Path(__file__).parents[2]
[LISTED] = json.loads((ROOT / ".claude-plugin/marketplace.json").read_text())["plugins"]
PLUGIN = ROOT / LISTED["source"]
SKILLS = {path.parent.name: path for path in PLUGIN.glob("skills/*/SKILL.md")}
AGENTS = {path.stem: path for path in PLUGIN.glob("agents/*.md")}
PROMPTS = SKILLS | AGENTS
HOST_TOOLS = {"Read", "Grep", "Glob", "Edit", "Bash", "Agent", "Skill"}
UNPARSED = {"checkpoint", "review", "refactor", "golf", "diagnose"}


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    with Workspace(tmp_path_factory.mktemp("tools"), jobs=1) as workspace:
        listed = anyio.run(build_server(Session(workspace, allow_native=False)).list_tools)
    return {tool.name: set(tool.input_schema["properties"]) for tool in listed}


def spans(path):
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", path.read_text())]


def calls(path):
    found = (re.fullmatch(r"(\w+)\((.*)\)", span) for span in spans(path))
    return [(call[1], set(re.findall(r"\w+", call[2]))) for call in found if call]


def test_it_has_every_command_skill_and_agent():
    assert SKILLS.keys() == {*COMMANDS, *UNPARSED, "lean-proving", "recursive-proving"}
    workers = {"proof-repair", "sorry-filler-deep", "proof-golfer", "axiom-eliminator"}
    assert AGENTS.keys() == workers | {"sub-prover"}


@pytest.mark.parametrize("name", sorted(PROMPTS))
def test_a_prompt_names_only_what_exists(name, tools):
    path = PROMPTS[name]
    text = path.read_text()
    assert text.startswith(f"---\nname: {name}\n")
    assert calls(path)
    for tool, parameters in calls(path):
        assert parameters <= tools[tool]
    assert set(re.findall(r"/lean4:([\w-]+)", text)) <= SKILLS.keys()
    assert set(re.findall(r"`([\w-]+)`\s+skill", text)) <= SKILLS.keys()
    assert set(re.findall(r"`([\w-]+)`\s+agent", text)) <= AGENTS.keys()
    if name in COMMANDS:
        assert set(re.findall(r"--[a-z][\w-]+", text)) <= COMMANDS[name].flags.keys()


def test_every_program_exists():
    commands = {span for path in PROMPTS.values() for span in spans(path) if span.startswith("$ ")}
    toolchain = find_toolchain(ROOT)
    search_path = toolchain.environment()["PATH"]
    git_commands = subprocess.check_output(["git", "--list-cmds=main"], text=True).split()
    lake_help = subprocess.check_output([toolchain.program("lake"), "--help"], text=True)
    assert commands
    for _, program, first, *_ in map(str.split, commands):
        assert program == "leanwright" or shutil.which(program, path=search_path)
        known = {
            "leanwright": leanwright.list_commands(click.Context(leanwright)),
            "git": git_commands,
            "lake": re.findall(r"^  (\w+)", lake_help, re.M),
        }
        assert first == "--version" or first in known[program]


@pytest.mark.parametrize("name", sorted(AGENTS))
def test_an_agent_is_given_the_tools_that_it_is_told_to_use(name, tools):
    plugin = json.loads((PLUGIN / ".claude-plugin/plugin.json").read_text())["name"]
    [server] = json.loads((PLUGIN / ".mcp.json").read_text())["mcpServers"]
    prefix = f"mcp__plugin_{plugin}_{server}__"
    given = set(re.search(r"^tools: (.*)", AGENTS[name].read_text(), re.M)[1].split(", "))
    assert given <= HOST_TOOLS | {prefix + tool for tool in tools}
    assert given >= {prefix + tool for tool, _ in calls(AGENTS[name])}


def run(command, stdin, cwd):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return subprocess.run(
        command,
        shell=isinstance(command, str),
        input=stdin,
        cwd=cwd,
        env={"PATH": path},
        capture_output=True,
        text=True,
    )


def test_the_hooks_run_as_they_are_configured(folder):
    hooks = json.loads((PLUGIN / "hooks/hooks.json").read_text())["hooks"]

    def answer(event, **fields):
        stdin = json.dumps({"cwd": str(folder.root), **fields})
        return run(hooks[event][0]["hooks"][0]["command"], stdin, folder.root)

    assert "validated-invocation" in answer("UserPromptSubmit", prompt="/lean4:prove").stdout
    assert answer("PreToolUse", tool_input={"command": "git reset --hard"}).returncode == 2
    assert answer("PreToolUse", tool_input={"command": "git status"}).returncode == 0


def test_the_server_runs_as_it_is_configured(folder):
    [server] = json.loads((PLUGIN / ".mcp.json").read_text())["mcpServers"].values()
    client = {"name": "test", "version": "0"}
    params = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params}
    finished = run([server["command"], *server["args"]], json.dumps(request) + "\n", folder.root)
    assert json.loads(finished.stdout)["result"]["serverInfo"]["name"] == "leanwright"
    assert finished.returncode == 0
