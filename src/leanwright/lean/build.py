"""Compiles the driver with the user's toolchain, once, or else prepares plain mode."""

import hashlib
import os
import shutil
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from leanwright.errors import EnvironmentFailure
from leanwright.lean.plain_build import ERRORS, MAIN, build_plain, require_fair_trial
from leanwright.lean.process import run
from leanwright.lean.toolchain import Toolchain
from leanwright.source.scratch import scratch_folder
from leanwright.source.writer import lock_for
from leanwright.state.phases import phase

SOURCES = Path(__file__).parent / "driver"
STAND_INS = Path(__file__).parent / "plain"
FORCE_PLAIN = "LEANWRIGHT_PLAIN"

_choosing = threading.Lock()


@dataclass(frozen=True)
class Launcher:
    """How to start a process that answers the driver's requests."""

    command: tuple[Path | str, ...]
    built: Path
    """In the cache: the program, or the folder of plain mode's modules."""
    is_plain: bool

    @property
    def passed(self) -> Path:
        """Exists once the gate has passed its self-test with this build."""
        return Path(f"{self.built}.passed")

    def environment(self, env: dict[str, str]) -> dict[str, str]:
        if not self.is_plain:
            return env
        path = filter(None, [env.get("LEAN_PATH"), str(self.built)])
        return env | {"LEAN_PATH": os.pathsep.join(path)}


def launcher_for(toolchain: Toolchain) -> Launcher:
    with _choosing:
        return _launcher(toolchain, SOURCES, os.environ.get(FORCE_PLAIN, "") not in ("", "0"))


@cache
def _launcher(toolchain: Toolchain, sources: Path, is_forced: bool) -> Launcher:
    if not is_forced:
        program = _cached(toolchain, sources)
        log = program.with_suffix(".failed")
        _once([program, log], lambda scratch: _compile(toolchain, sources, scratch, program, log))
        if program.exists():
            return Launcher((program,), program, is_plain=False)
        _say(
            f"The driver does not compile with {toolchain.name}, so plain `lean` does its work, "
            f"more slowly. The errors are in {log}; delete it to try again."
        )
    folder = _cached(toolchain, sources, STAND_INS).with_suffix(".plain")
    _once([folder], lambda scratch: _prepare(toolchain, sources, scratch, folder))
    if not (folder / MAIN).exists():
        raise EnvironmentFailure(
            f"not even plain mode compiles with {toolchain.name} (see {folder / ERRORS}); "
            "update leanwright, or pin another Lean"
        )
    return Launcher((toolchain.program("lean"), "--run", folder / MAIN), folder, is_plain=True)


def _cached(toolchain: Toolchain, *folders: Path) -> Path:
    digest = hashlib.sha256(f"{toolchain.prefix}{toolchain.description}".encode())
    for folder in folders:
        for file in sorted([*folder.rglob("*.lean"), *folder.glob("lakefile.toml")]):
            digest.update(file.read_bytes())
    return user_cache_path("leanwright") / "drivers" / digest.hexdigest()[:16]


def _once(outcomes: list[Path], make: Callable[[Path], None]) -> None:
    """`make` gets a scratch folder, and moves one of the outcomes out of it."""
    if not any(map(Path.exists, outcomes)):
        with lock_for(outcomes[0]):
            if not any(map(Path.exists, outcomes)):
                outcomes[0].parent.mkdir(parents=True, exist_ok=True)
                with scratch_folder(outcomes[0].parent) as scratch:
                    make(scratch / "driver")


@phase("driver")
def _compile(toolchain: Toolchain, sources: Path, scratch: Path, program: Path, log: Path) -> None:
    _say("Compiling the Lean driver for this toolchain; this happens once.")
    shutil.copytree(sources, scratch)
    built = run([toolchain.program("lake"), "build"], scratch, toolchain.environment())
    if built.code:
        require_fair_trial(built)
        log.write_text(built.stdout + built.stderr, encoding="utf-8")
    else:
        (scratch / ".lake" / "build" / "bin" / "driver").replace(program)


@phase("driver")
def _prepare(toolchain: Toolchain, sources: Path, scratch: Path, folder: Path) -> None:
    _say("Preparing plain mode for this toolchain; this happens once.")
    build_plain(toolchain, sources, STAND_INS, scratch)
    scratch.replace(folder)


def _say(line: str) -> None:
    print(line, file=sys.stderr)
