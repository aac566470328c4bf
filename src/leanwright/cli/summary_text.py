"""A run's summary, for people."""

from collections.abc import Iterator

import click

from leanwright.cli.common import indent
from leanwright.cli.repair_command import declaration_lines
from leanwright.commands.summary import HoleResult, Summary

COLOURS = {"proved": "green", "conditional": "yellow"}


def summary_lines(summary: Summary, dry_run: bool) -> Iterator[str]:
    if summary.failures and not summary.holes and not summary.errors:
        return
    yield ""
    for hole in summary.holes:
        yield from _hole_lines(hole)
    for repair in summary.repairs:
        yield from declaration_lines(repair)
    yield from (f"error at {error}" for error in summary.errors)
    if dry_run and summary.diff:
        yield "\n" + summary.diff.removesuffix("\n")
    yield ""
    yield f"Stopped: {summary.stop_reason}"
    yield f"Sorries: {summary.sorries_before} before, {summary.sorries_after} after"
    yield f"Cycles: {summary.cycles} ({summary.stuck_cycles} stuck) in {summary.seconds:.1f} s"
    if summary.deep_runs:
        yield f"Deep runs: {summary.deep_runs}"
    yield f"Files touched: {', '.join(summary.files_touched) or 'none'}"
    yield from (f"Commit: {commit}" for commit in summary.commits)
    yield from (f"Note: {note}" for note in summary.notes)
    if summary.next_step:
        yield f"Next: {summary.next_step}"


def _hole_lines(hole: HoleResult) -> Iterator[str]:
    outcome = click.style(hole.outcome, fg=COLOURS.get(hole.outcome, "red"))
    yield f"{outcome} {hole.file}:{hole.line} {hole.declaration}"
    if hole.proof or hole.goal:
        yield indent(hole.proof or hole.goal)
    if hole.lemmas:
        yield f"  with the new lemmas {', '.join(hole.lemmas)}"
    if hole.rests_on:
        yield f"  rests on the unfinished {', '.join(hole.rests_on)}"
    if hole.native:
        yield "  rests on compiled code"
    if hole.axioms:
        yield f"  uses the axioms {', '.join(hole.axioms)}"
    if hole.note:
        yield f"  {hole.note}"
    if hole.tried and not hole.proof:
        kinds = ", ".join(f"{kind} {count}" for kind, count in list(hole.tried.items())[:8])
        yield f"  tried {sum(hole.tried.values())} steps in {hole.seconds:.1f} s: {kinds}"
