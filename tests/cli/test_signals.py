import json
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

TEXT = """\
theorem easy (n : Nat) : n ≤ n + 1 := sorry
theorem goldbach (n : Nat) (h : 1 < n) :
    ∃ p q, 2 * n = p + q ∧ ∀ d, d ∣ p * q → d = 1 ∨ d = p ∨ d = q ∨ d = p * q := sorry
"""


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_gated_proofs_and_no_process(folder, sent):
    folder.write("A.lean", TEXT)
    command = [
        Path(sys.executable).with_name("leanwright"),
        "autoprove",
        "--json",
        "--hole-time=9m",
    ]
    run = subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert any(line.startswith("cycle 2") for line in run.stderr)
    children = psutil.Process(run.pid).children(recursive=True)
    run.send_signal(sent)
    output, errors = run.communicate()
    assert children and "Traceback" not in errors
    left = psutil.wait_procs(children, timeout=3)[1]
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in left)
    assert [message["pos"]["line"] for message in folder.unfinished("A.lean")] == [2]
    if sent == signal.SIGINT:
        assert (run.returncode, json.loads(output)["stop_reason"]) == (1, "user-stop")
