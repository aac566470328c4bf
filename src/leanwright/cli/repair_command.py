"""`leanwright repair`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from leanwright.cli.common import (
    Duration,
    finish,
    hole_time_for,
    indent,
    jobs_option,
    json_option,
    native_option,
    workspace_for,
)
from leanwright.cli.model_options import model_options

if TYPE_CHECKING:
    from leanwright.commands.repair_result import DeclarationResult, RepairResult
    from leanwright.models import ModelChoice

COLOURS = {"stuck": "red", "conditional": "yellow"}


@click.command("repair")
@click.argument("path", required=False)
@click.option(
    "--upgrade", is_flag=True, help="Also mend what a version bump breaks outside proofs."
)
@click.option("--hole-time", type=Duration(), help="For each broken declaration. Default: 30s.")
@click.option("--dry-run", is_flag=True, help="Print the diff; write nothing.")
@click.option(
    "--cluster",
    metavar="ADDRESS",
    envvar="LEANWRIGHT_CLUSTER",
    help="A Ray cluster to search on: HOST:PORT, or auto.",
)
@native_option
@jobs_option
@json_option
@model_options
def command(
    path: str | None,
    upgrade: bool,
    hole_time: float | None,
    dry_run: bool,
    cluster: str | None,
    allow_native: bool,
    jobs: int | None,
    as_json: bool,
    choice: "ModelChoice",
) -> None:
    """Repair the broken proofs of PATH (default: the project) with small, checked patches.

    Exits 1 if an error or a sorry remains.
    """
    from leanwright.commands.options import ProvingOptions
    from leanwright.commands.repair import repair
    from leanwright.commands.repair_result import RepairOptions, RepairProgress
    from leanwright.models import Models

    class Shown(RepairProgress):
        def file_ended(self, file: str, results: list["DeclarationResult"]) -> None:
            if results:
                left = sum(result.outcome == "stuck" for result in results)
                click.echo(f"{file}: {len(results) - left} mended, {left} left", err=True)

    with workspace_for(path, jobs) as workspace:
        proving = ProvingOptions(
            hole_time=hole_time_for(workspace, hole_time),
            dry_run=dry_run,
            allow_native=allow_native,
            models=Models(workspace.project.root, choice),
            cluster=cluster,
        )
        result = repair(workspace, path, RepairOptions(proving, upgrade), Shown())
    finish(result, as_json, list(_lines(result, dry_run)), result.exit_code, result.failures)


def declaration_lines(result: "DeclarationResult") -> Iterator[str]:
    outcome = click.style(result.outcome, fg=COLOURS.get(result.outcome, "green"))
    yield f"{outcome} {result.file}:{result.line} {result.declaration}"
    if result.outcome == "stuck":
        yield f"  {result.error}"
        yield f"  {result.reason}"
        return
    yield f"  {'; '.join(result.methods)}"
    changes = [
        line
        for line in result.diff.splitlines()
        if line.startswith(("+", "-")) and not line.startswith(("+++ b/", "--- a/"))
    ]
    if changes and result.outcome != "removed":
        yield indent("\n".join(changes))
    if result.rests_on:
        yield f"  rests on the unfinished {', '.join(result.rests_on)}"


def _lines(result: "RepairResult", dry_run: bool) -> Iterator[str]:
    if result.holes_left:
        yield f"Sorries: {result.holes_left}; `leanwright autoprove` fills them"
    if not result.declarations:
        if not (result.failures or result.interrupted):
            yield "Nothing to repair."
        return
    for declaration in sorted(result.declarations, key=lambda d: d.outcome == "stuck"):
        yield from declaration_lines(declaration)
    if dry_run and result.diff:
        yield "\n" + result.diff.removesuffix("\n")
    failing = [d for d in result.declarations if d.error]
    yield ""
    yield f"Failing declarations: {len(failing)} before, {len(result.remaining)} after"
    yield from result.usage.lines() if result.usage else ()
    yield f"Files touched: {', '.join(result.files_touched) or 'none'}"
    yield from (f"Debt: {d.file}:{d.line} needs `{d.debt}`" for d in result.declarations if d.debt)
    yield from (f"Note: {note}" for note in result.notes)
    if result.interrupted:
        yield "Stopped early; run again to go on."
