import json
from contextlib import nullcontext
from importlib import import_module

import pytest
from click.testing import CliRunner
from scripted_model import when

from leanwright.cli import asking
from leanwright.lean.workspace import Workspace


class Desk:
    """Runs a command in this process, in a folder with no Lake project, on warm drivers."""

    def __init__(self, workspace, monkeypatch):
        self.workspace, self.root, self._patch = workspace, workspace.project.root, monkeypatch

    def write(self, name, text):
        (self.root / name).write_bytes(text.encode())

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def text(self, name, *words, answers=None):
        """With `answers`, there is a person who gives them in turn."""
        module = import_module(f"leanwright.cli.{name}_command")
        for user in {module, import_module("leanwright.cli.autoformalize_command")}:
            self._patch.setattr(user, "workspace_for", lambda *_: nullcontext(self.workspace))
        self._patch.setattr(asking, "has_terminal", lambda: answers is not None)
        typed = "".join(f"{answer}\n" for answer in answers or ())
        return CliRunner().invoke(module.command, words, typed, catch_exceptions=False)

    def json(self, name, *words, **how):
        finished = self.text(name, *words, "--json", **how)
        self.said = finished.stderr
        report = json.loads(finished.stdout[finished.stdout.index("{") :])
        assert report.get("exit_code", finished.exit_code) == finished.exit_code
        return report


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LEANWRIGHT_MODEL_CACHE", "false")
    monkeypatch.delenv("LEAN4_MATHLIB_INTENT", raising=False)
    with Workspace(tmp_path, jobs=1) as workspace:
        yield Desk(workspace, monkeypatch)


@pytest.fixture
def model(scripted):
    """Gives the flag for a model that states claims by `replies`, and is of no other help."""

    def flag(replies):
        def proposal(reply):
            return {"lean": reply, "reading": "So it says."} if isinstance(reply, str) else reply

        lists = {key: v if isinstance(v, tuple) else (v,) for key, v in replies.items()}
        stating = when({key: tuple(map(proposal, given)) for key, given in lists.items()})
        flag.prompts = []

        def answer(prompt):
            if not prompt.startswith(("State this", "List the mathematical", "No proof of this")):
                return "No."
            flag.prompts.append(prompt)
            return stating(prompt)

        return f"--model={scripted(answer).http}"

    return flag
