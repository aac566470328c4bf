"""The model flags of the invocation tables, for the commands that click parses."""

import functools
from collections.abc import Callable
from typing import Any

import click

from leanwright.invocation.flags import FLAGS, MODEL_FLAGS
from leanwright.invocation.kinds import BOOL
from leanwright.state.settings import variable_for


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the flags, and hands them to the command as `choice: ModelChoice`."""

    @functools.wraps(command)
    def with_choice(**given: Any) -> None:
        from leanwright.models import ModelChoice

        values = {flag: given.pop(_parameter(flag)) for flag in MODEL_FLAGS}
        command(choice=ModelChoice.from_flags(values.__getitem__), **given)

    decorated: Callable[..., None] = with_choice
    for flag in reversed(MODEL_FLAGS):
        decorated = _option(flag)(decorated)
    return decorated


def _parameter(flag: str) -> str:
    return flag.removeprefix("--").replace("-", "_")


def _option(name: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    flag = FLAGS[name]

    def read(context: click.Context, parameter: click.Parameter, text: str | None) -> Any:
        try:
            return flag.default if text is None else flag.kind.read(text)
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    default = "" if flag.default is None else f" Default: {str(flag.default).lower()}."
    bare: dict[str, Any] = {"is_flag": False, "flag_value": "true"} if flag.kind is BOOL else {}
    return click.option(
        name,
        _parameter(name),
        metavar=flag.kind.label,
        envvar=variable_for(name),
        callback=read,
        help=flag.description + default,
        **bare,
    )
