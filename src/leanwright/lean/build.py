"""Compiles the driver with the user's toolchain, once."""

import hashlib
import shutil
import sys
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from leanwright.errors import EnvironmentFailure
from leanwright.lean.process import run
from leanwright.lean.toolchain import Toolchain
from leanwright.source.scratch import scratch_folder
from leanwright.source.writer import lock_for
from leanwright.state.phases import phase

SOURCES = Path(__file__).parent / "driver"


@cache
def driver_program(toolchain: Toolchain) -> Path:
    digest = hashlib.sha256(f"{toolchain.prefix}{toolchain.description}".encode())
    for file in sorted([*SOURCES.rglob("*.lean"), SOURCES / "lakefile.toml"]):
        digest.update(file.read_bytes())
    program = user_cache_path("leanwright") / "drivers" / digest.hexdigest()[:16]
    if not program.exists():
        with lock_for(program):
            if not program.exists():
                _compile(toolchain, program)
    return program


@phase("driver")
def _compile(toolchain: Toolchain, program: Path) -> None:
    print("Compiling the Lean driver for this toolchain; this happens once.", file=sys.stderr)
    program.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(program.parent) as scratch:
        folder = Path(shutil.copytree(SOURCES, Path(scratch, "driver")))
        built = run([toolchain.program("lake"), "build"], folder, toolchain.environment())
        if built.code:
            errors = [
                line for line in (built.stdout + built.stderr).splitlines() if "error" in line
            ]
            raise EnvironmentFailure(
                f"the driver does not compile with {toolchain.description}; "
                "leanwright supports Lean 4.33\n" + "\n".join(errors[:5])
            )
        (folder / ".lake" / "build" / "bin" / "driver").replace(program)
