"""The verifier of proofs in prose, for a host whose own agents wrote the blueprint."""

from typing import Any, Literal

from pydantic import BaseModel

from leanwright.errors import BadInput
from leanwright.literature.arxiv import Arxiv
from leanwright.rounds.prose.results import Results
from leanwright.rounds.prose.verdict import Verdict
from leanwright.rounds.prose.verifier import Briefing, Verifier, read_verdict

HOST = "the host's subagent"
FORM = """
Answer with one JSON object that has these keys and no others. A finding is {"location", "issue"}.
{"verification_report": {"summary", "critical_errors": [finding], "gaps": [finding]},
 "verdict": "correct" or "wrong", "repair_hints"}
"""


class Judged(BaseModel):
    outcome: Literal["model-verified", "rejected", "needs-verdict"]
    statement: str
    endpoint: str
    verification_report: dict[str, Any] | None = None
    verdict: str | None = None
    repair_hints: str | None = None
    blueprint: str | None = None
    instructions: str | None = None
    """For a fresh subagent, whose reply is then the `verdict`."""


def judge(
    statement: str,
    proof: str,
    results: Results | None,
    verifier: Verifier | None,
    arxiv: Arxiv | None,
    reply: dict[str, Any] | None,
) -> Judged:
    """With `results`, the blueprint is checked for layout, stored, and published if accepted."""
    if verifier and reply is not None:
        raise BadInput("this server has a verifier of its own; call again without `verdict`")
    if results:
        results.require_fit(proof)
    if verifier is None and reply is None:
        instructions = Briefing.of(statement, proof, arxiv).instructions + FORM
        return Judged(
            outcome="needs-verdict", statement=statement, endpoint=HOST, instructions=instructions
        )

    def hosts(statement: str, proof: str) -> Verdict:
        return Briefing.of(statement, proof, arxiv).completed(read_verdict(reply, HOST))

    decide = verifier.verify_proof_service if verifier else hosts
    verdict = results.submit(proof, decide) if results else decide(statement, proof)
    is_accepted = verdict.verdict == "correct"
    return Judged(
        outcome="model-verified" if is_accepted else "rejected",
        statement=statement,
        endpoint=verifier.endpoint if verifier else HOST,
        blueprint=str(results.accepted if is_accepted else results.draft) if results else None,
        **verdict.as_received(),
    )
