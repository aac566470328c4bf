"""`leanwright report`."""

import webbrowser
from pathlib import Path

import click

from leanwright.cli.common import finish, json_option
from leanwright.errors import BadInput


@click.command("report")
@click.argument("run", default="")
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The page. Default: .leanwright/reports/RUN.html.",
)
@click.option("--open", "shows", is_flag=True, help="Show the page in your browser.")
@click.option("--list", "lists", is_flag=True, help="List the stored runs instead.")
@json_option
def command(run: str, output: Path | None, shows: bool, lists: bool, as_json: bool) -> None:
    """Draw RUN (default: the latest) as one self-contained HTML file.

    RUN is the start of a run's name, or the path of its record.
    """
    from leanwright.commands.report import list_runs, report
    from leanwright.commands.scope import anchor
    from leanwright.lean.project import project_root
    from leanwright.state.run_record import stored_runs

    root = Path.cwd() if stored_runs(Path.cwd()) else project_root(anchor(None))
    if lists:
        if run or output or shows:
            raise BadInput("--list draws no page; give it without RUN, --output and --open")
        listed = list_runs(root)
        lines = [f"{each.run}  {each.command}  {each.headline}" for each in listed.runs]
        finish(listed, as_json, lines or ["No stored run."], 0)
    is_path = run.endswith(".json") or "/" in run
    made = report(root, Path(run) if is_path else run, output)
    if shows and not webbrowser.open(Path(made.path).as_uri()):
        click.echo("no browser was found; open the file yourself", err=True)
    finish(made, as_json, [f"{made.command}: {made.headline}", made.path], 0)
