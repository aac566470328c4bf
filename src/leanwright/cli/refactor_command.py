"""`leanwright refactor`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

import click

from leanwright.cli.asking import choose, confirm, has_terminal
from leanwright.cli.common import finish, jobs_option, json_option, workspace_for
from leanwright.cli.model_options import one_model_options

if TYPE_CHECKING:
    from leanwright.commands.refactor_result import Answer, PlannedChange, RefactorResult
    from leanwright.models import ModelChoice

COLOURS = {"applied": "green", "undone": "red"}


@click.command("refactor")
@click.argument("path", required=False)
@click.option(
    "--scope",
    type=click.Choice(["file", "changed"]),
    help="All of PATH (the default with one), or only its files that differ from git's HEAD.",
)
@click.option(
    "--search",
    type=click.Choice(["quick", "full"]),
    default="quick",
    help="Search the library 2 ways for each argument (quick, the default), or 5.",
)
@click.option(
    "--extract-helpers",
    type=click.Choice(["on", "off"]),
    default="on",
    help="Whether subproofs may become private lemmas. Default: on.",
)
@click.option("--dry-run", is_flag=True, help="Print the plan with its diffs; write nothing.")
@click.option("--yes", is_flag=True, help="Carry out the whole plan without asking.")
@one_model_options
@jobs_option
@json_option
def command(
    path: str | None,
    scope: Literal["file", "changed"] | None,
    search: Literal["quick", "full"],
    extract_helpers: str,
    dry_run: bool,
    yes: bool,
    choice: "ModelChoice",
    jobs: int | None,
    as_json: bool,
) -> None:
    """Cite the library in the proofs of PATH, and turn repeated or long parts into lemmas.

    Asks before each change. With no terminal and no --yes, it only prints the plan. Commits
    nothing. Exits 1 if the scope has an error or a sorry, or if a change had to be undone.
    """
    from leanwright.commands.refactor import refactor
    from leanwright.commands.refactor_result import Consent, RefactorOptions
    from leanwright.models import Models

    class Asked(Consent):
        def to_plan(self, plan: list["PlannedChange"], is_large: bool) -> bool:
            if not has_terminal():
                return False
            click.echo("\n".join(["Plan:", *(f"  {_title(change)}" for change in plan)]), err=True)
            return not is_large or confirm(f"This plan has {len(plan)} changes. Go through it?")

        def to_change(self, change: "PlannedChange") -> "Answer":
            click.echo(f"\n{_title(change)}\n{change.diff}", err=True)
            answers: tuple[Answer, ...] = ("yes", "skip", "stop")
            return choose("Apply it?", answers, "stop")

    with workspace_for(path, jobs) as workspace:
        models = Models(workspace.project.root, choice)
        options = RefactorOptions(scope, search, extract_helpers == "on", dry_run, models)
        result = refactor(workspace, path, options, Consent() if yes else Asked())
    finish(result, as_json, list(_lines(result, dry_run)), result.exit_code, result.failures)


def _title(change: "PlannedChange") -> str:
    return f"{change.id} {', '.join(change.declarations)}: {change.description}"


def _lines(result: "RefactorResult", dry_run: bool) -> Iterator[str]:
    yield from (f"refused {skip.file}: {skip.reason}" for skip in result.refused)
    for change in result.plan:
        yield f"{click.style(change.outcome, fg=COLOURS.get(change.outcome))} {_title(change)}"
        if change.reason:
            yield f"  {change.reason}"
        if change.outcome == "planned":
            yield change.diff
    if not (result.plan or result.refused or result.failures):
        yield "Nothing to refactor."
    elif any(change.outcome != "planned" for change in result.plan):
        helpers = [helper for change in result.applied for helper in change.helpers]
        yield ""
        yield f"Changes: {len(result.applied)} of {len(result.plan)}"
        yield f"Helpers: {', '.join(helpers) or 'none'}"
        yield f"Lines: {sum(change.line_difference for change in result.applied):+}"
        yield f"Files touched: {', '.join(result.files_touched) or 'none'}"
    elif result.plan and not dry_run:
        yield "Nothing was written; --yes carries the plan out without asking."
    yield from result.usage.lines() if result.usage else ()
    yield from (f"Note: {note}" for note in result.notes)
