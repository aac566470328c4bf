"""The model flags of the invocation tables, for the commands that click parses."""

import functools
from collections.abc import Callable, Collection
from typing import Any

import click

from leanwright.invocation.flags import FLAGS, MODEL_FLAGS, ONE_CALL_FLAGS, ONE_MODEL_FLAGS
from leanwright.invocation.kinds import BOOL
from leanwright.state.settings import variable_for


def _with_flags(flags: Collection[str], command: Callable[..., None]) -> Callable[..., None]:
    """Adds the flags, and hands them to the command as `choice: ModelChoice`."""

    @functools.wraps(command)
    def with_choice(**given: Any) -> None:
        from leanwright.models import ModelChoice

        values = {flag: given.pop(_parameter(flag)) for flag in flags}
        command(choice=ModelChoice.from_flags(values.__getitem__), **given)

    decorated: Callable[..., None] = with_choice
    for flag in reversed(list(flags)):
        decorated = _option(flag)(decorated)
    return decorated


model_options = functools.partial(_with_flags, MODEL_FLAGS)
one_model_options = functools.partial(_with_flags, ONE_MODEL_FLAGS)
one_call_options = functools.partial(_with_flags, ONE_CALL_FLAGS)


def _parameter(flag: str) -> str:
    return flag.removeprefix("--").replace("-", "_")


def read_as(name: str) -> Callable[[click.Context, click.Parameter, str | None], Any]:
    """A callback that checks a value as the tables check that flag's."""
    flag = FLAGS[name]

    def read(context: click.Context, parameter: click.Parameter, text: str | None) -> Any:
        try:
            return flag.default if text is None else flag.kind.read(text)
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    return read


def _option(name: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    flag = FLAGS[name]
    default = "" if flag.default is None else f" Default: {str(flag.default).lower()}."
    bare: dict[str, Any] = {"is_flag": False, "flag_value": "true"} if flag.kind is BOOL else {}
    return click.option(
        name,
        _parameter(name),
        metavar=flag.kind.label,
        envvar=variable_for(name),
        callback=read_as(name),
        help=flag.description + default,
        **bare,
    )
