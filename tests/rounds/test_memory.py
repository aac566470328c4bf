import json
import math
import subprocess
import sys

import pytest

from leanwright.errors import BadInput
from leanwright.rounds.memory import CHANNELS, Memory, clean_id

WRITER = """
import itertools, pathlib, sys
from leanwright.rounds.memory import Memory
memory = Memory(pathlib.Path(sys.argv[1]))
for number in itertools.islice(itertools.count(), int(sys.argv[3]) or None):
    memory.memory_append("p", "subgoals", {"by": sys.argv[2], "number": number, "pad": "x" * 20000})
    print(flush=True)
"""


@pytest.fixture
def memory(tmp_path):
    return Memory(tmp_path)


def test_ids_are_cleaned():
    assert [clean_id(id) for id in ("/a b//c?.", "x\\y", "??")] == ["a_b/c", "x/y", "problem"]
    with pytest.raises(BadInput, match=r"\.\."):
        clean_id("a/ .. /b")


def test_init_erases_nothing_and_merges_meta(memory):
    assert list(memory.memory_init("p", {"a": 1})["channels"]) == list(CHANNELS)
    created = memory.meta("p")["created_at_utc"]
    memory.branch_update("p", "b1", {"step": 2})
    memory.memory_init("p", {"b": 2})
    assert memory.meta("p").items() >= {"a": 1, "b": 2, "created_at_utc": created}.items()
    assert memory.records("p", "branch_states") == [{"branch_id": "b1", "state": {"step": 2}}]
    assert memory.memory_search("p", "memory_append", ["events"])["count"] == 1


def test_search_ranks_values_by_bm25(memory):
    assert memory.memory_search("p", "anything")["count"] == 0
    for text in ("Parity ∀ x", "sign of y", "parity ∀ z"):
        memory.memory_append("p", "big_decisions", {"decision": text})
    hits = memory.memory_search("p", "parity ∀")["results_by_channel"]["big_decisions"]["results"]
    assert [hit["item"]["record"]["decision"] for hit in hits] == ["Parity ∀ x", "parity ∀ z"]
    assert hits[0]["score"] == pytest.approx(2 * math.log(1 + 1.5 / 2.5))
    assert memory.memory_search("p", "decision")["count"] == 0


def test_bad_requests_are_refused(memory, tmp_path):
    (tmp_path / "link").symlink_to(tmp_path.parent)
    for request in (
        lambda: memory.memory_append("p", "nope", {}),
        lambda: memory.memory_append("p", "events", [1]),
        lambda: memory.memory_search("p", " "),
        lambda: memory.memory_search("p", "x", limit_per_channel=0),
        lambda: memory.memory_search("p", "x", ["nope"]),
        lambda: memory.memory_init("link/p"),
    ):
        with pytest.raises(BadInput):
            request()


def test_parallel_and_killed_writers_lose_no_line(memory, tmp_path):
    def start(name, count):
        command = [sys.executable, "-c", WRITER, tmp_path, name, str(count)]
        return subprocess.Popen(command, stdout=subprocess.PIPE)

    with start("killed", 0) as killed, start("a", 50) as a, start("b", 50) as b:
        killed.stdout.read(20)
        killed.kill()
        assert (a.wait(), b.wait()) == (0, 0)
    with (tmp_path / "p" / "subgoals.jsonl").open("a") as file:
        file.write(json.dumps({"record": {"by": "torn"}})[:-5])
    memory.memory_append("p", "subgoals", {"by": "last", "number": 0})
    records = memory.records("p", "subgoals")
    for name, count in (("a", 50), ("b", 50), ("killed", 20), ("last", 1)):
        assert [r["number"] for r in records if r["by"] == name][:count] == list(range(count))
