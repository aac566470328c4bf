"""Questions for the person at a terminal. With nobody there, each has its answer at once."""

import sys
from collections.abc import Sequence
from typing import Any, TypeVar

import click

Answer = TypeVar("Answer", bound=str)


def has_terminal() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stderr))


def choose(question: str, answers: Sequence[Answer], unattended: Answer) -> Answer:
    """Enter alone takes the first answer. With no terminal, the answer is `unattended`."""
    if not has_terminal():
        return unattended
    chosen: Answer = _prompt(question, type=click.Choice(answers), default=answers[0])
    return chosen


def confirm(question: str, default: bool = False) -> bool:
    """`default` is what Enter alone means. With no terminal, the answer is no."""
    hint, enter = ("Y/n", "y") if default else ("y/N", "n")
    return has_terminal() and bool(
        _prompt(f"{question} [{hint}]", type=click.BOOL, default=enter, show_default=False)
    )


def ask(question: str) -> str:
    """One line of free text, which is empty with no terminal."""
    return str(_prompt(question, default="", show_default=False)).strip() if has_terminal() else ""


def _prompt(question: str, **settings: Any) -> Any:
    """Ctrl-C and Ctrl-D both raise `KeyboardInterrupt`, which ends a run as `user-stop`."""
    try:
        return click.prompt(question, err=True, **settings)
    except click.Abort:
        raise KeyboardInterrupt from None
