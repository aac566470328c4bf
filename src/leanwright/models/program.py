"""`cmd:`, a local program: the prompt is its stdin and the reply its stdout."""

import os
import shlex
import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from leanwright.errors import BadInput
from leanwright.invocation.model_names import Program
from leanwright.lean.cancel import check_cancelled
from leanwright.lean.process import POLL_SECONDS, kill_group, spawn
from leanwright.models.faults import DETAIL_LENGTH, ModelFault, redacted
from leanwright.models.usage import Reply
from leanwright.source.scratch import scratch_folder

MAX_OUTPUT_BYTES = 4_000_000


class ProgramBackend:
    def __init__(self, program: Program, timeout: float) -> None:
        name, *arguments = program.words
        if not (found := shutil.which(os.path.expanduser(name))):  # noqa: PTH111
            raise BadInput(f"cmd:{name} is not a program that can be run; check the name and PATH")
        self.label = f"cmd:{Path(name).name}"
        self._command = [str(Path(found).absolute()), *arguments]
        self._timeout = timeout
        self._cwd = Path.cwd()

    def send(self, prompt: str, temperature: float | None, tokens: int | None) -> Reply:
        """A program has no way to be told the temperature or the length."""
        with scratch_folder() as scratch:
            stdin, stdout, stderr = streams = [Path(scratch, str(fd)) for fd in range(3)]
            stdin.write_text(prompt, encoding="utf-8", errors="replace")
            redirections = "<{} >{} 2>{}".format(*(shlex.quote(str(path)) for path in streams))
            stdout.touch()
            stderr.touch()
            process = spawn(self._command, self._cwd, os.environ, redirections=redirections)
            try:
                code = self._wait(process, stdout, stderr)
            finally:
                kill_group(process)
            text, errors = (path.read_text("utf-8", errors="replace") for path in streams[1:])
        if code:
            said = redacted(errors.strip() or text.strip())[-DETAIL_LENGTH * 3 // 4 :]
            raise ModelFault("failed", f"exit code {code}" + (f": {said}" if said else ""))
        return Reply(text)

    def _wait(self, process: subprocess.Popen[bytes], *outputs: Path) -> int:
        started = time.monotonic()
        while True:
            with suppress(subprocess.TimeoutExpired):
                process.wait(POLL_SECONDS)
            if any(path.stat().st_size > MAX_OUTPUT_BYTES for path in outputs):
                raise ModelFault("malformed", f"it printed over {MAX_OUTPUT_BYTES:,} bytes")
            if process.returncode is not None:
                return process.returncode
            check_cancelled()
            if self._timeout and time.monotonic() - started > self._timeout:
                raise ModelFault.stall(self._timeout)
