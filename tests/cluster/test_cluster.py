"""On a real Ray cluster. It is dear to start, so one test takes it through every stage."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

import psutil
import pytest

from leanwright.state.run_record import load_run, stored_runs

LAKEFILE = 'name = "p"\n[[lean_lib]]\nname = "A"\n'
FILES = {
    "A.lean": "theorem a (n : Nat) : n + 0 = n := by\r\n  sorry\r\n",
    "B.lean": "import A\nexample (p q : Prop) (h : p) (k : q) : p ∧ q := ⟨sorry, sorry⟩\n"
    "opaque P : Prop\ntheorem never : P := sorry\n"
    "theorem old (a b : Nat) : a + b = b + a := Nat.add_com a b",
}


class Cluster:
    def __init__(self, scratch):
        self.copy = Path(scratch, "project")
        self.env = os.environ | {
            "RAY_TMPDIR": scratch,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(),
            # Otherwise Ray swaps 127.0.0.1 for the address by which it would reach 8.8.8.8.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            # A busy machine is not a dead one.
            "RAY_health_check_timeout_ms": "60000",
        }
        script = Path(__file__).with_name("two_nodes.py")
        self.process = subprocess.Popen(
            [sys.executable, script, self.copy],
            env=self.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )

    def listeners(self):
        found = []
        for process in psutil.Process(self.process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                found += [c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"]
        return found

    def run(self, folder, *words):
        words = *words, f"--cluster={self.address}", "--hole-time=1s", "--jobs=1", "--json"
        return json.loads(folder.leanwright(*words, env=self.env).stdout)

    def share(self, folder, files):
        for name, text in (files | {"lakefile.toml": LAKEFILE}).items():
            folder.write(name, text)
        shutil.rmtree(self.copy, ignore_errors=True)
        shutil.copytree(folder.root, self.copy)


def runs_lean(raylet):
    with suppress(psutil.NoSuchProcess):
        return any(child.name() in ("lean", "lake") for child in raylet.children(recursive=True))


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


@pytest.mark.slow
def test_a_cluster(folder):
    # Ray's sockets need a short path.
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as scratch:
        cluster = Cluster(scratch)
        with cluster.process:
            started = json.loads(cluster.process.stdout.readline())
            cluster.address, raylet = started["address"], psutil.Process(started["raylets"][1])
            addresses = [ip_address(ip.removeprefix("::ffff:")) for ip in cluster.listeners()]
            assert addresses and all(address.is_loopback for address in addresses)
            a_lost_node_costs_a_retry(cluster, folder, raylet)
            a_node_checks_what_a_file_imports(cluster, folder)
            a_node_checks_its_toolchain(cluster, folder)


def a_lost_node_costs_a_retry(cluster, folder, raylet):
    cluster.share(folder, FILES)
    with ThreadPoolExecutor() as threads:
        running = threads.submit(cluster.run, folder, "autoprove")
        while not (runs_lean(raylet) or running.done()):
            time.sleep(0.05)
        kill([raylet, *raylet.children()])
    summary = running.result()
    [note] = summary["notes"]
    assert "was sent again: a node was lost" in note
    assert [hole["outcome"] for hole in summary["holes"]] == ["proved"] * 3 + ["open"]
    assert summary["holes"][-1]["tried"] and "," not in summary["holes"][1]["proof"]
    assert [each["outcome"] for each in summary["repairs"]] == ["repaired"]
    assert folder.read("A.lean").count("\r\n") == 2 and "sorry" not in folder.read("A.lean")
    assert len(folder.unfinished("B.lean")) == 1
    assert {name: (cluster.copy / name).read_bytes().decode() for name in FILES} == FILES
    assert "search" not in load_run(stored_runs(folder.root)[-1]).phases
    assert not (folder.root / ".leanwright/repair-attempts.jsonl").exists()


def a_node_checks_what_a_file_imports(cluster, folder):
    broken = "theorem old (h : 1 = n) : n = 1 := h\n"
    cluster.share(folder, {"B.lean": f"import A\n{broken}", "C.lean": broken})
    folder.write("A.lean", folder.read("A.lean") + "-- edited\n")
    folder.run("lake", "build", "A")
    result = cluster.run(folder, "repair")
    assert [each["outcome"] for each in result["declarations"]] == ["repaired"] * 2
    [note] = result["notes"]
    assert note.startswith("B.lean was worked on here") and "its A.lean differs" in note


def a_node_checks_its_toolchain(cluster, folder):
    folder.write("C.lean", "example : True := sorry\n")
    (cluster.copy / "lean-toolchain").write_text("leanprover/lean4:v4.1.0\n")
    result = cluster.run(folder, "autoprove", "C.lean")
    assert result["exit_code"] == 4 and "pins leanprover/lean4:v4.1.0" in result["error"]
    assert "sorry" in folder.read("C.lean")
