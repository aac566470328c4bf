"""Child processes that cannot outlive us, however we die."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO

from leanwright.lean.cancel import check_cancelled

POLL_SECONDS = 0.1

# A watcher in the child's process group waits on a pipe that only we can write to. When we die,
# even by `kill -9`, the pipe closes and the watcher kills the group.
WATCHER = '(read _ <"/dev/fd/$0"; kill -9 0) </dev/null >/dev/null 2>&1 & exec "$@" '
INHERITED = ("PATH", "HOME", "USER", "TMPDIR", "LANG", "LC_", "LD_", "DYLD_", "XDG_", "SDKROOT")
INHERITED_BY_LEAN = ("LEAN_", "LAKE_", "ELAN_", "CONDA_", "CC", "AR", "NIX_", "PKG_CONFIG")


@cache
def _lifeline() -> int:
    return os.pipe()[0]


def lean_environment() -> dict[str, str]:
    """Only what a toolchain needs, so that no API key reaches code in a Lean file."""
    return {
        name: value
        for name, value in os.environ.items()
        if name.startswith(INHERITED + INHERITED_BY_LEAN)
        and not any(secret in name for secret in ("KEY", "TOKEN", "SECRET", "PASSWORD"))
    }


def spawn(
    command: Sequence[str | Path],
    cwd: Path,
    env: Mapping[str, str],
    *,
    stderr: int | IO[bytes] = subprocess.PIPE,
    redirections: str = "",
    pass_fds: Sequence[int] = (),
) -> subprocess.Popen[bytes]:
    lifeline = _lifeline()
    return subprocess.Popen(
        ["/bin/sh", "-c", WATCHER + redirections, str(lifeline), *command],
        cwd=cwd,
        env=env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        pass_fds=(lifeline, *pass_fds),
        start_new_session=True,
    )


def _kill(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


def kill_group(process: subprocess.Popen[bytes]) -> None:
    _kill(process)
    process.wait()
    for pipe in (process.stdin, process.stdout, process.stderr):
        if pipe:
            with contextlib.suppress(BrokenPipeError):
                pipe.close()


@dataclass(frozen=True)
class Finished:
    code: int
    stdout: str
    stderr: str


def run(
    command: Sequence[str | Path], cwd: Path, env: Mapping[str, str], stdin: str = ""
) -> Finished:
    process = spawn(command, cwd, env)
    # A `communicate` that has timed out never sends the rest of its input, so it gets a thread.
    with ThreadPoolExecutor(1) as thread:
        try:
            talk = thread.submit(process.communicate, stdin.encode())
            while not wait([talk], POLL_SECONDS).done:
                check_cancelled()
            texts = (stream.decode(errors="replace") for stream in talk.result())
            return Finished(process.returncode, *texts)
        finally:
            _kill(process)
