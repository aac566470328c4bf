import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from leanwright.commands.search import search
from leanwright.errors import BadInput

TEXT = """\
def double (n : Nat) := 2 * n
theorem double_add (a b : Nat) : double (a + b) = double a + double b := by simp [double]; omega
theorem open_goal (a : Nat) : double (a + 1) = double a + double 1 := sorry
"""
REPLIES = {
    "/loogle": {"hits": [{"name": "Nat.mul_comm"}, {"name": "Only.In.Mathlib"}]},
    "/leansearch": [[{"result": {"name": ["Nat", "add_assoc"]}}]],
    "/leanfinder": {"error": "overloaded"},
}


@pytest.fixture
def services(monkeypatch):
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append((self.path, self.rfile.read(int(self.headers["Content-Length"] or 0))))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(REPLIES[self.path.partition("?")[0]]).encode())

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for path in REPLIES:
            url = f"http://127.0.0.1:{server.server_port}{path}"
            monkeypatch.setenv(f"LEANWRIGHT_{path[1:].upper()}_URL", url)
        yield requests
        server.shutdown()


def test_names_words_statements_and_goals_find_their_theorem(folder, workspace, services):
    folder.write("Case.lean", TEXT)
    for query, expected in {
        "Nat.add_com": "Nat.add_comm",
        "length of reverse": "List.length_reverse",
        "double addition": "double_add",
        "(xs ++ ys : List Nat).length = _": "List.length_append",
        "Case.lean:3": "double_add",
    }.items():
        assert expected in [lemma.name for lemma in search(workspace, query, limit=3).results], (
            query
        )
    assert services == []
    with pytest.raises(BadInput, match="query needs"):
        search(workspace, " ")


def test_within_searches_only_what_that_file_sees(lone):
    root = lone.project.root
    (root / "A.lean").write_text("theorem zebra_a : 1 < 2 := by decide\n")
    (root / "B.lean").write_text("theorem zebra_b : 1 < 2 := by decide\n")
    assert [lemma.name for lemma in search(lone, "zebra", 1, root / "B.lean").results] == [
        "zebra_b"
    ]


def test_remote_names_are_checked_and_a_failed_service_costs_only_itself(
    folder, workspace, services
):
    folder.write("Case.lean", TEXT)
    found = search(workspace, "double", remote=["loogle", "leansearch", "leanfinder"])
    remote = {lemma.name: lemma.found_by for lemma in found.results if lemma.found_by != "local"}
    assert remote == {"Nat.mul_comm": "loogle", "Nat.add_assoc": "leansearch"}
    assert "double_add" in [lemma.name for lemma in found.results]
    assert found.notes == ["leanfinder refused the query: overloaded"]
    assert services[0][0] == "/loogle?q=double"
    assert json.loads(services[1][1]) == {"query": ["double"], "num_results": "10"}


def test_the_command_prints_name_type_and_module(folder):
    folder.write("Case.lean", TEXT)
    finished = folder.leanwright("search", "List.length_reverse", "--json")
    best = json.loads(finished.stdout)["results"][0]
    assert (best["name"], best["module"]) == ("List.length_reverse", "Init.Data.List.Lemmas")
    assert "reverse.length" in best["type"]
