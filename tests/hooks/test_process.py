import json
import os
import subprocess
import sys

import pytest

from leanwright.hooks.event import read_event

HOOK = [sys.executable, "-c", "from leanwright.cli.main import main; main()", "hook"]


def run(*words, stdin="", command=HOOK):
    return subprocess.run([*command, *words], input=stdin, capture_output=True, text=True)


@pytest.mark.parametrize("event", ["UserPromptSubmit", "PreToolUse"])
@pytest.mark.parametrize("stdin", ["", "{", "[1]", '{"tool_input": 1, "cwd": []}'])
def test_malformed_input_passes_in_silence(event, stdin):
    result = run(event, stdin=stdin)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_a_refusal_exits_2_with_the_reason_on_stderr(tmp_path):
    (tmp_path / "lakefile.toml").touch()
    event = {"cwd": str(tmp_path), "tool_input": {"command": "git reset --hard"}}
    result = run("PreToolUse", stdin=json.dumps(event))
    assert (result.returncode, result.stdout) == (2, "")
    assert "git reset --hard" in result.stderr


def test_a_fault_of_the_hook_allows_the_command():
    result = run("PreToolUse", stdin=json.dumps({"tool_input": {"command": "(" * 5000}}))
    assert result.returncode == 0
    assert "checked nothing" in result.stderr


@pytest.mark.parametrize("words", [[], ["Other"], ["--bad", "PreToolUse"]])
def test_misuse_does_not_read_as_a_block(words):
    assert run(*words).returncode == 1


@pytest.mark.parametrize("event", ["UserPromptSubmit", "PreToolUse"])
def test_nothing_heavy_is_imported(event):
    timed = [HOOK[0], "-X", "importtime", *HOOK[1:]]
    result = run(event, stdin='{"prompt": "/lean4:prove"}', command=timed)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "leanwright.hooks.event" in imported
    assert not imported & {"pydantic", "rich", "numpy", "psutil", "asyncio"}


@pytest.mark.parametrize(
    ("sent", "deadline", "event"), [(b'{"a": 1}', 60, {"a": 1}), (b'{"a"', 0.05, {})]
)
def test_stdin_need_not_close(sent, deadline, event):
    reading, writing = os.pipe()
    os.write(writing, sent)
    assert read_event(reading, deadline) == event
    os.close(writing)
    os.close(reading)
