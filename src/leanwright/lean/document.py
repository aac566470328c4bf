"""A file held open in a warm driver. Fast, and never trusted for a verdict."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from inspect import cleandoc
from typing import Any, Literal

from leanwright.errors import BadInput
from leanwright.lean.clock import WorkClock
from leanwright.lean.driver_process import Driver, Reply, Stopped
from leanwright.lean.holes import Attempt, Command, Hole, State, Status, Subgoal
from leanwright.lean.imports import FILE_SECONDS, load_imports, read_header
from leanwright.lean.project import Project
from leanwright.lean.syntax import Syntax, UnparsableText
from leanwright.lean.wire import Enclosing, Message, messages_of, span_of
from leanwright.source.text import Position, Source
from leanwright.state.phases import phase

QUERY_SECONDS = 30.0
TACTIC_MEMORY = 2 * 2**30
"""What tactics may add to the memory that opening the file took."""
TRY_THIS = re.compile(r"Try this:\s*(?:\[apply\])?(.*)", re.S)


class Document:
    """For one thread at a time. A driver that dies is replaced at the next request."""

    @phase("open")
    def __init__(self, project: Project, source: Source, skip_proofs: bool = True) -> None:
        self.project, self.source, self.skip_proofs = project, source, skip_proofs
        self.commands: list[Command] = []
        self._driver = Driver(project)
        self._generation = 0
        self._past_seconds = 0.0
        self._made: list[int] = []
        self._opened: Reply = {}
        try:
            self.header = read_header(self._driver, source)
            for error in (message for message in self.header.messages if message.is_error):
                place = f"{project.name_of(source.path)}:{error.start.line}"
                raise BadInput(f"{place}: {error.summary}; fix the file's imports first")
            self.setup = project.setup(source.path, self.header.lake)
            load_imports(self._driver, project, source, self.setup, ranges=True)
            self.update(source, skip_proofs)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._driver.close()

    def memory(self) -> int:
        return self._driver.memory() if self._driver.alive else 0

    def clock(self) -> WorkClock:
        return WorkClock(lambda: self._past_seconds + self._driver.processor_seconds())

    @property
    def holes(self) -> list[Hole]:
        return [hole for command in self.commands for hole in command.holes]

    @property
    def messages(self) -> list[Message]:
        return [*self.header.messages, *(m for c in self.commands for m in c.messages)]

    def accepts(self, source: Source) -> bool:
        """Whether `update` can take this text: a driver serves one import header."""
        if not self._driver.alive:
            return False
        return source.path == self.source.path and read_header(self._driver, source) == self.header

    @phase("open")
    def update(self, source: Source, skip_proofs: bool) -> None:
        """Elaborates again from the first changed command on. Earlier states are lost."""
        self.source, self.skip_proofs = source, skip_proofs
        self.header = read_header(self._driver, source)
        self._open()
        self.commands = self._commands(self._opened, lambda: self._opened, first=0)

    def _open(self) -> None:
        self._generation += 1
        self._made.clear()
        machine_limit = self._driver.memory_limit = Driver.machine_limit()
        self._opened = self._driver.request(
            "open", FILE_SECONDS, text=self.source.text, skip_proofs=self.skip_proofs
        )
        self._driver.memory_limit = min(machine_limit, self._driver.memory() + TACTIC_MEMORY)

    def request(
        self, op: str, state: State | None = None, timeout: float = QUERY_SECONDS, **fields: Any
    ) -> Reply:
        if not self._driver.alive:
            self._past_seconds += self._driver.processor_seconds()
            self._driver = Driver(self.project)
            load_imports(self._driver, self.project, self.source, self.setup, ranges=True)
            self._open()
        if state is not None:
            if state.generation != self._generation:
                state.id, state.generation = state.replay(), self._generation
            fields["state"] = state.id
        return self._driver.request(op, timeout, **fields)

    def release(self) -> None:
        """Frees every state but those of the file's own holes."""
        if self._made and self._driver.alive:
            self.request("release", states=self._made)
            self._generation += 1
        self._made = []

    def attempt(
        self,
        state: State,
        tactic: str,
        timeout: float,
        *,
        keep: bool = False,
        explain: bool = False,
        kernel: bool = False,
        audit: bool = False,
        suggest: bool = False,
        by_work: bool = True,
        heartbeats: int | None = None,
    ) -> Attempt:
        """The flags are those of `attempt` in `driver/Driver/Attempt.lean`."""
        flags = dict(keep=keep, explain=explain, kernel=kernel, audit=audit, suggest=suggest)  # noqa: C408
        try:
            reply = self.request(
                "attempt",
                state,
                timeout,
                by_work=by_work,
                tactic=tactic,
                heartbeats=heartbeats,
                **flags,
            )
        except Stopped as stopped:
            return Attempt(tactic, stopped.outcome, messages=(str(stopped),))
        messages = tuple(message.text for message in messages_of(reply))
        seconds = reply["nanoseconds"] / 1e9
        if "ok" not in reply:
            status: Status = "timeout" if reply.get("exhausted") else "error"
            said = (reply["syntax_error"],) if "syntax_error" in reply else messages
            return Attempt(
                tactic, status, messages=said, lean_seconds=seconds, heartbeats=reply["heartbeats"]
            )
        subgoals = []
        for index, goal in enumerate(reply["goals"]):
            self._made.append(goal["state"])
            child = State(
                goal["state"], self._generation, partial(self._redo, state, tactic, index)
            )
            subgoals.append(Subgoal(child, goal["key"], goal["count"], goal["size"], goal["tag"]))
        return Attempt(
            tactic,
            "open" if reply["remaining"] else "closed",
            tuple(subgoals),
            tuple(reply["shown"]),
            messages,
            tuple(reply["suggestions"]) or _suggested(messages if suggest else ()),
            tuple(dict.fromkeys(reply["unfinished"])),
            reply["recursive"],
            seconds,
            reply["heartbeats"],
        )

    def _redo(self, parent: State, tactic: str, index: int) -> int:
        subgoals = self.attempt(parent, tactic, QUERY_SECONDS, keep=True).subgoals
        if index >= len(subgoals):
            raise Stopped("crashed", f"`{tactic}` gave another result after Lean was restarted")
        return subgoals[index].state.id

    def derive(self, op: str, state: State, **fields: Any) -> State:
        """The state that a request makes from another."""

        def make() -> int:
            self._made.append(made := int(self.request(op, state, **fields)["state"]))
            return made

        return State(make(), self._generation, make)

    def show(self, state: State) -> str:
        return str(self.request("show", state)["text"])

    def parse(
        self, text: str, category: Literal["tactics", "term", "commands"], at: State | Command
    ) -> Syntax:
        if isinstance(at, State):
            reply = self.request("parse", at, text=text, category=category)
        else:
            reply = self.request("parse", command=at.index, text=text, category=category)
        if "syntax_error" in reply:
            raise UnparsableText(reply["syntax_error"])
        return Syntax.from_wire(reply["tree"], text)

    def elaborate(
        self, command: Command, text: str, timeout: float, lint: bool = False, audit: bool = False
    ) -> list[Command]:
        """Elaborates `text` as if it stood from `command.begin` to the end of the file.

        The open file stays as it is. Raises `Stopped` on a timeout or a crash.
        """

        def run() -> Reply:
            reply = self.request(
                "elab",
                None,
                timeout,
                by_work=True,
                command=command.index,
                text=text,
                lint=lint,
                audit=audit,
            )
            self._made += [hole["state"] for c in reply["commands"] for hole in c["holes"]]
            return reply

        return self._commands(run(), run, command.index)

    def _commands(self, reply: Reply, again: Callable[[], Reply], first: int) -> list[Command]:
        def state(position: int, index: int, hole: Reply) -> State:
            def replay() -> int:
                return int(again()["commands"][position]["holes"][index]["state"])

            return State(hole["state"], self._generation, replay)

        return [
            Command(
                first + position,
                data["kind"],
                data["namespace"],
                Position(*data["from"]),
                *span_of(data),
                _holes(
                    first + position,
                    [(hole, state(position, i, hole)) for i, hole in enumerate(data["holes"])],
                ),
                messages_of(data),
                data["heartbeats"],
                frozenset(data.get("axioms", ())),
                frozenset(data.get("twins", ())),
            )
            for position, data in enumerate(reply["commands"])
        ]


def _suggested(messages: Iterable[str]) -> tuple[str, ...]:
    """Before Lean 4.25 a suggestion is only to be had from its message."""
    found = (TRY_THIS.match(message) for message in messages)
    return tuple(cleandoc(match[1]).strip() for match in found if match)


def _holes(command: int, captures: Iterable[tuple[Reply, State]]) -> tuple[Hole, ...]:
    by_token: dict[tuple[Position, Position], list[tuple[Reply, State]]] = {}
    for data, state in captures:
        by_token.setdefault(span_of(data), []).append((data, state))
    return tuple(
        Hole(
            *span,
            declaration=re.sub(r"^(.*\.)?_example$", "example", group[0][0]["declaration"]),
            command=command,
            is_proof=all(data["is_proof"] for data, _ in group),
            open_goals=max(data["open_goals"] for data, _ in group),
            path=tuple(Enclosing(node["kind"], *span_of(node)) for node in group[0][0]["path"]),
            states=tuple(state for _, state in group),
        )
        for span, group in sorted(by_token.items())
    )
