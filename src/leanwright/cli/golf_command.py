"""`leanwright golf`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from leanwright.cli.common import (
    Duration,
    finish,
    hole_time_for,
    jobs_option,
    json_option,
    workspace_for,
)
from leanwright.cli.model_options import one_model_options

if TYPE_CHECKING:
    from leanwright.commands.golf_result import GolfResult, Size
    from leanwright.golf.file import SearchMode
    from leanwright.models import ModelChoice


@click.command("golf")
@click.argument("path", required=False)
@click.option(
    "--search",
    type=click.Choice(["quick", "off", "full"]),
    default="quick",
    help="Look for other proofs for 30s a file (quick, the default), 60s (full) or not at all.",
)
@click.option(
    "--max-delegates", type=click.IntRange(1), default=2, help="Files at once. Default: 2."
)
@click.option("--hole-time", type=Duration(), help="For each proof. Default: 30s.")
@click.option("--dry-run", is_flag=True, help="Print the diff; write nothing.")
@one_model_options
@jobs_option
@json_option
def command(
    path: str | None,
    search: "SearchMode",
    max_delegates: int,
    hole_time: float | None,
    dry_run: bool,
    choice: "ModelChoice",
    jobs: int | None,
    as_json: bool,
) -> None:
    """Shorten the finished proofs of PATH (default: the project). Commits nothing.

    Exits 1 if a file had to be left out, as one with an error is.
    """
    from leanwright.commands.golf import golf
    from leanwright.commands.golf_result import GolfOptions, GolfProgress
    from leanwright.models import Models

    class Shown(GolfProgress):
        def file_ended(self, file: str, before: "Size", after: "Size") -> None:
            if before.tokens:
                click.echo(f"{file}: {_change(before.tokens, after.tokens)} tokens", err=True)

    with workspace_for(path, jobs) as workspace:
        seconds = hole_time_for(workspace, hole_time)
        models = Models(workspace.project.root, choice)
        options = GolfOptions(search, dry_run, max_delegates, seconds, models)
        result = golf(workspace, path, options, Shown())
    finish(result, as_json, list(_lines(result, dry_run)), result.exit_code, result.failures)


def _change(before: int, after: int) -> str:
    return f"{before:,} → {after:,}" + (f" ({after / before - 1:+.0%})" if before else "")


def _lines(result: "GolfResult", dry_run: bool) -> Iterator[str]:
    for proof in result.proofs:
        tokens = f"{proof.before.tokens} → {proof.after.tokens} tokens"
        place = f"{proof.file}:{proof.line} {proof.declaration}"
        yield f"{click.style('golfed', fg='green')} {place}: {tokens} ({', '.join(proof.patterns)})"
    for skip in result.skips:
        place = " ".join(filter(None, [skip.file, skip.declaration]))
        yield f"{click.style('skipped', fg='yellow')} {place}: {skip.reason}"
    if dry_run and result.diff:
        yield "\n" + result.diff.removesuffix("\n")
    before, after = result.before, result.after
    if result.proofs:
        yield ""
        yield f"Tokens: {_change(before.tokens, after.tokens)}"
        yield f"Heartbeats: {_change(before.heartbeats, after.heartbeats)}"
        yield f"Lines saved: {before.lines - after.lines}"
        yield (
            f"Edits: {result.simplifications} simplifications, {result.speed_cleanups} speed "
            f"cleanups, {result.syntax_cleanups} syntax cleanups; {len(result.skips)} skipped"
        )
        importers = "" if dry_run else ", and the modules that import it build"
        yield f"Build: each file passes the gate{importers}"
        yield f"Files touched: {', '.join(result.files_touched) or 'none'}"
    elif not (result.failures or result.skips or result.interrupted):
        yield "Nothing to shorten." if before.tokens else "No finished tactic proof here."
    yield from result.usage.lines() if result.usage else ()
    yield from (f"Note: {note}" for note in result.notes)
    if result.interrupted:
        yield "Stopped early; run again to go on."
