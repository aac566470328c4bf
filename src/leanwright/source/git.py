"""Commits that hold one run's edits and nothing else."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from leanwright.errors import EnvironmentFailure


def _git(folder: Path, *words: str) -> subprocess.CompletedProcess[bytes]:
    command = ["git", "--literal-pathspecs", "--no-optional-locks", *words]
    return subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)


@dataclass(frozen=True)
class Repository:
    root: Path

    @classmethod
    def holding(cls, path: Path) -> "Repository | None":
        if shutil.which("git") is None:
            return None
        found = _git(path.resolve().parent, "rev-parse", "--show-toplevel")
        return None if found.returncode else cls(Path(found.stdout.decode().removesuffix("\n")))

    def _name(self, path: Path) -> str:
        return path.resolve().relative_to(self.root).as_posix()

    def committed(self, path: Path) -> bytes | None:
        """The file as `HEAD` has it."""
        shown = _git(self.root, "cat-file", "--filters", f"HEAD:{self._name(path)}")
        return None if shown.returncode else shown.stdout

    def remote_urls(self) -> list[str]:
        return [line.split()[1] for line in self._said("remote", "-v").splitlines() if " " in line]

    def _said(self, *words: str) -> str:
        ran = _git(self.root, *words)
        if ran.returncode:
            cause = ran.stderr.decode(errors="replace").strip()
            raise EnvironmentFailure(f"`git {words[0]}` failed: {cause}")
        return os.fsdecode(ran.stdout)

    def is_clean(self, path: Path) -> bool:
        """Tracked, with no change staged or unstaged."""
        status = _git(self.root, "status", "--porcelain", "--", self._name(path))
        return not status.returncode and not status.stdout and self.committed(path) is not None

    def commit(self, paths: Sequence[Path], message: str) -> str:
        """Whatever else the user has staged stays staged, and out of the commit."""
        names = [self._name(path) for path in paths]
        made = _git(self.root, "commit", "--quiet", "--only", "--message", message, "--", *names)
        if made.returncode:
            output = (made.stderr + made.stdout).decode(errors="replace").strip()
            raise EnvironmentFailure(f"git did not commit: {output}")
        return _git(self.root, "rev-parse", "--short", "HEAD").stdout.decode().strip()
