"""What we assume of git, tried on git."""

import shutil

import pytest

from leanwright.errors import EnvironmentFailure
from leanwright.source.git import Repository


@pytest.fixture
def git(folder):
    def git(*words, check=True):
        return folder.run("git", *words, check=check).stdout

    git("init", "-q", "-b", "main")
    for setting in ("user.name Tester", "user.email t@example.invalid", "commit.gpgsign false"):
        git("config", *setting.split())
    folder.write("A.lean", "a\n")
    git("add", ".")
    git("commit", "-m", "start")
    return git


def commit_an_edit(file, message="fill"):
    repository = Repository.holding(file)
    assert repository.is_clean(file) and repository.committed(file) == file.read_bytes()
    file.write_bytes(file.read_bytes() * 2)
    assert not repository.is_clean(file)
    repository.commit([file], message)
    assert repository.is_clean(file) and repository.committed(file) == file.read_bytes()


@pytest.mark.parametrize("name", ["-x.lean", ":(top)A.lean", "[A].lean", "*.lean", "é\n/ b.lean"])
def test_an_odd_name_stands_for_itself(folder, git, name):
    file = folder.write(name, "b\n")
    git("add", ".")
    git("commit", "-m", "odd")
    folder.write("A.lean", "mine\n")
    commit_an_edit(file)
    assert git("status", "--porcelain") == " M A.lean\n"


def test_autocrlf(folder, git):
    git("config", "core.autocrlf", "true")
    (folder.root / "A.lean").unlink()
    git("checkout", ".")
    commit_an_edit(folder.root / "A.lean")
    assert folder.read("A.lean") == "a\r\na\r\n"


def test_a_worktree_and_a_submodule_even_from_inside_a_hook(folder, git, monkeypatch):
    git("worktree", "add", "tree")
    git("-c", "protocol.file.allow=always", "submodule", "add", "./", "inner")
    for setting in ("user.name Tester", "user.email t@example.invalid", "commit.gpgsign false"):
        git("-C", "inner", "config", *setting.split())
    assert not Repository(folder.root).is_clean(folder.root / "inner/A.lean")
    monkeypatch.setenv("GIT_DIR", str(folder.root / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    commit_an_edit(folder.root / "tree/A.lean")
    commit_an_edit(folder.root / "inner/A.lean")
    assert git("log", "--format=%s") == "start\n"


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_a_hidden_change_is_a_change(folder, git, flag):
    git("update-index", flag, "A.lean")
    assert not Repository(folder.root).is_clean(folder.write("A.lean", "mine\n"))


def test_hooks_run_and_their_globs_match(folder, git):
    hook = "#!/bin/sh\ngit diff --cached --name-only -- '*.lean' | grep . && exit 1\nexit 0\n"
    folder.write(".git/hooks/pre-commit", hook).chmod(0o755)
    with pytest.raises(EnvironmentFailure, match=r"git did not commit: A\.lean"):
        commit_an_edit(folder.root / "A.lean")


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")
def test_a_commit_is_signed_if_the_users_are(folder, git):
    folder.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", ".git/key", check=True)
    for setting in ("gpg.format ssh", "commit.gpgsign true", "user.signingkey .git/key"):
        git("config", *setting.split())
    commit_an_edit(folder.root / "A.lean")
    assert "gpgsig" in git("cat-file", "commit", "HEAD")


@pytest.mark.parametrize(
    "words", ["merge other", "rebase other", "cherry-pick other", "bisect start"]
)
def test_nothing_is_committed_in_the_middle_of_another_operation(folder, git, words):
    for branch in ("other", "mine"):
        git("checkout", "-b", branch, "main")
        folder.write("notes", branch)
        git("add", ".")
        git("commit", "-m", branch)
    git(*words.split(), check=False)
    with pytest.raises(EnvironmentFailure, match="is under way"):
        commit_an_edit(folder.root / "A.lean")


def test_a_lock_that_soon_goes_is_waited_for(folder, git, monkeypatch):
    lock = folder.write(".git/index.lock", "")
    monkeypatch.setattr(
        "leanwright.source.git.time.sleep", lambda wait: wait >= 0.1 and lock.unlink()
    )
    commit_an_edit(folder.root / "A.lean")


def test_a_message_for_thousands_of_proofs(folder, git):
    commit_an_edit(folder.root / "A.lean", "fill\n\n" + "fill: t - simp\n" * 20_000)
