from pathlib import Path

import anyio
from fake_web import serving_pages
from mcp import Client
from prose_replies import CORRECT, wrong

from leanwright.literature.arxiv import Arxiv
from leanwright.literature.blueprint import Item, written
from leanwright.mcp.server import build_server
from leanwright.mcp.session import Session
from leanwright.models import ModelChoice


def blueprint(proof):
    return written([Item("theorem", "thm:main", "P holds.", proof)])


def test_the_hosts_agents_prove_and_verify_in_prose(server):
    plans = [{"summary": "directly", "stuck_points": ["the bound"]}]
    [brief] = server.call("round_start", problem_id="p", goal="P holds.", plans=plans)["briefs"]
    report = {"plan_id": brief["plan_id"], "status": "solved"}
    assert server.call("round_finish", problem_id="p", reports=[report])["claimed_plan_ids"]

    def sent(proof, **more):
        return {"statement": "P holds.", "proof": proof, "problem_id": "p"} | more

    tool, first, second = "verify_proof_service", blueprint("Clear."), blueprint("In full.")
    assert "no item" in server.error(tool, **sent("Clear."))
    asked = server.call(tool, **sent(first))
    assert asked["outcome"] == "needs-verdict" and first in asked["instructions"]
    assert "no usable verdict" in server.error(tool, **sent(first, verdict={"verdict": "correct"}))
    assert server.call(tool, **sent(first, verdict=wrong("vague")))["outcome"] == "rejected"
    assert "already been rejected" in server.error(tool, **sent(first, verdict=CORRECT))
    judged = server.call(tool, **sent(second, verdict=CORRECT))
    assert (judged["outcome"], Path(judged["blueprint"]).read_text()) == ("model-verified", second)
    assert "search is off" in server.error("search_arxiv_theorems", query="P holds.")


def test_a_server_with_a_model_and_search_turned_on(workspace, scripted):
    async def calls(session):
        async with Client(build_server(session)) as client:
            sent = {"statement": "P holds.", "proof": "Clear."}
            return [
                await client.call_tool("search_arxiv_theorems", {"query": "P"}),
                await client.call_tool("verify_proof_service", sent),
                await client.call_tool("verify_proof_service", sent | {"verdict": CORRECT}),
            ]

    with serving_pages({"/": [{"title": "T"}]}) as web:
        choice = ModelChoice(scripted(wrong("vague")).cmd)
        session = Session(workspace, False, choice, Arxiv(web.url, papers_url=web.url))
        found, judged, own = anyio.run(calls, session)
    assert found.structured_content["count"] == 1
    assert judged.structured_content["repair_hints"] == "mend it"
    assert own.is_error and "a verifier of its own" in own.content[0].text


def test_the_hosts_statements_go_through_the_checks(server):
    server.write("notes.md", "**Lemma 1.** Zero is least.\n\n**Lemma 2.** More.")
    [claim] = server.call("claims", source="notes.md", claim_select="first")["claims"]
    sent = {"out": "Drafted.lean", "claim": claim["key"]}
    false = server.call("draft", code="theorem t (n : Nat) : 0 < n := sorry", **sent)
    assert (false["statement"]["status"], false["written_to"]) == ("false", None)
    true = server.call("draft", code="theorem t (n : Nat) : 0 ≤ n := sorry", **sent)
    assert server.read("Drafted.lean").startswith(f"-- draft: {claim['key']} as t (")
    assert server.statuses("Drafted.lean", true["line"], "omega") == ["closed"]
    assert "outside the project" in server.error("draft", code="", out="../Away.lean")
