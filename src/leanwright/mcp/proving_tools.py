"""The tools that search for proofs. What they write has passed the gate."""

import json
from collections.abc import Callable
from typing import Annotated, Any, Literal

from mcp.server import MCPServer
from mcp.types import CallToolResult
from pydantic import BaseModel, Field, ValidationError

from leanwright import contract
from leanwright.commands import autoprove as proving
from leanwright.commands import disprove as refuting
from leanwright.commands import fill_hole as filling
from leanwright.commands import golf as golfing
from leanwright.commands import refactor as refactoring
from leanwright.commands import repair as repairing
from leanwright.commands import run_dispatch as dispatching
from leanwright.commands.golf_result import GolfOptions, GolfProgress, GolfResult, Size
from leanwright.commands.options import DeepOptions, ProvingOptions
from leanwright.commands.refactor_result import Chosen, RefactorOptions, RefactorResult
from leanwright.commands.repair_result import (
    DeclarationResult,
    RepairOptions,
    RepairProgress,
    RepairResult,
)
from leanwright.commands.scope import PLACE
from leanwright.commands.summary import HoleResult, Progress, Summary
from leanwright.commands.turns import followed_line, turn
from leanwright.contract.validation import describe
from leanwright.errors import BadInput
from leanwright.invocation import duration_seconds
from leanwright.mcp.reading_tools import Column, Line
from leanwright.mcp.replies import WRITES, reply, require_small
from leanwright.mcp.session import Call, Say, Session
from leanwright.source.text import Source
from leanwright.state.settings import flag_defaults

HoleTime = Annotated[
    float | None, Field(gt=0, le=3600, description="Seconds of search for each hole.")
]


class Told(Progress):
    def __init__(self, say: Say) -> None:
        self._say = say

    def working_on(self, hole: HoleResult) -> None:
        self._say(f"searching {hole.file}:{hole.line} {hole.declaration}")

    def hole_filled(self, hole: HoleResult) -> None:
        self._say(f"{hole.outcome} {hole.file}:{hole.line} {hole.declaration}")


class ToldOfRepairs(RepairProgress):
    def __init__(self, say: Say) -> None:
        self._say = say

    def file_ended(self, file: str, results: list[DeclarationResult]) -> None:
        self._say(f"{file}: {sum(result.outcome != 'stuck' for result in results)} mended")


class ToldOfGolf(GolfProgress):
    def __init__(self, say: Say) -> None:
        self._say = say

    def file_ended(self, file: str, before: Size, after: Size) -> None:
        self._say(f"{file}: {before.tokens} to {after.tokens} tokens")


def register(server: MCPServer[Any], session: Session) -> None:
    workspace = session.workspace

    def seconds(hole_time: float | None) -> float:
        configured = flag_defaults(session.root).get("--hole-time")
        try:
            return hole_time or duration_seconds(configured or f"{ProvingOptions.hole_time}s")
        except ValueError as error:
            raise BadInput(f"hole-time is set to {configured!r}; write it as 30s or 5m") from error

    def options(hole_time: float | None, dry_run: bool, **others: Any) -> ProvingOptions:
        others |= {"allow_native": session.allow_native, "models": session.models()}
        return ProvingOptions(seconds(hole_time), dry_run=dry_run, **others)

    async def as_sent(file: str) -> Source:
        """Read before the call queues, since its line number refers to this text."""
        return await session.at_once(lambda: Source.read(session.lean_file(file)))

    async def in_turn(
        call: Call, target: str, command: Callable[[str, Say], BaseModel]
    ) -> CallToolResult:
        place = PLACE.fullmatch(target)
        seen = await as_sent(place.group(1)) if place else None

        def work(say: Say) -> BaseModel:
            text, scope = session.target(target, writes=True)
            with turn(scope.files):
                if place and seen:
                    line = followed_line(seen, Source.read(seen.path), int(place.group(2)))
                    text = f"{seen.path}:{line}{target[place.end(2) :]}"
                return command(text, say)

        return reply(await session.search(call, work))

    @server.tool(annotations=WRITES)
    async def fill_hole(
        file: str,
        line: Line,
        proof: str,
        call: Call,
        declaration: Annotated[str, Field(description="Finds the hole if it has moved.")] = "",
        column: Column = None,
        salvage: Annotated[
            bool, Field(description="Repair or search the steps that fail.")
        ] = False,
        hole_time: HoleTime = None,
        dry_run: bool = False,
    ) -> Annotated[CallToolResult, filling.Filled]:
        """Puts `proof` (tactics or a term) in the hole on `line`. It may be a sketch: search closes
        each `sorry` in it. Written only if all close and the kernel agrees; otherwise the reply has
        the open goals or errors. Safe to call in parallel on one file."""
        seen, place = await as_sent(file), filling.Place(line, column, declaration)

        def work(say: Say) -> filling.Filled:
            session.target(file, writes=True)
            chosen = options(hole_time, dry_run)
            return filling.fill_hole(workspace, seen, place, proof, chosen, Told(say), salvage)

        return reply(await session.search(call, work))

    @server.tool(annotations=WRITES)
    async def autoprove(
        call: Call,
        target: str = "",
        hole_time: HoleTime = None,
        deep: Literal["never", "stuck", "always"] = "stuck",
        commit: bool = False,
        dry_run: bool = False,
    ) -> Annotated[CallToolResult, Summary]:
        """Fills the holes of `target` by search, and reports false ones. `deep` says when it may
        invent helper lemmas."""

        def command(text: str, say: Say) -> Summary:
            chosen = options(hole_time, dry_run, commit=commit, deep=DeepOptions(deep))
            return proving.autoprove(workspace, text, chosen, Told(say))

        return await in_turn(call, target, command)

    @server.tool(annotations=WRITES)
    async def repair(
        call: Call,
        target: str = "",
        upgrade: bool = False,
        hole_time: HoleTime = None,
        dry_run: bool = False,
    ) -> Annotated[CallToolResult, RepairResult]:
        """Mends the broken proofs of `target`. `upgrade` also mends what a version bump broke."""

        def command(text: str, say: Say) -> RepairResult:
            chosen = RepairOptions(options(hole_time, dry_run), upgrade)
            return repairing.repair(workspace, text, chosen, ToldOfRepairs(say))

        return await in_turn(call, target, command)

    @server.tool(annotations=WRITES)
    async def golf(
        call: Call,
        target: str = "",
        search: Literal["quick", "off", "full"] = "quick",
        max_delegates: Annotated[int, Field(ge=1, description="Files at once.")] = 2,
        dry_run: bool = False,
    ) -> Annotated[CallToolResult, GolfResult]:
        """Shortens the finished proofs of `target`, with tokens and heartbeats before and after."""

        def command(text: str, say: Say) -> GolfResult:
            chosen = GolfOptions(search, dry_run, max_delegates, seconds(None), session.models())
            return golfing.golf(workspace, text, chosen, ToldOfGolf(say))

        return await in_turn(call, target, command)

    @server.tool(annotations=WRITES)
    async def refactor(
        call: Call,
        target: str = "",
        apply: Annotated[tuple[str, ...], Field(description="Ids from an earlier plan.")] = (),
        scope: Literal["file", "changed"] | None = None,
        search: Literal["quick", "full"] = "quick",
        extract_helpers: bool = True,
    ) -> Annotated[CallToolResult, RefactorResult]:
        """Plans citing the library in `target`, and turning its repeated or long subproofs into
        lemmas. Writes only the changes named in `apply`."""

        def command(text: str, _: Say) -> RefactorResult:
            chosen = RefactorOptions(scope, search, extract_helpers, not apply, session.models())
            return refactoring.refactor(workspace, target and text, chosen, Chosen(apply))

        return await in_turn(call, target, command)

    @server.tool(annotations=WRITES)
    async def disprove(
        target: str,
        call: Call,
        hole_time: HoleTime = None,
        commit: bool = False,
        dry_run: bool = False,
    ) -> Annotated[CallToolResult, refuting.Disproof]:
        """Looks for a counterexample to one theorem, and writes its certified negation after it.
        INCONCLUSIVE is no evidence that the theorem is true."""

        def command(text: str, _: Say) -> refuting.Disproof:
            chosen = refuting.DisproveOptions(
                seconds(hole_time), commit, dry_run, session.allow_native
            )
            return refuting.disprove(workspace, text, chosen)

        return await in_turn(call, target, command)

    @server.tool(annotations=WRITES)
    async def run_dispatch(
        dispatch: dict[str, Any],
        call: Call,
        previous: dict[str, Any] | None = None,
        hole_time: HoleTime = None,
    ) -> CallToolResult:
        """Answers a run-contract/v1 dispatch with a handoff. `previous` is the last handoff for
        this task. A worker writes only its `owned_files`, and `proof-repair` none."""

        def work(_: Say) -> dict[str, Any]:
            require_small([dispatch, previous])
            for path in _paths_in(dispatch.get("file_baseline")):
                is_dependency = ".lake" in session.inside(path).relative_to(session.root).parts
                if is_dependency and dispatch.get("owned_files"):
                    raise BadInput(f"{path} is in a dependency; work in a file of your own")
            try:
                last = contract.Handoff.model_validate(previous) if previous else None
            except ValidationError as error:
                reasons = "; ".join(describe(error))
                raise BadInput(f"`previous` is not a handoff ({reasons})") from error
            return dispatching.run_dispatch(
                json.dumps(dispatch), last, seconds(hole_time), models=session.models()
            ).to_json()

        return reply(await session.search(call, work))


def _paths_in(baseline: object) -> list[str]:
    """A malformed baseline is left for the contract to answer."""
    files = baseline.get("files") if isinstance(baseline, dict) else None
    entries = (
        [entry for entry in files if isinstance(entry, dict)] if isinstance(files, list) else []
    )
    return [entry["path"] for entry in entries if isinstance(entry.get("path"), str)]
