"""Shows a run as it goes: a live display on a terminal, plain lines elsewhere."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from leanwright.cli.summary_text import review_lines
from leanwright.commands.summary import CycleReview, HoleResult, Plan, Progress

if TYPE_CHECKING:
    from rich import progress as bars


class _Remarks(Progress):
    """Shows what a review found, and the plan that being stuck forced."""

    def say(self, text: str) -> None:
        click.echo(text, err=True)

    def reviewed(self, review: CycleReview) -> None:
        if review.suggestions or review.stuck:
            self.say("\n".join(review_lines(review)))

    def planned(self, plan: Plan) -> None:
        if plan.is_forced:
            self.say("\n".join(f"  {n}. {step}" for n, step in enumerate(plan.steps, 1)))


class PlainProgress(_Remarks):
    def cycle_began(self, number: int, files: int) -> None:
        work = f"{files} file{'s' * (files != 1)}" if files else "repair"
        click.echo(f"cycle {number}: {work}", err=True)

    def hole_filled(self, hole: HoleResult) -> None:
        click.echo(f"  filled {hole.file}:{hole.line} {hole.declaration}", err=True)


class LiveProgress(_Remarks):
    def __init__(self, bar: "bars.Progress") -> None:
        self._bar, self._filled = bar, 0
        self._task = bar.add_task("starting", filled=0, now="")

    def say(self, text: str) -> None:
        self._bar.console.out(text, highlight=False)

    def cycle_began(self, number: int, files: int) -> None:
        self._bar.update(self._task, description=f"cycle {number}", total=files, completed=0)
        self._bar.tasks[0].finished_time = None  # or the spinner and the clock would stay stopped

    def working_on(self, hole: HoleResult) -> None:
        self._bar.update(self._task, now=hole.declaration)

    def hole_filled(self, hole: HoleResult) -> None:
        self._filled += 1
        self._bar.update(self._task, filled=self._filled)

    def file_ended(self, file: str) -> None:
        self._bar.advance(self._task)


@contextmanager
def shown_progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield PlainProgress()
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.SpinnerColumn(),
        bars.TextColumn("{task.description}"),
        bars.BarColumn(20),
        bars.MofNCompleteColumn(),
        bars.TextColumn("files, {task.fields[filled]} filled"),
        bars.TimeElapsedColumn(),
        bars.TextColumn("{task.fields[now]}", markup=False),
    )
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        yield LiveProgress(bar)
