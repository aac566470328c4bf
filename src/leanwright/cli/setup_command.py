"""`leanwright setup`."""

import sys

import click

from leanwright.cli.asking import confirm


@click.command("setup")
@click.option("--if-missing", is_flag=True, help="Install nothing if the right Lean is on PATH.")
def command(if_missing: bool) -> None:
    """Install Lean into your cache, compile the driver, and print the folder of Lean's programs.

    leanwright uses this Lean when PATH has none, or none that the project pins.
    """
    from pathlib import Path

    from leanwright.errors import EnvironmentFailure
    from leanwright.lean.build import launcher_for
    from leanwright.lean.install import install_lean
    from leanwright.lean.toolchain import SETUP_VERSION, find_toolchain

    if not if_missing:
        install_lean(show_progress=sys.stderr.isatty())
    try:
        toolchain = find_toolchain(Path.cwd(), SETUP_VERSION)
    except EnvironmentFailure:
        install_lean(show_progress=sys.stderr.isatty())
        toolchain = find_toolchain(Path.cwd(), SETUP_VERSION)
    launcher_for(toolchain)
    click.echo(toolchain.prefix / "bin")


def offer_setup() -> bool:
    """At a terminal, offers to install Lean, and says whether it did."""
    if not confirm("No Lean found. Install it into your cache (about 4 GB)?"):
        return False
    from leanwright.lean.install import install_lean

    install_lean(show_progress=True)
    return True
