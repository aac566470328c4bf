"""A run's summary, for people."""

from collections.abc import Iterator

import click

from leanwright.cli.common import indent
from leanwright.cli.repair_command import declaration_lines
from leanwright.commands.reviewing.blockers import StuckReview
from leanwright.commands.summary import CycleReview, HoleResult, Summary

COLOURS = {"proved": "green", "conditional": "yellow"}


def summary_lines(summary: Summary, dry_run: bool) -> Iterator[str]:
    if summary.failures and not summary.holes and not summary.errors:
        return
    yield ""
    for hole in summary.holes:
        yield from hole_lines(hole)
    for repair in summary.repairs:
        yield from declaration_lines(repair)
    shown = {f"{r.file}:{r.line}: {r.error}" for r in summary.repairs if r.outcome == "stuck"}
    yield from (f"error at {error}" for error in summary.errors if error not in shown)
    if dry_run and summary.diff:
        yield "\n" + summary.diff.removesuffix("\n")
    yield ""
    yield f"Stopped: {summary.stop_reason}"
    yield f"Sorries: {summary.sorries_before} before, {summary.sorries_after} after"
    yield f"Cycles: {summary.cycles} ({summary.stuck_cycles} stuck) in {summary.seconds:.1f} s"
    if summary.deep_runs:
        yield f"Deep runs: {summary.deep_runs}"
    if summary.counterexamples:
        yield f"Counterexamples: {', '.join(summary.counterexamples)}"
        yield f"Salvaged: {', '.join(summary.salvaged) or 'none'}"
    if summary.stuck:
        yield f"Blockers: {', '.join(blocker.place for blocker in summary.stuck)}"
    yield f"Scratch files: {', '.join(summary.scratch_files_created) or 'none'}"
    yield from summary.usage.lines() if summary.usage else ()
    yield f"Files touched: {', '.join(summary.files_touched) or 'none'}"
    yield from (f"Commit: {commit}" for commit in summary.commits)
    yield from (f"Note: {note}" for note in summary.notes)
    if summary.next_step:
        yield f"Next: {summary.next_step}"


def hole_lines(hole: HoleResult) -> Iterator[str]:
    outcome = click.style(hole.outcome, fg=COLOURS.get(hole.outcome, "red"))
    yield f"{outcome} {hole.file}:{hole.line} {hole.declaration}"
    if hole.proof or hole.goal:
        yield indent(hole.proof or hole.goal)
    if hole.model:
        yield f"  proposed by {hole.model}"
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


def review_lines(review: CycleReview) -> Iterator[str]:
    found = len(review.suggestions)
    said = "stuck" if review.stuck else f"{found or 'no'} remark{'s' * (found != 1)}"
    yield f"review of {', '.join(review.files)}: {said}"
    yield from (f"  {suggestion}" for suggestion in review.suggestions)
    if review.error:
        yield f"  the outside reviewer failed: {review.error}"
    if review.stuck:
        yield from (indent(line, 2) for line in stuck_lines(review.stuck))


def stuck_lines(review: StuckReview) -> Iterator[str]:
    for blocker in review.blockers:
        yield f"{blocker.kind} {blocker.place} {blocker.declaration}".rstrip()
        yield indent(blocker.message)
        if blocker.reason:
            yield indent(blocker.reason.replace("\n", "\n  "), 2)
        if blocker.lemmas:
            yield f"  nearest lemmas: {', '.join(blocker.lemmas)}"
    if review.blocker_class:
        yield f"Class: {review.blocker_class}"
    if review.may_be_false:
        yield "A statement may be false."
    yield f"Next action: {review.next_action}"
