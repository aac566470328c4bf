"""The first stage: from a tail to the text of each flag and of the positional."""

import shlex
from collections import deque
from typing import NamedTuple

from leanwright.invocation.commands import COMMANDS, Command
from leanwright.invocation.kinds import BOOL, BOOL_WORDS
from leanwright.invocation.suggest import did_you_mean


class Tokens(NamedTuple):
    positionals: dict[str, str]
    flags: dict[str, str]
    errors: list[str]


def split_tail(tail: str) -> list[str]:
    return shlex.split(tail.strip())


def read_tokens(command: Command, tail: str) -> Tokens:
    tokens = Tokens({}, {}, [])
    try:
        words = deque(split_tail(tail))
    except ValueError as error:
        tokens.errors.append(
            f"cannot split the arguments ({str(error).lower()}); "
            'put text that has an apostrophe or a backslash in double quotes, like "Zorn\'s lemma"'
        )
        return tokens
    while words:
        word = words.popleft()
        if word.startswith("--"):
            _read_flag(command, word, words, tokens)
        else:
            _read_positional(command, word, tokens)
    return tokens


def _read_flag(command: Command, word: str, rest: deque[str], tokens: Tokens) -> None:
    name, equals, text = word.partition("=")
    value_follows = not equals and bool(rest) and not rest[0].startswith("--")
    if name not in command.flags:
        tokens.errors.append(_unknown_flag(command, name))
        if value_follows:
            rest.popleft()  # most likely its value, which would otherwise be a second error
    elif equals:
        tokens.flags[name] = text
    elif command.flags[name].kind is BOOL:
        takes_next = value_follows and rest[0].lower() in BOOL_WORDS
        tokens.flags[name] = rest.popleft() if takes_next else "true"
    elif value_follows:
        tokens.flags[name] = rest.popleft()
    else:
        tokens.errors.append(f"{name} needs a value: {name}={command.flags[name].kind.label}")


def _read_positional(command: Command, word: str, tokens: Tokens) -> None:
    if command.positional is None:
        tokens.errors.append(f"unexpected argument {word!r}; this command takes only flags")
    elif tokens.positionals:
        tokens.errors.append(
            f"unexpected argument {word!r}; give one {command.positional.name}, "
            "in quotes if it has spaces"
        )
    else:
        tokens.positionals[command.positional.name] = word


def _unknown_flag(command: Command, name: str) -> str:
    if name.startswith("--no-") and (plain := name.replace("no-", "", 1)) in command.flags:
        kind = command.flags[plain].kind
        return f"unknown flag {name!r}; write {plain}={'false' if kind is BOOL else kind.label}"
    owners = [owner for owner, other in COMMANDS.items() if name in other.flags]
    advice = (
        f"it belongs to {', '.join(owners)}"
        if owners
        else "`leanwright COMMAND --help` lists the flags"
    )
    return f"unknown flag {name!r}{did_you_mean(name, command.flags)}; {advice}"
