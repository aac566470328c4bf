"""What the commands' fronts share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from leanwright.cli.collector import imports_are_done
from leanwright.errors import BadInput
from leanwright.invocation import (
    ParseResult,
    duration_seconds,
    parse_words,
    resolved_inputs,
)
from leanwright.state.settings import flag_defaults

if TYPE_CHECKING:
    from pydantic import BaseModel

    from leanwright.commands.each_file import FileFailure
    from leanwright.lean.workspace import Workspace

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(1),
    help="Drivers to run at once. Default: what cores and memory allow.",
)
native_option = click.option(
    "--allow-native",
    is_flag=True,
    envvar="LEANWRIGHT_ALLOW_NATIVE",
    help="Admit native_decide and bv_decide.",
)


class Duration(click.ParamType[float]):
    name = "duration"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        try:
            return duration_seconds(value)
        except ValueError:
            self.fail(f"{value!r} is not a duration; write it as 30s, 5m or 2h", param, ctx)


def workspace_for(target: str | None, jobs: int | None = None) -> "Workspace":
    from leanwright.commands.scope import anchor
    from leanwright.lean.workspace import Workspace

    imports_are_done()
    workspace = Workspace(anchor(target), jobs)
    if jobs is None and (configured := flag_defaults(workspace.project.root).get("--jobs")):
        workspace.jobs = jobs = click.IntRange(1)(configured)
    if jobs and workspace.jobs < jobs:
        click.echo(f"Memory allows {workspace.jobs} of the {jobs} jobs asked for.", err=True)
    return workspace


def hole_time_for(workspace: "Workspace", given: float | None) -> float:
    """The flag's value, or else the configured one, or else the default."""
    from leanwright.commands.options import ProvingOptions

    if given is not None:
        return given
    configured = flag_defaults(workspace.project.root).get("--hole-time")
    return Duration()(configured or f"{ProvingOptions.hole_time}s")


def table_command(name: str) -> Callable[[Callable[[ParseResult], None]], click.Command]:
    """A command whose flags come from the invocation tables, not from click."""

    def decorate(action: Callable[[ParseResult], None]) -> click.Command:
        class TableCommand(click.Command):
            def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
                ctx.params["words"] = args
                return []

        return TableCommand(name, callback=lambda words: action(_parsed(name, words)))

    return decorate


def _parsed(name: str, words: list[str]) -> ParseResult:
    parsed = parsed_with_settings(name, words)
    click.echo(resolved_inputs(parsed), err=parsed.value("--json"))
    return parsed


def parsed_with_settings(name: str, words: list[str]) -> ParseResult:
    from leanwright.commands.scope import anchor
    from leanwright.lean.project import project_root

    target = next(iter(parse_words(name, words, Path.cwd()).positionals.values()), None)
    parsed = parse_words(name, words, Path.cwd(), flag_defaults(project_root(anchor(target))))
    if parsed.errors:
        raise BadInput("\n       ".join(parsed.errors))
    return parsed


def finish(
    result: "BaseModel",
    as_json: bool,
    lines: Sequence[str],
    exit_code: int,
    failures: Sequence["FileFailure"] = (),
) -> NoReturn:
    if as_json or lines:
        click.echo(result.model_dump_json(indent=2) if as_json else "\n".join(lines))
    for failure in failures:
        click.echo(f"error: {failure.message}", err=True)
    raise SystemExit(exit_code)


def indent(text: str, columns: int = 4) -> str:
    return "\n".join(" " * columns + line for line in text.split("\n"))
