"""What a warm failing attempt costs beyond the tactic itself, and what a command costs to start."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from leanwright.cli.main import COMMANDS
from leanwright.lean.workspace import Workspace
from leanwright.source.text import Source

TEXT = "theorem t (f : Nat → Nat) (a b : Nat) (h : a < b) : f a < f b := sorry\n"
ATTEMPTS, STARTS = 300, 7


def show_attempts(folder: Path) -> None:
    print("tactic: median ms in Lean, median ms beyond that, 95th percentile ms beyond that")
    with (
        Workspace(folder) as workspace,
        workspace.open(Source(folder / "A.lean", TEXT)) as document,
    ):
        state = document.holes[0].states[0]
        for tactic in ("fail", "rfl", "simp", "omega", "grind"):
            inside, beyond = [], []
            for _ in range(ATTEMPTS):
                started = time.perf_counter()
                attempt = document.attempt(state, tactic, 30)
                beyond.append(1000 * (time.perf_counter() - started - attempt.lean_seconds))
                inside.append(1000 * attempt.lean_seconds)
                assert attempt.status == "error", attempt
            tail = statistics.quantiles(beyond, n=20)[-1]
            medians = statistics.median(inside), statistics.median(beyond)
            print(f"  {tactic}: {medians[0]:.2f}, {medians[1]:.2f}, {tail:.2f}")


def show_help() -> None:
    print("--help: median seconds")
    program = Path(sys.executable).with_name("leanwright")
    for words in ([], *([name] for name in COMMANDS)):
        times = []
        for _ in range(STARTS):
            started = time.perf_counter()
            subprocess.run([program, *words, "--help"], check=True, capture_output=True)
            times.append(time.perf_counter() - started)
        print(f"  {' '.join(['leanwright', *words])}: {statistics.median(times):.3f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        show_attempts(Path(scratch))
    show_help()
