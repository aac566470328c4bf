"""`leanwright try`."""

import click

from leanwright.cli.common import (
    Duration,
    finish,
    indent,
    json_option,
    native_option,
    workspace_for,
)


@click.command("try")
@click.argument("place", metavar="FILE:LINE[:COLUMN]")
@click.argument("tactics", metavar="TACTIC...", nargs=-1, required=True)
@click.option(
    "--timeout", type=Duration(), default="30s", show_default=True, help="For each tactic."
)
@native_option
@json_option
def command(
    place: str, tactics: tuple[str, ...], timeout: float, allow_native: bool, as_json: bool
) -> None:
    """Try each tactic at a hole. Writes nothing. Exits 0 if one of them closes the goal."""
    from leanwright.commands.try_tactics import try_tactics

    with workspace_for(place) as workspace:
        tried = try_tactics(workspace, place, tactics, timeout, allow_native)
    lines = [
        "\n".join([f"{a.status}: {a.tactic}", *map(indent, [*a.messages, *a.goals])])
        for a in tried.attempts
    ]
    finish(
        tried, as_json, lines, int(all(attempt.status != "closed" for attempt in tried.attempts))
    )
