"""`leanwright checkpoint`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from leanwright.cli.common import finish, jobs_option, json_option, workspace_for
from leanwright.errors import BadInput

if TYPE_CHECKING:
    from leanwright.commands.checkpoint import Checkpoint


@click.command("checkpoint")
@click.argument("message", nargs=-1)
@click.option("--mathlib-mk-all", is_flag=True, help="Check that the root files list each module.")
@click.option("--no-mathlib-mk-all", is_flag=True, help="Do not, even in Mathlib.")
@jobs_option
@json_option
def command(
    message: tuple[str, ...],
    mathlib_mk_all: bool,
    no_mathlib_mk_all: bool,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Check the changed Lean files, build the project, and commit them under MESSAGE.

    Exits 1, with no commit, if a check fails. Sorries and axioms are only reported.
    """
    from leanwright.commands.checkpoint import CheckpointOptions, checkpoint, root_file_gate

    if mathlib_mk_all and no_mathlib_mk_all:
        raise BadInput("--mathlib-mk-all and --no-mathlib-mk-all contradict each other; keep one")
    mk_all = mathlib_mk_all if mathlib_mk_all or no_mathlib_mk_all else None
    options = CheckpointOptions(" ".join(message), mk_all)
    with workspace_for(None, jobs) as workspace:
        is_on, reason = root_file_gate(workspace.project.root, mk_all)
        inputs = (
            f"message: {options.message or 'none'}\n  root-file gate: {'on' if is_on else 'off'}"
        )
        click.echo(f"Resolved Inputs\n  {inputs} ({reason})", err=as_json)
        result = checkpoint(workspace, options)
    finish(result, as_json, list(checkpoint_lines(result)), result.exit_code, result.failures)


def checkpoint_lines(result: "Checkpoint") -> Iterator[str]:
    if result.failed_gate:
        yield f"The {result.failed_gate} gate failed, so nothing was committed.\n{result.output}"
    if result.commit:
        yield f"Commit: {result.commit}"
        yield f"Files: {', '.join(result.files)}"
        yield f"Compiled: {len(result.compiled)}; build: {result.build}"
        yield f"Sorries in these files: {len(result.sorries)}"
        yield from (f"  {place}" for place in result.sorries)
        yield "Axioms beyond the standard three:" + " none" * (not result.axioms)
        yield from (f"  {u.file}:{u.line} {u.declaration}: {u.axiom}" for u in result.axioms)
        if result.left_out:
            more = f" and {len(result.left_out) - 5} more" * (len(result.left_out) > 5)
            yield f"Changed but left out: {', '.join(result.left_out[:5])}{more}"
    if result.next_step:
        yield f"Next: {result.next_step}" if result.failed_gate else result.next_step
