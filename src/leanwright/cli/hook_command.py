"""`leanwright hook EVENT`: the entry point of the plugin's hooks."""

import json
import os
import sys

import click

from leanwright.hooks.event import Event, read_event

BLOCK = 2


def _user_prompt_submit(event: Event) -> None:
    from leanwright.hooks.prompt import answer_prompt

    if answer := answer_prompt(event):
        click.echo(json.dumps(answer))


def _pre_tool_use(event: Event) -> None:
    from leanwright.hooks.guardrails import refusal

    if reason := refusal(event, os.environ):
        click.echo(reason, err=True)
        sys.exit(BLOCK)


HOOKS = {"UserPromptSubmit": _user_prompt_submit, "PreToolUse": _pre_tool_use}


# Arguments are checked by hand: click's usage errors exit 2, which a host reads as "block".
@click.command("hook", context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="EVENT", nargs=-1)
def command(words: tuple[str, ...]) -> None:
    """Answer a plugin hook, whose JSON arrives on stdin.

    EVENT is UserPromptSubmit (checks a /lean4: command's arguments) or PreToolUse (stops git
    commands that would lose work).
    """
    hook = HOOKS.get(" ".join(words))
    if hook is None:
        raise click.ClickException(f"name one event: {' or '.join(HOOKS)}")
    try:
        hook(read_event())
    except Exception as error:  # a fault of ours must never stop the user's work
        click.echo(f"leanwright: the hook failed and checked nothing ({error!r})", err=True)
