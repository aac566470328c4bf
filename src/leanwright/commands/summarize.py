"""Draws a run's summary from the work on its files."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from leanwright.commands.each_file import FileFailure
from leanwright.commands.file_work import FileWork
from leanwright.commands.options import ProvingOptions
from leanwright.commands.summary import HoleResult, Summary
from leanwright.lean.wire import Message
from leanwright.source.diff import unified_diff
from leanwright.source.text import Position
from leanwright.state.counters import Counters


def summarize(
    works: Mapping[Path, FileWork],
    counters: Counters,
    options: ProvingOptions,
    failures: list[FileFailure],
) -> Summary:
    holes = [hole for work in works.values() for hole in _holes(work)]
    changed = [work for work in works.values() if work.source != work.original]
    summary = Summary(
        sorries_before=len(holes),
        sorries_after=sum(not hole.is_filled for hole in holes),
        cycles=counters.cycles,
        stuck_cycles=counters.stuck_cycles_total,
        deep_runs=counters.deep_total,
        seconds=round(counters.elapsed, 2),
        holes=holes,
        usage=options.usage(),
        failures=failures,
        errors=[
            f"{work.name}:{error.start.line}: {error.summary}"
            for work in works.values()
            for error in errors_in_scope(work)
        ],
        files_touched=[] if options.dry_run else [work.name for work in changed],
        notes=[note for work in works.values() for note in work.notes],
        diff="".join(unified_diff(work.original, work.source, work.name) for work in changed),
    )
    summary.next_step = _next_step(summary)
    return summary


def errors_in_scope(work: FileWork) -> list[Message]:
    return [e for e in (work.survey.errors if work.survey else []) if _in_scope(work, e.start)]


def settle(rests_on: list[str], holes: list[HoleResult]) -> list[str]:
    """Less the lemmas that the gate has since found proved."""
    unproved = {hole.declaration for hole in holes if hole.outcome != "proved"}
    proved = {hole.declaration for hole in holes} - unproved
    return [name for name in rests_on if name not in proved]


def _in_scope(work: FileWork, position: Position) -> bool:
    return work.extent is None or work.extent[0] <= work.source.offset(position) <= work.extent[1]


def _holes(work: FileWork) -> Iterator[HoleResult]:
    """With those that only a full compilation shows, such as a `sorry` in an imported tactic."""
    listed = [task.result for task in work.tasks or []]
    yield from listed
    known = {hole.declaration for hole in listed} | {(hole.line, hole.column) for hole in listed}
    for position, declaration in work.survey.sorries if work.survey else []:
        is_known = position in known or (work.extent and declaration in known)
        if not is_known and _in_scope(work, position):
            yield HoleResult(
                file=work.name,
                line=position.line,
                column=position.column,
                declaration=declaration,
                goal="",
                note="something here admits a goal; put a plain `sorry` in its place",
            )


def _next_step(summary: Summary) -> str:
    if summary.failures:
        return f"see the error about {summary.failures[0].file}, then run again"
    if summary.errors:
        return f"fix the error at {summary.errors[0].partition(': ')[0]}, then run again"
    for hole in summary.holes:
        place = f"{hole.file}:{hole.line}"
        if hole.outcome == "open":
            return f"raise --hole-time, or split the goal at {place} with a `have`, and run again"
        if hole.outcome == "false":
            return f"correct the statement at {place}; `leanwright disprove` records why it fails"
        if hole.outcome == "data":
            return f"write the definition at {place}"
    unfinished = [name for hole in summary.holes for name in hole.rests_on]
    return f"finish {unfinished[0]}" if unfinished else ""
