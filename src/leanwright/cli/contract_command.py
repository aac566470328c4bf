"""`leanwright contract`: run-contract records and file baselines, for use from scripts."""

import json
import sys
from pathlib import Path
from typing import Any, BinaryIO

import click

from leanwright.cli.common import Duration
from leanwright.cli.model_options import model_options
from leanwright.errors import BadInput, EnvironmentFailure, FileChanged
from leanwright.source import baseline as baselines

_CHECK_EXIT_CODES = {
    "match": 0,
    "drift": FileChanged.exit_code,
    "error": EnvironmentFailure.exit_code,
}
_STOP_EXIT_CODES = {
    "protocol-error": BadInput.exit_code,
    "operational-error": EnvironmentFailure.exit_code,
}

_paths_argument = click.argument("paths", metavar="PATH...", nargs=-1, required=True)
_baseline_option = click.option(
    "--baseline",
    "stored",
    type=click.File("rb"),
    required=True,
    help="A file that holds the baseline; - is stdin.",
)


@click.group("contract")
def command() -> None:
    """Work with run-contract records and file baselines."""


@command.command("validate")
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as JSON.")
def validate_record(as_json: bool) -> None:
    """Check the dispatch or handoff on stdin. Exits 0 if valid, 1 if not, 2 if it is not JSON."""
    from leanwright.contract import load_json, validate

    try:
        if sys.stdin.isatty():
            raise BadInput("no record on stdin; run `leanwright contract validate < record.json`")
        errors = validate(load_json(sys.stdin.buffer.read()))
        exit_code = 1 if errors else 0
    except BadInput as error:
        errors, exit_code = [str(error)], error.exit_code
    if as_json:
        _print_json({"valid": not errors, "errors": errors})
    else:
        click.echo("\n".join(errors) or "valid")
    sys.exit(exit_code)


@command.command("run")
@click.option(
    "--previous", type=click.File("rb"), help="The last handoff for this task, for the rerun guard."
)
@click.option("--hole-time", type=Duration(), default="30s", help="Of Lean's work on the error.")
@model_options
def run_record(previous: BinaryIO | None, hole_time: float, choice: Any) -> None:
    """Run the dispatch on stdin and print its handoff. Writes only its owned_files.

    Exits 0 if solved, 1 if stuck or out of time, 2 on a protocol error.
    """
    from pydantic import ValidationError

    from leanwright.commands.run_dispatch import run_dispatch
    from leanwright.contract import Handoff, load_json
    from leanwright.contract.validation import describe
    from leanwright.lean.project import project_root
    from leanwright.models import Models

    try:
        last = Handoff.model_validate(load_json(previous.read())) if previous else None
    except ValidationError as error:
        raise BadInput(f"--previous is not a handoff ({'; '.join(describe(error))})") from error
    models = Models(project_root(Path.cwd()), choice)
    text = b"" if sys.stdin.isatty() else sys.stdin.buffer.read()
    handoff = run_dispatch(text, last, hole_time, models=models)
    if usage := models.usage():
        click.echo("\n".join(usage.lines()), err=True)
    _print_json(handoff.to_json())
    sys.exit(_STOP_EXIT_CODES.get(handoff.stop_reason or "", int(handoff.status != "solved")))


@command.command("schema")
@click.argument("record", type=click.Choice(["dispatch", "handoff"]))
def print_schema(record: str) -> None:
    """Print a record's JSON Schema."""
    from leanwright.contract import json_schema

    _print_json(json_schema(record))


@command.group()
def baseline() -> None:
    """Notice when files change between reading and writing them."""


@baseline.command("record")
@_paths_argument
def record_baseline(paths: tuple[str, ...]) -> None:
    """Print a baseline of what the files hold now."""
    _print_json(baselines.record(paths).to_json())


@baseline.command("check")
@_baseline_option
@click.option("--only", metavar="PATH", multiple=True, help="Check just this file; may repeat.")
def check_baseline(stored: BinaryIO, only: tuple[str, ...]) -> None:
    """Compare files with a baseline. Exits 0 on a match, 3 on drift, 4 if one is unreadable."""
    found = baselines.check(_load_baseline(stored), only)
    _print_json(found.to_json())
    sys.exit(_CHECK_EXIT_CODES[found.result])


@baseline.command("advance")
@_baseline_option
@_paths_argument
def advance_baseline(stored: BinaryIO, paths: tuple[str, ...]) -> None:
    """Print the baseline with the named files recorded afresh."""
    _print_json(baselines.advance(_load_baseline(stored), paths).to_json())


def _load_baseline(stored: BinaryIO) -> baselines.Baseline:
    from pydantic import ValidationError

    from leanwright.contract import FileBaseline, load_json
    from leanwright.contract.validation import describe

    try:
        return FileBaseline.model_validate(load_json(stored.read())).to_baseline()
    except ValidationError as error:
        raise BadInput(
            f"--baseline is malformed ({'; '.join(describe(error))}); "
            "pass the output of `leanwright contract baseline record`"
        ) from error


def _print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))
