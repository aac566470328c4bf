"""`leanwright search`."""

import click

from leanwright.cli.common import finish, indent, jobs_option, json_option, workspace_for


@click.command("search")
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--in", "within", metavar="PATH", help="Search what this file or folder can see.")
@click.option("--limit", type=click.IntRange(1, 500), default=10, show_default=True)
@click.option(
    "--remote",
    type=click.Choice(["loogle", "leansearch", "leanfinder"]),
    multiple=True,
    help="Also send the query to this public service.",
)
@jobs_option
@json_option
def command(
    words: tuple[str, ...],
    within: str | None,
    limit: int,
    remote: tuple[str, ...],
    jobs: int | None,
    as_json: bool,
) -> None:
    """Find theorems by name, by words, by a statement, or by the goal at FILE:LINE."""
    from leanwright.commands.each_file import exit_code
    from leanwright.commands.search import search

    query = " ".join(words)
    with workspace_for(within or (query if ".lean:" in query else None), jobs) as workspace:
        found = search(workspace, query, limit, within, remote)
    lines = [f"{lemma.name}  ({lemma.module})\n{indent(lemma.type)}" for lemma in found.results]
    lines = (lines or ["Nothing found."]) + [f"Note: {note}" for note in found.notes]
    finish(found, as_json, lines, exit_code(found.failures, not found.results), found.failures)
