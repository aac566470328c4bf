"""`leanwright autoformalize`, and the same loop for `autoprove --formalize`."""

from pathlib import Path
from typing import NoReturn

from leanwright.cli import formalizing as front
from leanwright.cli.common import finish, table_command, workspace_for
from leanwright.cli.progress import shown_progress
from leanwright.cli.summary_text import summary_lines
from leanwright.commands.autoformalize import LoopOptions, autoformalize, restage
from leanwright.invocation import ParseResult


def _loop_options(parsed: ParseResult) -> LoopOptions:
    return LoopOptions(
        **front.drafting_settings(parsed),
        rigor=parsed.value("--rigor" if "--rigor" in parsed.options else "--formalize-rigor"),
        policy=parsed.value("--statement-policy"),
    )


def run_loop(parsed: ParseResult, out: str) -> NoReturn:
    request, options = front.request_of(parsed), _loop_options(parsed)
    with workspace_for(out, parsed.value("--jobs")) as workspace, shown_progress() as progress:
        report = autoformalize(workspace, request, Path(out), options, progress)
    front.finish_report(parsed, report)


def run_restage(parsed: ParseResult, target: str | None) -> NoReturn:
    options = _loop_options(parsed)
    with workspace_for(target, parsed.value("--jobs")) as workspace, shown_progress() as progress:
        summary = restage(workspace, target, options, progress)
    lines = list(summary_lines(summary, options.proving.dry_run))
    finish(summary, parsed.value("--json"), lines, summary.exit_code, summary.failures)


@table_command("autoformalize")
def command(parsed: ParseResult) -> None:
    run_loop(parsed, parsed.value("--out"))
