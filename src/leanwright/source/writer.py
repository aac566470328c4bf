"""The only code that changes a user's file."""

import contextlib
import hashlib
import os
import stat
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from leanwright.errors import BadInput, FileChanged, WriteFailure
from leanwright.source import baseline
from leanwright.source.scratch import Scratch
from leanwright.source.text import Source


def lock_for(path: Path) -> FileLock:
    """One lock for each real path, shared by all of this user's leanwright processes."""
    name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:32]
    return FileLock(user_cache_path("leanwright") / "locks" / name)


def require_writable(path: Path) -> None:
    # The mode is read too, since root and a rename could both override it.
    real = path.resolve()
    if not (real.stat().st_mode & stat.S_IWUSR and os.access(real.parent, os.W_OK)):
        raise BadInput(f"{path} is read-only; make it writable, or use --dry-run")


def write(before: Source, after: Source) -> None:
    """Replaces the file, if it still holds `before`."""

    def require_unchanged() -> None:
        checked = baseline.check(baseline.of_content(before.path, before.raw.encode()))
        if checked.result != "match":
            raise FileChanged(
                f"{before.path} changed during the run ({checked.entries[0].status}), "
                "so it was left as it is; run again"
            )

    try:
        with lock_for(before.path):
            require_unchanged()
            require_writable(before.path)
            # An editor takes no lock, and may save while the new text goes to disk.
            replace_atomically(before.path.resolve(), after.raw.encode(), require_unchanged)
    except OSError as error:
        raise WriteFailure(
            f"cannot write {before.path}: {error.strerror}; it was left as it is"
        ) from error


def replace_atomically(
    path: Path, data: bytes, last_check: Callable[[], None] = lambda: None
) -> None:
    """Keeps the mode and, where allowed, the owner of a file that exists."""
    with Scratch(path.parent) as draft:
        with draft.open("xb") as file:
            with contextlib.suppress(FileNotFoundError, PermissionError):
                old = path.stat()
                os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))
                os.fchown(file.fileno(), old.st_uid, old.st_gid)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        last_check()
        draft.replace(path)
