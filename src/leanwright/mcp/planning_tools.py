"""Counters, shared memory and rounds, for an agent that plans a proof itself. No Lean runs here."""

from collections.abc import Callable
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.types import CallToolResult
from pydantic import BaseModel, Field
from pydantic_core import to_jsonable_python

from leanwright.commands import host_cycle, host_round
from leanwright.mcp.replies import READS, WRITES, reply, require_small
from leanwright.mcp.session import Session
from leanwright.rounds.memory import CHANNELS, Memory
from leanwright.rounds.subject import Report
from leanwright.state.counters import Limits

Count = Annotated[int, Field(ge=1)]
Natural = Annotated[int, Field(ge=0)]
Channel = Annotated[str, Field(json_schema_extra={"enum": list(CHANNELS)})]
Json = dict[str, Any]


def register(server: MCPServer[Any], session: Session) -> None:
    root = session.state_root

    async def remember(work: Callable[[Memory], BaseModel | Json], *sent: object) -> CallToolResult:
        def run() -> BaseModel | Json:
            require_small(to_jsonable_python(sent))
            return work(session.memory())

        return reply(await session.at_once(run))

    @server.tool(annotations=WRITES)
    async def cycle_start(
        max_cycles: Count = Limits.max_cycles,
        max_stuck_cycles: Count = Limits.max_stuck_cycles,
        runtime_seconds: Natural = int(Limits.runtime_seconds),
        max_deep_per_cycle: Natural = Limits.max_deep_per_cycle,
        max_consecutive_deep_cycles: Count = Limits.max_consecutive_deep_cycles,
    ) -> Annotated[CallToolResult, host_cycle.Standing]:
        """Starts the counters of a proving loop that you run yourself."""
        limits = Limits(
            max_cycles,
            max_stuck_cycles,
            runtime_seconds,
            max_deep_per_cycle,
            max_consecutive_deep_cycles,
        )
        return reply(await session.at_once(lambda: host_cycle.start(root("cycles"), limits)))

    @server.tool(annotations=WRITES)
    async def cycle_record(
        run_id: str, event: host_cycle.Event
    ) -> Annotated[CallToolResult, host_cycle.Standing]:
        """`progress` or `stuck` ends a cycle; `deep` asks for a deep attempt. Stop when the reply
        has a `stop_reason`."""
        return reply(
            await session.at_once(lambda: host_cycle.record(root("cycles"), run_id, event))
        )

    @server.tool(annotations=WRITES)
    async def memory_init(problem_id: str, meta: Json | None = None) -> CallToolResult:
        """Creates the memory that the provers of one problem share. Erases nothing."""
        return await remember(lambda memory: memory.memory_init(problem_id, meta), problem_id, meta)

    @server.tool(annotations=WRITES)
    async def memory_append(problem_id: str, channel: Channel, record: Json) -> CallToolResult:
        """Adds a record to a problem's memory."""
        return await remember(
            lambda memory: memory.memory_append(problem_id, channel, record), problem_id, record
        )

    @server.tool(annotations=READS)
    async def memory_search(
        problem_id: str,
        query: str,
        channels: list[Channel] | None = None,
        limit_per_channel: Count = 10,
    ) -> CallToolResult:
        """Ranks a problem's records by the words of `query`."""
        return await remember(
            lambda memory: memory.memory_search(problem_id, query, channels, limit_per_channel),
            problem_id,
            query,
        )

    @server.tool(annotations=WRITES)
    async def branch_update(problem_id: str, branch_id: str, state: Json) -> CallToolResult:
        """Records a choice or a backtrack in a problem's memory."""
        return await remember(
            lambda memory: memory.branch_update(problem_id, branch_id, state), branch_id, state
        )

    @server.tool(annotations=WRITES)
    async def round_start(
        problem_id: str, goal: str, plans: list[host_round.ScreenedPlan], depth: Natural = 0
    ) -> Annotated[CallToolResult, host_round.Started]:
        """Opens a round on plans that you tried and could not finish. Give each brief of the reply
        to one subagent. Refuses a plan that has already failed."""
        return await remember(
            lambda memory: host_round.start_round(memory, problem_id, goal, plans, depth),
            goal,
            plans,
        )

    @server.tool(annotations=WRITES)
    async def round_finish(
        problem_id: str, reports: list[Report]
    ) -> Annotated[CallToolResult, host_round.Finished]:
        """Closes a round with one report for each plan. If all failed, says what they share."""
        return await remember(
            lambda memory: host_round.finish_round(memory, problem_id, reports), reports
        )
