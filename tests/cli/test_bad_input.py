import json
import os
import sys
from pathlib import Path

import pytest

from leanwright.cli.main import COMMANDS

HOLE = "theorem t (n : Nat) : n ≤ n + 1 := sorry\n"


@pytest.mark.parametrize(
    ("content", "words", "code", "said"),
    [
        ("\ufeff" + HOLE, ["autoprove"], 2, "byte-order mark"),
        (b"-- caf\xe9\n" + HOLE.encode(), ["autoprove"], 2, "A.lean:1 is not UTF-8"),
        (HOLE.encode("utf-16"), ["check"], 2, "not UTF-8"),
        ("import Nowhere\n" + HOLE, ["autoprove"], 4, "Nowhere"),
        ("import\n", ["goals"], 2, "fix the file's imports"),
        (HOLE, ["autoprove", "nothing"], 2, "no file, folder or declaration named nothing"),
        (HOLE, ["autoprove", "B.lean"], 2, "does not exist"),
        (HOLE, ["autoprove", "A.lean:40"], 2, "is in no declaration"),
        (HOLE, ["autoprove", "lakefile.toml"], 2, "not a Lean file"),
        (HOLE, ["autoprove", "--hole-tme=1s"], 2, "--hole-time"),
        (HOLE, ["try", "A.lean:40", "simp"], 2, "name one of lines 1"),
        (HOLE, ["review", "A.lean", "--llm=x"], 2, "--llm"),
        (HOLE, ["verify", "A.lean"], 2, "--against"),
    ],
)
def test_one_message_and_no_change(folder, content, words, code, said):
    before = folder.write("A.lean", content).read_bytes()
    finished = folder.leanwright(*words)
    assert finished.returncode == code, finished.stderr
    assert said in finished.stderr + finished.stdout
    assert (folder.root / "A.lean").read_bytes() == before


def test_no_lean_files(folder):
    finished = folder.leanwright("autoprove", "--json")
    assert finished.returncode == 2 and "no Lean files" in finished.stderr
    assert json.loads(finished.stdout)["exit_code"] == 2


@pytest.mark.parametrize("line", ["goals --json --jobs=0", "draft --json=true"])
def test_a_rejected_command_line_still_gives_json(folder, line):
    finished = folder.leanwright(*line.split())
    assert finished.returncode == json.loads(finished.stdout)["exit_code"] == 2


def test_no_lean(folder):
    folder.write("A.lean", HOLE)
    bare = {"PATH": str(folder.root), "HOME": str(folder.root)}
    finished = folder.leanwright("autoprove", env=bare)
    assert finished.returncode == 4 and "leanwright setup" in finished.stderr


def test_a_read_only_file(folder):
    folder.write("A.lean", HOLE).chmod(0o444)
    finished = folder.leanwright("autoprove")
    assert finished.returncode == 2 and "read-only" in finished.stderr
    assert folder.read("A.lean") == HOLE


def test_errors_do_not_stop_the_other_declarations(folder):
    folder.write("A.lean", "theorem bad : 1 = := by\n" + HOLE + "def worse : Nat := true\n")
    finished = folder.leanwright("autoprove", "--json", "--batch-size=3")
    summary = json.loads(finished.stdout)
    assert finished.returncode == 1
    assert [hole["outcome"] for hole in summary["holes"]] == ["proved"]
    assert [error.split(":")[1] for error in summary["errors"]] == ["1", "3"]
    assert "--batch-size: 3 (ignored in this run)" in finished.stderr


def test_try_refuses_code_and_sees_through_admissions(folder):
    folder.write("A.lean", HOLE)
    tactics = ["run_tac pure ()", "native_decide", "sorry", "exact t n", "simp [", "omega"]
    attempts = json.loads(folder.leanwright("try", "A.lean:1", *tactics, "--json").stdout)
    statuses = [attempt["status"] for attempt in attempts["attempts"]]
    assert statuses == ["refused", "refused", "error", "error", "error", "closed"]


def test_check_reads_a_snippet(folder):
    finished = folder.leanwright("check", "-", stdin="def n : Nat := true\n")
    assert finished.returncode == 1 and "<stdin>:1:15: error [type_mismatch]" in finished.stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_help_loads_nothing_heavy(folder, command):
    program = Path(sys.executable).with_name("leanwright")
    env = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    finished = folder.run(program, command, "--help", env=env, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert "leanwright" in loaded and not loaded & {"numpy", "pydantic", "rich", "rattler"}
