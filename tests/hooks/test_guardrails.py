import subprocess

import pytest

from leanwright.hooks.guardrails import BYPASS, PREFIX, refusal

ALLOWED = """
git status
git log --grep 'reset --hard'
git add . && git commit -m "git push --force"
git commit -m --amend
git commit -am--amend
git stash push -f
git switch -c fix-f
git switch --force-create topic
git checkout main
git checkout -
git checkout main --
git checkout v4.1.0
git checkout -bfix origin/main
git checkout -b notes.md
git restore --staged .
git restore -S A.lean
git restore --help
git reset --soft HEAD~1
git reset -- --hard
git clean -nd -e fixtures
gh pr list
echo git reset --hard
echo 'a; git reset --hard' "b && git clean -f" '$(git reset --hard)'
echo "\\$(git reset --hard)" a\\;git reset --hard
true # ; git reset --hard
bash script.sh -c 'git reset --hard'
git status > 'git reset --hard'
"""
SHARING = """
git push
git push -u origin fix-d
git push -o force origin HEAD:main
git push --dry-run --force
git commit -a --amend
gh pr create --fill
gh -R a/b pr create
"""
NAMED_PATHS = """
git restore A.lean
git restore -sSTABLE ./A.lean
git restore -W A.lean
git checkout -- A.lean
git checkout HEAD A.lean
git checkout ./A
git checkout A.lean
git checkout lean-toolchain
git checkout -f A.lean
git checkout -f main -- A
git checkout -p A.lean
git checkout --theirs A
git checkout --merge A
git ls-files -m | xargs -n 1 git checkout --
"""
BLOCKED = """
git reset --hard
git reset HEAD~1 --har
git clean -xdf
git clean --force
git checkout .
git checkout HEAD -- ./
git checkout -- :/
git restore ..
git restore '*'
git restore --source HEAD~1 .
git restore --pathspec-from-file=list
git checkout --pathspec-from-file list
git restore -SW A.lean
git restore --worktree --staged A.lean
git checkout -f main
git checkout -f
git checkout -p
git checkout -p HEAD
git switch -f main
git switch --discard-changes main
git push --force-with-lease=main
git push -uf origin main
git push -n --force
git push --mirror
git push origin -d old
git push origin :old
git push origin +main
git push --dry-run && git push -f
true; git reset --hard
false || git reset --hard &
yes | git clean -f
"git" re'set' --h\\ard
/usr/bin/git -C sub -c a=b --no-pager reset --hard
A="b c" env -i -u X B=1 sudo -u me nice -n 5 timeout -s KILL 5 git reset --hard
env -S 'git reset' --hard
lake env git reset --hard
bash -euo pipefail -c "cd x && sh -lc 'git reset --hard'"
bash -c $'true\\ngit reset --hard'
bash <<< 'git reset --hard'
eval "git reset --hard"
(cd sub && git reset --hard)
{ git reset --hard; }
if true; then ! git reset --hard; fi
for x in a; do git clean -f; done
case a in a) git reset --hard;; esac
echo "$(echo ")"; git reset --hard)"
echo `git reset --hard`
diff <(git reset --hard) a
2>&1 git reset >log --hard
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    (tmp_path / "project/lean-toolchain").touch()
    return tmp_path / "project"


def refused(text, cwd, **settings):
    environment = {PREFIX + name: value for name, value in settings.items()}
    return refusal({"cwd": str(cwd), "tool_input": {"command": text}}, environment)


def each_line(text):
    return pytest.mark.parametrize("text", text.strip().split("\n"))


@each_line(ALLOWED)
def test_allowed_under_any_policy(text, project):
    assert not refused(text, project, COLLAB_POLICY="block", DESTRUCTIVE_POLICY="block")


@each_line(SHARING)
def test_sharing_is_left_to_the_host_unless_a_policy_is_set(text, project):
    assert not refused(text, project)
    assert BYPASS in refused(text, project, COLLAB_POLICY="ask")
    assert refused(text, project, COLLAB_POLICY="misspelt")
    assert not refused(f"{BYPASS} {text}", project, COLLAB_POLICY="ask")
    assert "COLLAB_POLICY" in refused(f"{BYPASS} {text}", project, COLLAB_POLICY="block")


@each_line(NAMED_PATHS)
def test_named_paths_need_approval(text, project):
    assert BYPASS in refused(text, project)
    assert refused(text, project, DESTRUCTIVE_POLICY="host", COLLAB_POLICY="allow")
    assert not refused(f"{BYPASS} {text}", project)
    assert not refused(text, project, DESTRUCTIVE_POLICY="allow")
    assert refused(f"{BYPASS} {text}", project, DESTRUCTIVE_POLICY="block")


@each_line(BLOCKED)
def test_blocked_under_any_policy(text, project):
    assert refused(text, project, COLLAB_POLICY="allow", DESTRUCTIVE_POLICY="allow")
    assert refused(f"{BYPASS} {text}", project)


@pytest.mark.parametrize(
    ("text", "blocked"),
    [
        ("git status\ngit reset --hard", True),
        ("git reset \\\n  --hard", True),
        ("cat <<EOF\ngit reset --hard\nEOF", False),
        ("cat <<'EOF'\n$(git reset --hard)\nEOF", False),
        ("cat <<EOF\n$(git reset --hard)\nEOF", True),
        ("cat <<-EOF\n\tit's\n\tEOF\ngit reset --hard", True),
        ("cat <<A <<B\nB\nA\ngit reset --hard\nB", False),
        ("cat <<EOF && git reset --hard\ntext\nEOF", True),
        ("bash <<'EOF'\ngit reset --hard\nEOF", True),
        ("git commit -m \"$(cat <<'EOF'\nDon't (ever) \"\ngit reset --hard\nEOF\n)\"", False),
        ("git commit -m \"$(cat <<'EOF'\nDon't\nEOF\n)\" && git push -f", True),
        ("echo $((1 << 2))\ngit reset --hard", True),
    ],
)
def test_several_lines(text, blocked, project):
    assert bool(refused(text, project)) == blocked


def test_a_specific_policy_beats_the_shared_one(project):
    policies = {"COLLAB_POLICY": "block", "PUSH_POLICY": "allow"}
    assert not refused("git push", project, **policies)
    assert refused("git commit --amend", project, **policies)


def test_the_bypass_counts_only_as_a_leading_assignment(project):
    assert not refused(f"cd sub && A=1 {BYPASS} git restore A", project)
    assert not refused(f"env {BYPASS} bash -c 'git restore A'", project)
    assert refused(f"echo {BYPASS} && git restore A", project)
    assert refused(f"A='{BYPASS}' git restore A", project)
    assert refused("git restore A", project, BYPASS="1")


def test_acts_in_lean_projects_only(project, tmp_path):
    assert refused("git reset --hard", project / "Deep/Er")
    assert not refused("git reset --hard", tmp_path)
    assert refused("git reset --hard", tmp_path, FORCE="1")
    assert not refused("git reset --hard", project, FORCE="1", DISABLE="1")
    assert refused("git -C project reset --hard", tmp_path)
    assert refused("cd project && git reset --hard", tmp_path)
    assert not refused("(cd project && lake build); git reset --hard", tmp_path)


def test_a_branch_named_like_a_folder_is_a_branch(project):
    (project / "docs").mkdir()
    assert refused("git checkout docs", project)
    for words in ["init -q -b docs", "-c user.name=A -c user.email=a@b commit -qm a --allow-empty"]:
        subprocess.run(["git", *words.split()], cwd=project, check=True)
    assert not refused("git checkout docs", project)
