"""Temporary files and folders that do not outlive us, however we die."""

import os
import secrets
import subprocess
import tempfile
from pathlib import Path

from leanwright.errors import WriteFailure

PROBE_BYTES = 4096
# Waits on a pipe that only we can write to. The second try is for a dying child's last write.
SWEEPER = 'read _; rm -rf -- "$0" || { sleep 1; rm -rf -- "$0"; }'


class Scratch:
    """A fresh path. Whatever stands there goes when this is closed, or after `kill -9`."""

    def __init__(self, parent: Path | None = None) -> None:
        folder = (parent or Path(tempfile.gettempdir())).absolute()
        self.path = folder / f".leanwright-{secrets.token_hex(8)}.tmp"
        self._sweeper = subprocess.Popen(
            ["/bin/sh", "-c", SWEEPER, self.path],
            env={"PATH": os.pathsep.join([os.defpath, *os.get_exec_path()])},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def require_room(self) -> None:
        """Lean does not notice when a file that it saves here is cut short."""
        try:
            with tempfile.TemporaryFile(dir=self.path, buffering=0) as probe:
                probe.write(bytes(PROBE_BYTES))
        except OSError as error:
            raise WriteFailure(
                f"cannot write in {self.path.parent}: {error.strerror}; make room, or set TMPDIR"
            ) from error

    def close(self) -> None:
        if self._sweeper.returncode is None:
            self._sweeper.communicate(b"\n")

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, *_: object) -> None:
        self.close()


def scratch_folder(parent: Path | None = None) -> Scratch:
    scratch = Scratch(parent)
    try:
        scratch.path.mkdir(mode=0o700)
    except BaseException:
        scratch.close()
        raise
    return scratch
