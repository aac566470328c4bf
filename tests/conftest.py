import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pexpect
import pytest
from scripted_model import ScriptedModel

from leanwright.lean.workspace import Workspace

# The tests must never call the model or the services that their user has named.
for variable in ("MODEL", "FAST_MODEL", "ARXIV_SEARCH", "VERIFIER_URL"):
    os.environ.pop(f"LEANWRIGHT_{variable}", None)


class Folder:
    """A Lake project in a scratch folder, with the commands that a user would run in it."""

    def __init__(self, root):
        self.root = root
        self.write("lakefile.toml", 'name = "case"\n')

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def run(self, *command, stdin="", **options):
        return subprocess.run(
            command, cwd=self.root, input=stdin, capture_output=True, text=True, **options
        )

    def leanwright(self, *words, **options):
        finished = self.run(Path(sys.executable).with_name("leanwright"), *words, **options)
        assert "Traceback" not in finished.stderr, finished.stderr
        return finished

    def lean(self, name):
        """What plain `lean` says of a file."""
        lines = self.run("lake", "env", "lean", "--json", name).stdout.splitlines()
        return [json.loads(line) for line in lines if line.startswith("{")]

    def unfinished(self, name):
        """Plain `lean`'s errors and sorry warnings."""
        return [m for m in self.lean(name) if m["severity"] == "error" or m["kind"] == "hasSorry"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Folder(tmp_path)


@pytest.fixture
def git(folder):
    def git(*words):
        return folder.run("git", *words, check=True).stdout

    git("init", "-q")
    git("config", "user.name", "Tester")
    git("config", "user.email", "tester@example.invalid")
    git("config", "commit.gpgsign", "false")
    return git


@pytest.fixture
def terminal(folder):
    """Starts `leanwright` at a real terminal, and gives its `pexpect` session."""
    program = str(Path(sys.executable).with_name("leanwright"))
    # A test run in the background ignores Ctrl-C, and its children would too.
    hears = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with ExitStack() as sessions:
        yield lambda *words: sessions.enter_context(
            pexpect.spawn(program, list(words), timeout=300, encoding="utf-8", preexec_fn=hears)
        )


@pytest.fixture
def workspace(folder):
    with Workspace(folder.root, jobs=1) as opened:
        yield opened


@pytest.fixture(scope="module")
def lone(tmp_path_factory):
    """A workspace with no Lake project, which saves Lake's start-up on each of many cases."""
    with Workspace(tmp_path_factory.mktemp("lone"), jobs=1) as opened:
        yield opened


@pytest.fixture
def scripted():
    """Makes a `ScriptedModel` that lasts for the test."""
    with ExitStack() as models:
        yield lambda *replies, **how: models.enter_context(ScriptedModel(*replies, **how))
