"""What people read: a command's help, and the summary of its resolved inputs."""

import textwrap

from leanwright.invocation.commands import command_named
from leanwright.invocation.flags import PROMISES, Flag
from leanwright.invocation.kinds import BOOL
from leanwright.invocation.result import ParseResult, spell
from leanwright.invocation.rules import ignored_flags

_WIDTH = 100


def resolved_inputs(result: ParseResult) -> str:
    given = {
        **result.positionals,
        **{flag: o.value for flag, o in result.options.items() if o.source == "explicit"},
    }
    ignored = ignored_flags(result)
    defaults = " ".join(
        f"{flag}={spell(option.value)}"
        for flag, option in result.options.items()
        if option.source == "default"
    )
    return "\n".join(
        [
            "Resolved Inputs",
            *(
                f"  {name}: {spell(value)}{' (ignored in this run)' if name in ignored else ''}"
                for name, value in given.items()
            ),
            *(f"  {note}" for note in result.coercions),
            *textwrap.wrap(
                defaults,
                _WIDTH,
                initial_indent="  defaults: ",
                subsequent_indent="    ",
                break_long_words=False,
                break_on_hyphens=False,
            ),
            *(f"  warning: {warning}" for warning in result.warnings),
            *(f"  error: {error}" for error in result.errors),
        ]
    )


def help_text(command: str) -> str:
    table = command_named(command)
    usage, argument = f"Usage: leanwright {command}", []
    if positional := table.positional:
        name = positional.name.upper()
        usage += f" {name}" if positional.required else f" [{name}]"
        argument = [f"  {name}  {positional.description}", ""]
    classes = {flag.enforcement for flag in table.flags.values()}
    return "\n".join(
        [
            f"{usage} [FLAGS]",
            "",
            f"  {table.summary}",
            "",
            *argument,
            "Flags:",
            *(_flag_help(name, flag) for name, flag in table.flags.items()),
            "",
            "A DURATION is like 90s, 10m or 2h; a bare number means minutes.",
            "",
            "Enforcement:",
            *(f"  {name:<19}{promise}" for name, promise in PROMISES.items() if name in classes),
        ]
    )


def _flag_help(name: str, flag: Flag) -> str:
    shape = f"{name}[=BOOL]" if flag.kind is BOOL else f"{name}={flag.kind.label}"
    facts = f"[default: {spell(flag.default)}; {flag.enforcement}]"
    gap = "  " if len(f"  {shape}  {facts}") <= _WIDTH else "\n      "
    return f"  {shape}{gap}{facts}\n      {flag.description}"
