"""`leanwright verify`."""

from pathlib import Path

import click

from leanwright.cli.common import finish, json_option, native_option, workspace_for


@click.command("verify")
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--against", type=click.Path(path_type=Path), help="The original. Default: git's HEAD."
)
@native_option
@json_option
def command(file: Path, against: Path | None, allow_native: bool, as_json: bool) -> None:
    """Accept FILE only if it has no error and no hole, and states what the original stated."""
    from leanwright.commands.verify import verify

    with workspace_for(str(file)) as workspace:
        verdict = verify(workspace, file, against, allow_native)
    lines = [f"{'accepted' if verdict.accepted else 'rejected'}: {file}"]
    lines += [
        f"  {line}" for line in [*verdict.reasons, *(f"note: {note}" for note in verdict.notes)]
    ]
    finish(verdict, as_json, lines, int(not verdict.accepted))
