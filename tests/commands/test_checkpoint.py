import json

import pytest

from leanwright.commands.checkpoint import CheckpointOptions, checkpoint
from leanwright.source.mathlib_intent import mathlib_intent

LIBRARY = 'name = "case"\n[[lean_lib]]\nname = "L"\nglobs = ["L.+"]\n'
UPSTREAM = "git@github.com:leanprover-community/mathlib4.git"
MK_ALL = """\
def main (words : List String) : IO UInt32 := do
  unless (← IO.FS.readFile "Mathlib.lean").isEmpty do return 0
  IO.println s!"stale under {words}"
  return 1
"""


@pytest.fixture
def start(folder, git):
    def start(files):
        for name, text in {".gitignore": ".lake\nlake-manifest.json\n", **files}.items():
            folder.write(name, text)
        git("add", ".")
        git("commit", "-qm", "start")

    return start


def test_one_commit_holds_the_changed_lean_files_and_reports_the_rest(folder, git, start):
    start({"Old.lean": "def old := 1\n", "Gone.lean": "def gone := 2\n"})
    git("mv", "Old.lean", "Moved é.lean")
    (folder.root / "Gone.lean").unlink()
    folder.write("New.lean", "axiom given : False\ntheorem later : 1 = 2 := sorry\n")
    folder.write("notes.txt", "mine")
    git("add", "notes.txt")
    finished = folder.leanwright("checkpoint", "half way", "--jobs=1")
    assert finished.returncode == 0, finished.stdout
    for said in ("root-file gate: off", "New.lean:2 later", "given: given", "left out: notes.txt"):
        assert said in finished.stdout
    assert git("log", "--format=%s") == "checkpoint(lean4): half way\nstart\n"
    assert git("status", "--porcelain") == "A  notes.txt\n"
    again = json.loads(folder.leanwright("checkpoint", "--json").stdout)
    assert "nothing to commit" in again["next_step"]


def test_a_failed_gate_leaves_git_as_it_was(folder, workspace, git, start):
    files = {"L/A.lean": "def a := 1\n", "L/B.lean": "import L.A\ndef b := a\n"}
    start({"lakefile.toml": LIBRARY, **files})
    for text, gate, said in [
        ("def a : Nat := true", "file", "L/A"),
        ("def c := 1", "project", "L/B"),
    ]:
        folder.write("L/A.lean", text)
        result = checkpoint(workspace)
        assert (result.failed_gate, result.exit_code, result.commit) == (gate, 1, None)
        assert said in result.output
    assert git("log", "--format=%s") == "start\n" and not git("diff", "--cached")


def test_the_root_file_gate_follows_the_flags_and_then_the_intent(folder, workspace, git, start):
    start({})
    git("remote", "add", "upstream", UPSTREAM)
    folder.write("Mathlib/New.lean", "")
    result = checkpoint(workspace)
    assert result.failed_gate == "root-file" and "mk_all" in result.output
    both = folder.leanwright("checkpoint", "--mathlib-mk-all", "--no-mathlib-mk-all")
    assert both.returncode == 2
    assert checkpoint(workspace, CheckpointOptions(mk_all=False)).commit


def test_stale_root_files_stop_the_commit_and_are_not_rewritten(folder, workspace, git, start):
    lakefile = 'name = "case"\n[[lean_exe]]\nname = "mk_all"\nroot = "MkAll"\n'
    start({"lakefile.toml": lakefile, "MkAll.lean": MK_ALL, "Mathlib.lean": ""})
    folder.write("Mathlib/New.lean", "")
    stale = checkpoint(workspace, CheckpointOptions(mk_all=True))
    assert (stale.failed_gate, folder.read("Mathlib.lean")) == ("root-file", "")
    assert "stale under [--check]" in stale.output and "lake exe mk_all" in stale.next_step
    folder.write("Mathlib.lean", "-- Mathlib.New\n")
    assert checkpoint(workspace, CheckpointOptions(mk_all=True)).commit


@pytest.mark.parametrize(
    ("variable", "remote", "files", "answer"),
    [
        ("yes", None, [], "yes"),
        ("no", UPSTREAM, [], "no"),
        ("maybe", UPSTREAM, [], "unknown"),
        ("", "https://github.com/leanprover-community/mathlib4", [], "yes"),
        ("", "https://github.com/leanprover-community/mathlib4-fork", [], "no"),
        ("", None, ["Mathlib.lean", "Mathlib/A.lean"], "unknown"),
    ],
)
def test_mathlib_intent(folder, git, monkeypatch, variable, remote, files, answer):
    monkeypatch.setenv("LEAN4_MATHLIB_INTENT", variable)
    if remote:
        git("remote", "add", "origin", remote)
    for name in files:
        folder.write(name, "")
    assert mathlib_intent(folder.root).answer == answer
