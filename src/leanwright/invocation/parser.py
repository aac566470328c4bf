"""The stages in order: tokens, types, coercions, cross rules. The first with errors is the last."""

import os
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from leanwright.invocation.coercions import coerce
from leanwright.invocation.commands import Flags, command_named
from leanwright.invocation.result import Option, ParseResult
from leanwright.invocation.rules import cross_errors, cross_warnings
from leanwright.invocation.tokens import read_tokens


def parse(
    command: str,
    tail: str,
    cwd: str | os.PathLike[str],
    defaults: Mapping[str, str] | None = None,
) -> ParseResult:
    """Parse all the text after a command's name. Bad text gives `errors`, never an exception.

    `defaults` maps flags to text that replaces the table's default and is checked as if typed.
    """
    table = command_named(command)
    tokens = read_tokens(table, tail)
    chosen = {**(defaults or {}), **tokens.flags}
    options, type_errors = _read_values(table.flags, chosen, typed=tokens.flags)
    result = ParseResult(command, tail, tokens.positionals, options)
    if errors := tokens.errors or type_errors:
        return replace(result, errors=errors)
    result = coerce(result, chosen)
    return replace(
        result,
        warnings=list(cross_warnings(result)),
        errors=list(cross_errors(result, Path(cwd))),
    )


def parse_words(
    command: str,
    words: Iterable[str],
    cwd: str | os.PathLike[str],
    defaults: Mapping[str, str] | None = None,
) -> ParseResult:
    """Parse arguments that a shell has already split."""
    return parse(command, shlex.join(words), cwd, defaults)


def _read_values(
    flags: Flags, chosen: Mapping[str, str], typed: Mapping[str, str]
) -> tuple[dict[str, Option], list[str]]:
    options, errors = {}, []
    for name, flag in flags.items():
        options[name] = Option(flag.default, "default", flag.enforcement)
        if name not in chosen:
            continue
        try:
            value = flag.kind.read(chosen[name])
        except ValueError as error:
            origin = "" if name in typed else " (set in leanwright.toml or a LEANWRIGHT_ variable)"
            errors.append(f"{name}{origin}: {error}")
        else:
            options[name] = Option(
                value, "explicit" if name in typed else "default", flag.enforcement
            )
    return options, errors
