"""Mathematics in prose: the literature, the verifier, and statements on their way to Lean."""

from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.types import CallToolResult, ToolAnnotations
from pydantic import Field

from leanwright.commands import host_verdict
from leanwright.commands.host_statement import Vetted, check_statement
from leanwright.errors import BadInput
from leanwright.literature.arxiv import Theorems
from leanwright.literature.claims import marked_claims, selected
from leanwright.literature.reading import read_source
from leanwright.mcp.planning_tools import Count, Json
from leanwright.mcp.replies import READS, WRITES, reply, require_small
from leanwright.mcp.session import Call, Session
from leanwright.rounds.prose.results import Results
from leanwright.rounds.prose.verdict import Words


def register(server: MCPServer[Any], session: Session) -> None:
    @server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=True))
    async def search_arxiv_theorems(
        query: str, num_results: Count = 10
    ) -> Annotated[CallToolResult, Theorems]:
        """Theorems from arXiv papers, for a complete mathematical statement. Off unless the user
        has turned it on."""

        def work() -> Theorems:
            if session.arxiv is None:
                raise BadInput(
                    "theorem search is off, since queries leave the machine; reason without it, "
                    "or ask the user to start the server with LEANWRIGHT_ARXIV_SEARCH=1"
                )
            require_small(query)
            return session.arxiv.search_arxiv_theorems(query, num_results)

        return reply(await session.at_once(work))

    @server.tool(annotations=ToolAnnotations(destructive_hint=False, open_world_hint=True))
    async def verify_proof_service(
        statement: Words,
        proof: Words,
        call: Call,
        problem_id: str = "",
        verdict: Json | None = None,
    ) -> Annotated[CallToolResult, host_verdict.Judged]:
        """A model's verdict, not Lean's, on a whole proof in prose. With `problem_id`, `proof` is a
        blueprint, saved under results/. If the reply has `instructions`, give them to a fresh
        subagent and call again with its `verdict`."""

        def work(_: object) -> host_verdict.Judged:
            require_small([statement, proof, verdict])
            problem, text = (sent.replace("\r\n", "\n") for sent in (statement.strip(), proof))
            results = None
            if problem_id:
                results = Results(session.root, session.memory(), problem_id, problem)
                session.inside(results.folder / "earlier")
            return host_verdict.judge(
                problem, text, results, session.verifier(), session.arxiv, verdict
            )

        return reply(await session.search(call, work))

    @server.tool(annotations=READS)
    async def claims(source: str, claim_select: str = "") -> CallToolResult:
        """The theorems and lemmas that a text, Markdown, LaTeX or PDF file marks, in order.
        `claim_select` is `first`, `named:TEXT` or `regex:PATTERN`."""

        def work() -> Json:
            marked = marked_claims(read_source(str(session.inside(source))))
            chosen = marked and selected(marked, claim_select)
            return {"claims": [claim.model_dump() | {"key": claim.key} for claim in chosen]}

        return reply(await session.at_once(work))

    @server.tool(annotations=WRITES)
    async def draft(
        code: str,
        out: str = "",
        claim: Annotated[str, Field(description="Its `key`, for a marker above it.")] = "",
        strict: bool = False,
        mathlib_header: bool | None = None,
    ) -> Annotated[CallToolResult, Vetted]:
        """Checks a new statement: imports, any definitions, and one theorem proved by `sorry`. It
        is elaborated, and tested for falsity and for contradictory hypotheses. If its status is
        `stated`, it is appended to `out`."""

        def work() -> Vetted:
            path = session.inside(out) if out else None
            if path and ".lake" in path.relative_to(session.root).parts:
                raise BadInput(f"{out} is in a dependency; name a file of your own")
            return check_statement(session.workspace, code, path, claim, strict, mathlib_header)

        return reply(await session.ask(work))
