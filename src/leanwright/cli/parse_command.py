"""`leanwright parse`: the argument parser on its own."""

import json
from pathlib import Path

import click

from leanwright.errors import BadInput
from leanwright.invocation import COMMANDS, parse
from leanwright.invocation.block import to_json_text


class Misuse(click.UsageError):
    """Exit 2 is kept for a rejected tail, so that a caller can tell the two apart."""

    exit_code = 1


class ParseCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            raise Misuse(error.format_message(), ctx) from error


@click.command("parse", cls=ParseCommand)
@click.argument("name", metavar="COMMAND", type=click.Choice(list(COMMANDS)))
@click.argument("tail", metavar="-- TAIL")
@click.option(
    "--cwd",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=".",
    help="Where relative paths start.",
)
def command(name: str, tail: str, cwd: Path) -> None:
    """Parse a command's arguments, given as one TAIL, and print them as JSON.

    Exit codes: 0 accepted, 2 rejected (the JSON lists the errors), 1 misuse of `parse` itself.
    """
    result = parse(name, tail, cwd)
    if result.errors:
        click.echo(json.dumps({"errors": result.errors, "command": name}))
        raise SystemExit(BadInput.exit_code)
    # Bytes of the tail that were not UTF-8 come out as JSON escapes.
    click.echo(to_json_text(result).encode(errors="backslashreplace"))
