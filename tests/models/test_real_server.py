"""Opt-in: the wiring to a real model server. It says nothing of how well the model proves.

LEANWRIGHT_TEST_MODEL=http://127.0.0.1:8080 pytest tests/models/test_real_server.py
"""

import json
import os

import pytest

MODEL = os.environ.get("LEANWRIGHT_TEST_MODEL")
TEXT = (
    "theorem easy (n : Nat) : n ≤ n + 1 := sorry\n"
    "theorem hard : ∃ n, n * n % 1000003 = 686639 := sorry\n"
)


@pytest.mark.skipif(not MODEL, reason="LEANWRIGHT_TEST_MODEL names no server")
def test_autoprove_asks_a_real_server_and_keeps_the_file_sound(folder):
    folder.write("Real.lean", TEXT)
    flags = ["--hole-time=1s", "--deep=never", "--jobs=1", "--model-tokens=1400", "--json"]
    finished = folder.leanwright("autoprove", "Real.lean", f"--model={MODEL}", *flags)
    summary = json.loads(finished.stdout)
    usage, (easy, hard) = summary["usage"], summary["holes"]
    print(usage, hard["note"])
    assert usage["calls"] and usage["output_tokens"] and not usage["estimated"]
    about_replies = {"truncated", "malformed", "cheat", "budget"}
    assert {fault["cause"] for fault in usage["faults"]} <= about_replies
    assert easy["outcome"] == "proved"
    assert len(folder.unfinished("Real.lean")) == finished.returncode == (hard["outcome"] == "open")
