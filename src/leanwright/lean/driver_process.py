"""One driver process, with its time and memory held in check from outside."""

import contextlib
import fcntl
import json
import os
import select
import tempfile
import time
from typing import Any, Literal, Self

import psutil

from leanwright.errors import EnvironmentFailure
from leanwright.lean.build import launcher_for
from leanwright.lean.cancel import Cancelled, check_cancelled, is_cancelled
from leanwright.lean.clock import WorkClock
from leanwright.lean.process import POLL_SECONDS, kill_group, spawn
from leanwright.lean.project import Project

Reply = dict[str, Any]
GRACE_SECONDS = 1.5
"""How long a cancelled request may take to notice before its process is killed."""
PURPOSES = {
    op: purpose
    for purpose, ops in {
        "the gate, without which nothing is called proved or written,": ("compile", "inspect"),
        "looking theorems up": ("theorems", "fit", "types", "ending_in"),
        "testing a statement": ("negate", "claim", "code"),
        "auditing a proof, as `golf` and `refactor` do,": ("elab",),
        "deep mode": ("conjecture", "assume", "terms"),
        "repairing a file that others import": ("export",),
    }.items()
    for op in ops
}


class Stopped(EnvironmentFailure):
    """A request ended without an answer."""

    def __init__(self, outcome: Literal["timeout", "crashed"], cause: str) -> None:
        super().__init__(cause)
        self.outcome = outcome


class RequestFailed(EnvironmentFailure):
    """Lean answered with an exception."""


class NeedsDriver(EnvironmentFailure):
    """Plain mode cannot answer this request with this toolchain."""


class Driver:
    def __init__(self, project: Project) -> None:
        self._toolchain, launcher = project.toolchain, launcher_for(project.toolchain)
        env = launcher.environment(project.environment) | {"LEAN_BACKTRACE": "0"}
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - closed with the driver
        low, self._cancels = os.pipe()
        cancels = fcntl.fcntl(low, fcntl.F_DUPFD_CLOEXEC, 5)  # clear of the protocol's 3 and 4
        os.close(low)
        # The protocol moves off the standard streams, which `#eval` and panics write to.
        self._process = spawn(
            [*launcher.command, f"/dev/fd/{cancels}", project.toolchain.prefix],
            project.root,
            env,
            stderr=self._log,
            redirections="3<&0 4>&1 </dev/null >&2",
            pass_fds=[cancels],
        )
        os.close(cancels)
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout.fileno()
        self._poller = select.poll()
        self._poller.register(self._replies, select.POLLIN)
        self._count = 0
        self._watched = psutil.Process(self._process.pid)
        self._seconds, self._has_worked = 0.0, True
        self.memory_limit = self.machine_limit()
        self.alive = True

    @staticmethod
    def machine_limit() -> int:
        return int(0.8 * psutil.virtual_memory().total)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self.alive:
            self.processor_seconds()
            self.alive = False
            kill_group(self._process)
            os.close(self._cancels)
            self._log.close()

    def memory(self) -> int:
        """Bytes held by this process alone; mapped `.olean` files are shared with the others."""
        try:
            used = self._watched.memory_info()
        except psutil.Error:
            return 0
        return int(used.rss - getattr(used, "shared", 0))

    def processor_seconds(self) -> float:
        """Asking the system is dear, and Lean works only while we wait for it."""
        if self._has_worked and self.alive:
            self._has_worked = False
            with contextlib.suppress(psutil.Error):
                self._seconds = sum(self._watched.cpu_times()[:2])
        return self._seconds

    def request(self, op: str, timeout: float, by_work: bool = False, **fields: Any) -> Reply:
        """With `by_work`, the timeout is on a `WorkClock` and not the wall's."""
        check_cancelled()
        self._count += 1
        try:
            with contextlib.suppress(BrokenPipeError):
                self._requests.write(json.dumps({"op": op, **fields}, ensure_ascii=False).encode())
                self._requests.write(b"\n")
                self._requests.flush()
            line = self._read(timeout, by_work, interruptible=True)
            timed_out = line is None
            if timed_out:
                with contextlib.suppress(BrokenPipeError):
                    os.write(self._cancels, b"%d\n" % self._count)
                line = self._read(GRACE_SECONDS, by_work, interruptible=False)
        except BaseException:
            self.close()
            raise
        if line is None:
            self.close()
        if line is None or timed_out:
            if is_cancelled():
                raise Cancelled
            raise Stopped("timeout", f"Lean did not finish in {timeout:.3g} s")
        reply: Reply = json.loads(line)
        if reply.get("failure", "").startswith("unknown request"):
            raise NeedsDriver(
                f"{PURPOSES.get(op, 'this command')} needs a part of the driver that does not "
                f"compile with {self._toolchain.name}; update leanwright, or pin another Lean"
            )
        if "failure" in reply:
            raise RequestFailed(reply["failure"])
        return reply

    def _read(self, timeout: float, by_work: bool, interruptible: bool) -> bytes | None:
        clock = WorkClock(self.processor_seconds) if by_work else time.monotonic
        deadline, left = clock() + timeout, timeout
        while not self._wait(min(POLL_SECONDS, left)):
            left = deadline - clock()
            if left <= 0 or (interruptible and is_cancelled()):
                return None
            if self.memory() > self.memory_limit:
                raise Stopped(
                    "crashed", f"Lean passed {self.memory_limit / 2**30:.1f} GB of memory"
                )
        chunks = [b""]
        while not chunks[-1].endswith(b"\n"):
            chunks.append(os.read(self._replies, 1 << 16))
            if not chunks[-1]:
                raise Stopped("crashed", self._last_words())
        return b"".join(chunks)

    def _wait(self, seconds: float) -> bool:
        self._has_worked = True
        return bool(self._poller.poll(1000 * seconds))

    def _last_words(self) -> str:
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - 300))
        said = self._log.read().decode(errors="replace").strip()
        return f"Lean crashed (status {self._process.wait()})" + (f": {said}" if said else "")
