import os

from leanwright.commands.autoprove import autoprove
from leanwright.commands.committer import Committer
from leanwright.commands.options import ProvingOptions
from leanwright.commands.verify import verify

HOLE = "theorem t (n : Nat) : n ≤ n + 1 := sorry\n"
COMMITTING = ProvingOptions(commit=True)


def test_a_commit_holds_only_the_runs_edits(folder, workspace, git):
    for name in ("Clean é.lean", "Dirty.lean", "Staged.lean"):
        folder.write(name, HOLE)
    git("add", ".")
    git("commit", "-qm", "start")
    for name in ("Dirty.lean", "Staged.lean", "notes.txt"):
        folder.write(name, HOLE + "-- mine\n")
    git("add", "Staged.lean", "notes.txt")
    staged = git("diff", "--cached")

    summary = autoprove(workspace, options=COMMITTING)
    assert summary.sorries_after == 0
    assert git("show", "-z", "--name-only", "--format=", "HEAD") == "Clean é.lean\0"
    assert git("log", "--format=%s").startswith("fill: t - ")
    assert git("diff", "--cached") == staged
    assert [note.split()[0] for note in summary.notes] == ["Dirty.lean", "Staged.lean"]
    assert ".leanwright" not in git("status", "--porcelain")
    assert verify(workspace, folder.root / "Dirty.lean").accepted


def test_nothing_is_committed_while_an_importer_does_not_build(folder, workspace, git):
    folder.write("lakefile.toml", 'name = "case"\n[[lean_lib]]\nname = "L"\nglobs = ["L.+"]\n')
    folder.write("L/A.lean", HOLE)
    guard = "/-- info: 't' depends on axioms: [sorryAx] -/\n#guard_msgs in #print axioms t\n"
    folder.write("L/B.lean", "import L.A\n" + guard)
    git("add", ".")
    git("commit", "-qm", "start")
    summary = autoprove(workspace, "L/A.lean", COMMITTING)
    assert not summary.commits and "L/B.lean" in summary.notes[0]


def test_no_repository_is_no_error(folder, workspace):
    folder.write("A.lean", HOLE)
    summary = autoprove(workspace, options=COMMITTING)
    assert (summary.exit_code, summary.commits, summary.notes) == (0, [], [])


def test_a_repository_that_git_distrusts_is_mentioned(workspace, git, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    assert "safe.directory" in Committer(workspace).notes[0]
