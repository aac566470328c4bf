"""Installs conda-forge's build of Lean into the user's cache."""

import asyncio
from pathlib import Path

from rattler import VirtualPackage, install, solve

from leanwright.errors import EnvironmentFailure
from leanwright.lean.toolchain import SETUP_VERSION, setup_marker, setup_prefix
from leanwright.source.scratch import scratch_folder
from leanwright.source.writer import lock_for


def install_lean(show_progress: bool) -> Path:
    with lock_for(setup_prefix()):
        if not setup_marker().exists():
            try:
                asyncio.run(_install(show_progress))
            except Exception as error:  # rattler's errors share no base class
                raise EnvironmentFailure(
                    f"could not install Lean {SETUP_VERSION} from conda-forge: {error}; "
                    "check the network, or install Lean with elan"
                ) from error
            setup_marker().touch()
    return setup_prefix()


async def _install(show_progress: bool) -> None:
    records = await solve(
        ["conda-forge"], [f"lean4=={SETUP_VERSION}"], virtual_packages=VirtualPackage.detect()
    )
    with scratch_folder(setup_prefix().parent) as downloads:
        await install(records, setup_prefix(), downloads, show_progress=show_progress)
