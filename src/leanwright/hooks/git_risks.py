"""Says what a git or gh call could lose or publish. Whether to allow it is decided elsewhere."""

import os
import posixpath
import re
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from leanwright.hooks.arguments import Arguments, read_arguments
from leanwright.hooks.calls import Call

Policy = Literal["PUSH", "AMEND", "PR_CREATE", "DESTRUCTIVE"]


class Risk(NamedTuple):
    policy: Policy | None  # None: no setting allows it
    harm: str
    advice: str


_SAVE_FIRST = "Commit the work or run `git stash push` first, or name the files to restore."
_LEAVE_TO_USER = "Leave this step to the user."

WIPE = Risk(None, "can discard uncommitted work across the whole tree", _SAVE_FIRST)
WIPE_INDEX = Risk(None, "discards both the staged and the working copy", "Use --staged alone.")
CLEAN = Risk(None, "deletes untracked files for good", "List them with `git clean -n`.")
REWRITE_REMOTE = Risk(None, "can overwrite or delete history on the remote", _LEAVE_TO_USER)
OVERWRITE = Risk("DESTRUCTIVE", "discards uncommitted edits to those paths", _LEAVE_TO_USER)
PUSH = Risk("PUSH", "publishes commits", _LEAVE_TO_USER)
AMEND = Risk("AMEND", "rewrites the last commit", "Make a new commit instead.")
PULL_REQUEST = Risk("PR_CREATE", "opens a pull request", _LEAVE_TO_USER)

_GIT_VALUED = "-C -c --git-dir --work-tree --namespace --config-env --attr-source"
_PATH_ONLY_OPTIONS = (
    *("--ours", "--theirs", "-2", "-3", "--merge", "--conflict"),
    *("--overlay", "--no-overlay", "--ignore-skip-worktree-bits"),
)


def assess(call: Call) -> tuple[Risk | None, Path]:
    """The call's risk, if it has one, and the folder in which it acts."""
    if call.program == "gh":
        arguments = read_arguments(call.words[1:], "-R --repo -t --title -b --body")
        creates = arguments.operands[:2] in (["pr", "create"], ["pr", "new"])
        return PULL_REQUEST if creates and not arguments.has("--help") else None, call.folder
    if call.program != "git":
        return None, call.folder
    git = read_arguments(call.words[1:], _GIT_VALUED, stop_at_operand=True)
    folder = call.moved_to(*git.values("-C"), *git.values("--work-tree")).folder
    if not git.operands or git.operands[0] not in _SUBCOMMANDS:
        return None, folder
    judge, valued = _SUBCOMMANDS[git.operands[0]]
    arguments = read_arguments(git.operands[1:], valued)
    return None if arguments.values("--help", "-h") else judge(arguments, folder), folder


def _when(risk: Risk, *options: str) -> Callable[[Arguments, Path], Risk | None]:
    return lambda arguments, _: risk if arguments.has(*options) else None


def _push(arguments: Arguments, _: Path) -> Risk:
    rewrites = arguments.has("-f", "--force", "--force-with-lease", "--mirror", "-d", "--delete")
    by_refspec = any(re.match("[+:].", operand) for operand in arguments.all_operands)
    return REWRITE_REMOTE if (rewrites or by_refspec) and not arguments.has("--dry-run") else PUSH


def _restore(arguments: Arguments, _: Path) -> Risk | None:
    if arguments.has("-S", "--staged"):
        return WIPE_INDEX if arguments.has("-W", "--worktree") else None
    return WIPE if _covers_tree(arguments) else OVERWRITE


def _checkout(arguments: Arguments, folder: Path) -> Risk | None:
    if _covers_tree(arguments):
        return WIPE
    if _names_paths(arguments, folder):
        return OVERWRITE
    if arguments.has("-f", "--force", "-p", "--patch"):
        return WIPE
    # A bare `--` gets its paths from elsewhere, as in `xargs git checkout --`.
    fed_paths = arguments.after_dashes is not None and not arguments.operands
    return OVERWRITE if fed_paths or arguments.has(*_PATH_ONLY_OPTIONS) else None


def _covers_tree(arguments: Arguments) -> bool:
    whole_tree = r"(:/|:\(top\))?(\.|\*|\.\.(/\.\.)*)|:/?|:\(top\)"
    return arguments.has("--pathspec-from-file") or any(
        path and re.fullmatch(whole_tree, posixpath.normpath(path))
        for path in arguments.all_operands
    )


def _names_paths(arguments: Arguments, folder: Path) -> bool:
    if arguments.after_dashes is not None:
        return bool(arguments.after_dashes)
    if len(arguments.operands) != 1:
        return bool(arguments.operands)  # a tree, then paths
    [name] = arguments.operands
    if name.startswith(("./", "../", "/", ":/")):
        return True
    if arguments.has("-b", "-B", "--orphan", "--detach", "-t", "--track"):
        return False
    could_be_path = re.search(r"\.[A-Za-z]{2,}$|\*|/$", name) or os.path.lexists(folder / name)
    return bool(could_be_path) and not _is_revision(name, folder)


def _is_revision(name: str, folder: Path) -> bool:
    """Git reads a word that names both a branch and a file as the branch."""
    import subprocess  # only this rare case pays for the import

    question = ["git", "rev-parse", "--verify", "--quiet", f"{name}^{{commit}}"]
    try:
        return subprocess.run(question, cwd=folder, capture_output=True, timeout=1).returncode == 0
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return False


# Each subcommand's judge, and which of its options take a value.
_SUBCOMMANDS: dict[str, tuple[Callable[[Arguments, Path], Risk | None], str]] = {
    "checkout": (_checkout, "-b -B --orphan --conflict --pathspec-from-file"),
    "clean": (_when(CLEAN, "-f", "--force"), "-e --exclude"),
    "commit": (_when(AMEND, "--amend"), "-m --message -F --file -C -c -t --author --trailer"),
    "push": (_push, "-o --push-option --repo --receive-pack --exec"),
    "reset": (_when(WIPE, "--hard"), ""),
    "restore": (_restore, "-s --source --conflict --pathspec-from-file"),
    "switch": (_when(WIPE, "-f", "--force", "--discard-changes"), "-c -C --create --orphan"),
}
