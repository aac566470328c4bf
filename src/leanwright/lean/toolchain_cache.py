"""Remembers what a `lean` said of itself, which saves starting it twice for each command."""

import hashlib
import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from leanwright.source.stamp import stamp
from leanwright.source.writer import replace_atomically

FORMAT = 1


def identity(program: Path, choice: Sequence[str], ask: Callable[[str], str]) -> tuple[Path, str]:
    """Its prefix and its description. `choice` is the toolchain that elan was told to run."""
    key = repr((str(program), stamp(program), choice, os.environ.get("ELAN_HOME")))
    name = hashlib.sha256(key.encode()).hexdigest()[:16]
    file = user_cache_path("leanwright") / f"toolchains-v{FORMAT}" / name
    with suppress(OSError, ValueError, TypeError):
        prefix, description, was = json.loads(file.read_bytes())
        if was == _state(Path(prefix)):
            return Path(prefix), description
    description, prefix = ask("--version"), ask("--print-prefix")
    with suppress(OSError):
        # A wrapper may run another Lean tomorrow, or in another folder.
        if choice or program.samefile(Path(prefix, "bin/lean")):
            file.parent.mkdir(parents=True, exist_ok=True)
            record = [prefix, description, _state(Path(prefix))]
            replace_atomically(file, json.dumps(record).encode())
    return Path(prefix), description


def _state(prefix: Path) -> str:
    return repr([stamp(prefix / part) for part in ("bin/lean", "lib/lean/Init.olean")])
