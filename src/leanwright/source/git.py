"""Commits that hold one run's edits and nothing else."""

import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from leanwright.errors import EnvironmentFailure

LOCAL = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_LITERAL_PATHSPECS")
"""Git sets these for hooks and aliases. They are meant for the folder where it ran them."""
UNDER_WAY = {
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "BISECT_LOG": "bisection",
}
LOCK_WAITS = (0.1, 0.2, 0.5, 1.0, 2.0)
"""Editors and other runs hold git's locks for a moment."""


def _git(folder: Path, *words: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    command = ["git", "--no-optional-locks", *words]
    env = {name: value for name, value in os.environ.items() if name not in LOCAL}
    with subprocess.Popen(
        command,
        cwd=folder,
        env=env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # Out of reach of a `kill -9` to our group, unless a signing key may need the terminal.
        start_new_session=not os.isatty(2),
    ) as git:
        try:
            output, errors = git.communicate(stdin)
        except BaseException:
            git.terminate()  # killed outright, it would leave its lock on the index
            git.wait()
            raise
    return subprocess.CompletedProcess(command, git.returncode, output, errors)


def _line(folder: Path, *words: str) -> str | None:
    shown = _git(folder, *words)
    return None if shown.returncode else os.fsdecode(shown.stdout).removesuffix("\n")


@dataclass(frozen=True)
class Change:
    """How a file differs from `HEAD`."""

    path: Path
    kind: Literal["modified", "added", "untracked", "deleted", "renamed"]
    origin: Path | None = None
    """Of a renamed file."""


def is_distrusted(folder: Path) -> bool:
    """Git will not open another user's repository, which is common in a container."""
    return bool(shutil.which("git")) and b"safe.directory" in _git(folder, "rev-parse").stderr


@dataclass(frozen=True)
class Repository:
    root: Path

    @classmethod
    def holding(cls, path: Path) -> "Repository | None":
        if shutil.which("git") is None:
            return None
        root = _line(path.resolve().parent, "rev-parse", "--show-toplevel")
        return None if root is None else cls(Path(root))

    def _name(self, path: Path) -> str:
        return path.resolve().relative_to(self.root).as_posix()

    def _pathspec(self, path: Path) -> str:
        """Hooks would inherit `--literal-pathspecs`, and their globs would match nothing."""
        return f":(literal){self._name(path)}"

    def committed(self, path: Path) -> bytes | None:
        """The file as `HEAD` has it."""
        shown = _git(self.root, "cat-file", "--filters", f"HEAD:{self._name(path)}")
        return None if shown.returncode else shown.stdout

    def user_name(self) -> str | None:
        return _line(self.root, "config", "user.name")

    def ignores(self, path: Path) -> bool:
        return _line(self.root, "check-ignore", "--", str(path.resolve())) is not None

    def remote_urls(self) -> list[str]:
        return [line.split()[1] for line in self._said("remote", "-v").splitlines() if " " in line]

    def _said(self, *words: str) -> str:
        ran = _git(self.root, *words)
        if ran.returncode:
            cause = ran.stderr.decode(errors="replace").strip()
            raise EnvironmentFailure(f"`git {words[0]}` failed: {cause}")
        return os.fsdecode(ran.stdout)

    def is_clean(self, path: Path) -> bool:
        """Tracked, with no change staged, unstaged, or hidden by `git update-index`."""
        pathspec = self._pathspec(path)
        listed = _line(self.root, "ls-files", "-v", "--", pathspec) or ""
        return (
            listed.startswith("H ")
            and _line(self.root, "status", "--porcelain", "--", pathspec) == ""
        )

    def changes(self, folder: Path) -> list[Change]:
        words = (
            "--porcelain",
            "-z",
            "--untracked-files=all",
            "--renames",
            "--",
            self._pathspec(folder),
        )
        entries, changes = iter(self._said("status", *words).split("\0")[:-1]), []
        for entry in entries:
            code, path = entry[:2], self.root / entry[3:]
            origin = self.root / next(entries) if {*code} & {*"RC"} else None
            if "R" in code and origin:
                gone = "D" in code
                changes.append(
                    Change(origin, "deleted") if gone else Change(path, "renamed", origin)
                )
            elif code == "??":
                changes.append(Change(path, "untracked"))
            elif code != "AD":
                is_new = origin or "A" in code
                changes.append(
                    Change(path, "deleted" if "D" in code else "added" if is_new else "modified")
                )
        return changes

    def commit_changes(self, changes: Sequence[Change], message: str) -> str:
        """As `commit`, for files that may be new, renamed or gone. A failure stages nothing."""
        paths = [path for change in changes for path in (change.path, change.origin) if path]
        new = [self._pathspec(change.path) for change in changes if change.kind == "untracked"]
        if new:
            self._said("add", "--intent-to-add", "--", *new)
        try:
            return self.commit(paths, message)
        except EnvironmentFailure:
            if new:
                self._said("rm", "--cached", "--quiet", "--", *new)
            raise

    def commit(self, paths: Sequence[Path], message: str) -> str:
        """Whatever else the user has staged stays staged, and out of the commit."""
        state = Path(_line(self.root, "rev-parse", "--absolute-git-dir") or self.root / ".git")
        for marker, operation in UNDER_WAY.items():
            if (state / marker).exists():
                raise EnvironmentFailure(f"a {operation} is under way; finish it, then commit")
        words = ["commit", "--quiet", "--only", "--file=-", "--", *map(self._pathspec, paths)]
        for wait in (0, *LOCK_WAITS):
            time.sleep(wait)
            made = _git(self.root, *words, stdin=message.encode(errors="replace"))
            if not made.returncode:
                return _line(self.root, "rev-parse", "--short", "HEAD") or ""
            if b"index.lock" not in made.stderr:
                break
        output = (made.stderr + made.stdout).decode(errors="replace").strip()
        raise EnvironmentFailure(f"git did not commit: {output}")
