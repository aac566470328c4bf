"""Runs Lake in one project."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import Timeout

from leanwright.lean.cancel import check_cancelled
from leanwright.lean.dependencies import require_dependencies
from leanwright.lean.process import POLL_SECONDS, Finished, run
from leanwright.lean.toolchain import Toolchain
from leanwright.source.writer import lock_for
from leanwright.state.phases import phase

MAX_TARGETS = 4000
"""For one command line, which the system limits."""
UNKNOWN_TARGET = re.compile(r"^error: unknown module source path .\./\./(.*).$", re.M)


class Lake:
    def __init__(self, root: Path, toolchain: Toolchain, lakefile: str) -> None:
        self._root, self._toolchain, self._lakefile = root, toolchain, lakefile
        self._strays: set[str] = set()

    @phase("lake")
    def run(self, *words: str, stdin: str = "", jobs: int | None = None) -> Finished:
        env = self._toolchain.environment() | {"GIT_ALLOW_PROTOCOL": "file"}
        env |= {"LEAN_NUM_THREADS": str(jobs)} if jobs else {}
        command = [str(self._toolchain.program("lake")), "--no-cache", "--keep-toolchain", *words]
        with self._alone():
            self._drop_torn_manifest()
            require_dependencies(self._root, self._lakefile, env)
            try:
                return run(command, self._root, env, stdin)
            finally:
                self._drop_torn_manifest()

    def _drop_torn_manifest(self) -> None:
        """Lake writes one if there is none, and never starts again if that was cut short."""
        manifest = self._root / "lake-manifest.json"
        with suppress(OSError):
            if not manifest.stat().st_size:
                manifest.unlink()

    def failure(self, *words: str) -> str | None:
        """If the command fails, all that it printed."""
        ran = self.run(*words)
        return ((ran.stdout + ran.stderr).strip() or errors_in(ran)) if ran.code else None

    def build(
        self, names: Sequence[str], *flags: str, jobs: int | None = None
    ) -> Iterator[tuple[list[str], Finished]]:
        """Builds those of these files that are modules. Yields each batch with what Lake said."""
        for start in range(0, len(names), MAX_TARGETS):
            # To Lake a colon starts a facet, and a path of under three parts may be a package.
            batch = [name for name in names[start : start + MAX_TARGETS] if ":" not in name]
            while batch := [name for name in batch if name not in self._strays]:
                built = self.run("build", *flags, *(f"././{name}" for name in batch), jobs=jobs)
                if not (strays := {*UNKNOWN_TARGET.findall(built.stderr)}.intersection(batch)):
                    yield batch, built
                    break
                self._strays |= strays

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Two Lake processes in one build folder can spoil each other's output."""
        lock = lock_for(self._root)
        while not lock.is_locked:
            try:
                lock.acquire(timeout=POLL_SECONDS, poll_interval=POLL_SECONDS / 10)
            except Timeout:
                check_cancelled()
        try:
            yield
        finally:
            lock.release()


def errors_in(finished: Finished) -> str:
    lines = (finished.stdout + finished.stderr).splitlines()
    shown = [line for line in lines if "error" in line][:8] or lines
    return "\n".join("  " + line for line in shown or [f"Lake stopped with status {finished.code}"])
