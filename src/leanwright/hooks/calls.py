"""Finds the programs that shell text runs, seeing through `sudo`, `env`, `bash -c` and the like."""

import os
import re
import shlex
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import NamedTuple

from leanwright.hooks.arguments import read_arguments
from leanwright.hooks.shell import Command, Script, Subshell, split_script

_KEYWORDS = {"!", "{", "if", "then", "elif", "else", "while", "until", "do", "fi", "done", "}"}
_SHELLS = {"sh", "bash", "dash", "ksh", "zsh"}

# Programs that run their operands as a command, and which of their options take a value.
_WRAPPERS = {
    **dict.fromkeys(("builtin", "command", "nohup", "setsid"), ""),
    "doas": "-u -C",
    "env": "-u --unset -C --chdir -S --split-string",
    "exec": "-a",
    "nice": "-n --adjustment",
    "stdbuf": "-i -o -e",
    "sudo": "-u --user -g --group -h --host -p --prompt -C -D --chdir -R -r -t -T -U",
    "time": "-f --format -o --output",
    "timeout": "-k --kill-after -s --signal",
    "xargs": "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs",
}
_CHDIR_OPTIONS = {"env": ("-C", "--chdir"), "sudo": ("-D", "--chdir")}


class Call(NamedTuple):
    words: list[str]
    folder: Path
    assignments: tuple[str, ...]  # the NAME=value words in front of it or of its wrappers

    @property
    def program(self) -> str:
        return re.split(r"[/\\]", self.words[0])[-1].removesuffix(".exe") if self.words else ""

    def moved_to(self, *folders: str) -> "Call":
        # Unlike Path.expanduser, this leaves an unknown ~name as it is, as the shell does.
        return self._replace(folder=self.folder.joinpath(*map(os.path.expanduser, folders)))


def find_calls(text: str, folder: Path) -> Iterator[Call]:
    yield from _walk(split_script(text), Call([], folder, ()))


def _walk(script: Script, outer: Call) -> Generator[Call, None, Path]:
    """Yields the calls, and returns the folder in which the script ends."""
    for part in script:
        if isinstance(part, Subshell):
            yield from _walk(part.parts, outer)
            continue
        call = _unwrap(outer._replace(words=part.words))
        if call.program in ("cd", "pushd"):
            destination = read_arguments(call.words[1:], "").all_operands[:1] or ["~"]
            outer = outer.moved_to(*destination)
        elif call.program == "eval":
            folder = yield from _walk(split_script(" ".join(call.words[1:])), call)
            outer = outer._replace(folder=folder)
        elif call.program in _SHELLS:
            yield from _walk(split_script(_shell_input(call, part)), call)
        elif call.words:
            yield call
    return outer.folder


def _shell_input(shell: Call, command: Command) -> str:
    valued = "-o -O --rcfile --init-file"
    arguments = read_arguments(shell.words[1:], valued, stop_at_operand=True)
    if arguments.has("-c"):
        return "".join(arguments.all_operands[:1])
    runs_a_file = arguments.all_operands not in ([], ["-"]) and not arguments.has("-s")
    return "" if runs_a_file else "\n".join(command.stdin)


def _unwrap(call: Call) -> Call:
    while call.words:
        first, *rest = call.words
        if re.match(r"[A-Za-z_]\w*=", first):
            call = call._replace(words=rest, assignments=(*call.assignments, first))
        elif first in _KEYWORDS:
            call = call._replace(words=rest)
        elif first == "function" or (call.program == "lake" and rest[:1] == ["env"]):
            call = call._replace(words=rest[1:])
        elif call.program in _WRAPPERS:
            call = _wrapped_call(call)
        else:
            break
    return call


def _wrapped_call(wrapper: Call) -> Call:
    program = wrapper.program
    arguments = read_arguments(wrapper.words[1:], _WRAPPERS[program], stop_at_operand=True)
    words = arguments.all_operands
    if program == "timeout":
        words = words[1:]
    elif program == "command" and arguments.has("-v", "-V"):
        words = []
    elif program == "env" and (lines := arguments.values("-S", "--split-string")) and lines[0]:
        # Whatever follows the line belongs to its command, options included.
        at = next(i for i, word in enumerate(wrapper.words) if word.endswith(lines[0]))
        words = ["eval", lines[0], shlex.join(wrapper.words[at + 1 :])]
    elif program == "env" and words[:1] == ["-"]:
        words = words[1:]
    return wrapper._replace(words=words).moved_to(
        *arguments.values(*_CHDIR_OPTIONS.get(program, ()))
    )
