"""`leanwright review`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from leanwright.cli.asking import confirm
from leanwright.cli.common import finish, indent, jobs_option, json_option, workspace_for
from leanwright.cli.model_options import read_as
from leanwright.errors import BadInput

if TYPE_CHECKING:
    from leanwright.commands.reviewing.report import Review, ReviewScope


@click.command("review")
@click.argument("target", required=False)
@click.option(
    "--scope",
    type=click.Choice(["sorry", "deps", "file", "changed", "project"]),
    help="Default: changed since the last commit; file with a TARGET; sorry with a line too.",
)
@click.option("--line", type=click.IntRange(1), help="Of the sorry, or of its declaration.")
@click.option(
    "--mode",
    type=click.Choice(["batch", "stuck"]),
    default="batch",
    help="stuck gives the three worst blockers and the next action.",
)
@click.option("--hook", metavar="SCRIPT", help="A reviewer of your own: JSON in, JSON out.")
@click.option("--codex", is_flag=True, help="Print the context, to take to an outside reviewer.")
@click.option(
    "--llm",
    metavar="MODEL",
    callback=read_as("--model"),
    help="Also ask this model; the files are sent to it.",
)
@jobs_option
@json_option
def command(
    target: str | None,
    scope: "ReviewScope | None",
    line: int | None,
    mode: str,
    hook: str | None,
    codex: bool,
    llm: str | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Report the errors, sorries, axioms and style of TARGET. Changes no file.

    Exits 1 if there is an error, a sorry, or an axiom beyond the standard three.
    """
    from leanwright.commands.review import ReviewOptions, review
    from leanwright.models import ModelChoice, Models

    if scope == "project" and not target and not confirm("Review every file of the project?"):
        raise BadInput("--scope=project needs a yes at a terminal; or name the project's folder")
    with workspace_for(target, jobs) as workspace:
        models = Models(workspace.project.root, ModelChoice(llm, cache=False)) if llm else None
        options = ReviewOptions(scope, line, mode == "stuck", hook, codex, models)
        result = review(workspace, target, options)
    finish(result, as_json, list(_lines(result)), result.exit_code, result.failures)


def _lines(result: "Review") -> Iterator[str]:
    from leanwright.cli.summary_text import stuck_lines

    notes, count = [f"Note: {note}" for note in result.notes], len(result.files)
    if not count:
        yield from notes
        return
    yield f"Scope: {result.scope}, {result.files[0] if count == 1 else f'{count} files'}"
    yield f"Build: {result.build_status}"
    sections: dict[str, list[str]] = {
        "Errors": [f"{e.file}:{e.line}: {e.message}" for e in result.errors],
        "Sorries": [f"{s.file}:{s.line} {s.theorem}\n{indent(s.goal, 2)}" for s in result.sorries],
        "Axioms beyond the standard three": [
            f"{use.file}:{use.line} {use.declaration}: {use.axiom}" for use in result.axiom_uses
        ],
        "Style": [f"{note.file}:{note.line}: {note.message}" for note in result.style_notes],
        "Golf": [
            f"{c.file}:{c.line}: {c.pattern}: {c.suggestion}" for c in result.golfing_opportunities
        ],
        "Longest proofs, in lines": [
            f"{size.lines} {size.file}:{size.line} {size.theorem}" for size in result.proof_sizes
        ],
    }
    if result.stuck:
        sections = {"Blockers": list(stuck_lines(result.stuck))}
    for reviewer, output in result.reviewers.items():
        said = [f"it failed: {output.error}"] if output.error else map(str, output.suggestions)
        sections[f"From --{reviewer}"] = list(said)
    sections["Plan"] = [f"{n}. {step}" for n, step in enumerate(result.recommendations, 1)]
    for title, entries in sections.items():
        yield f"{title}:" if entries else f"{title}: none"
        yield from (indent(entry.rstrip(), 2) for entry in entries)
    yield from notes
    if result.briefing:
        yield f"\nFor an outside reviewer:\n\n{result.briefing}"
