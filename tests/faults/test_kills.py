"""200 kills at full size. Each run starts from what the last one left."""

import os
import random
import signal
import tempfile
import threading
from collections import Counter
from contextlib import suppress
from functools import partial

import moments
import pytest

from leanwright.lean.driver_process import Driver, Stopped

DRIVER_KILLS = Counter(open=5, search=23, gate=5)
"""In each round. The parent is killed once at each moment."""
EVENTS = {"lake": 2, "open": 4, "search": 4, "gate": 3, "write": 2, "build": 1, "commit": 1}
"""How many of each every run has, at least."""

pytestmark = pytest.mark.parametrize("rounds", [1, pytest.param(5, marks=pytest.mark.slow)])


@pytest.mark.parametrize("moment", EVENTS)
def test_killing_the_parent(project, moment, rounds):
    rng = random.Random(moment)
    for _ in range(rounds):
        project.add_holes()
        delay = rng.choice([0, rng.uniform(0, 0.002 if moment == "write" else 0.02)])
        act = partial(moments.die, delay, with_group=rng.random() < 0.5)
        assert moments.Run(project, moment, rng.randint(1, EVENTS[moment]), act).summary() is None
        project.require_unharmed()
        assert moment not in ("build", "commit") or not project.holes()
    project.require_next_run_to_finish()


def test_killing_the_drivers(project, monkeypatch, rounds):
    wanted = Counter({moment: count * rounds for moment, count in DRIVER_KILLS.items()})
    rng, kills, request = random.Random(0), Counter(), Driver.request
    chances = {"open": 0.05, "search": 0.15, "gate": 0.5}

    def kill(driver):
        with suppress(ProcessLookupError):
            os.kill(driver._process.pid, signal.SIGKILL)

    def risky_request(driver, op, *arguments, **fields):
        moment = moments.moment_of_request(op)
        if rng.random() > chances[moment] or kills[moment] == wanted[moment]:
            return request(driver, op, *arguments, **fields)
        kills[moment] += 1
        killer = threading.Timer(rng.choice([0, rng.uniform(0, 0.004)]), kill, [driver])
        killer.start()
        try:
            return request(driver, op, *arguments, **fields)
        finally:
            killer.join()

    monkeypatch.setattr(Driver, "request", risky_request)
    monkeypatch.setattr(tempfile, "tempdir", str(project.outside / "tmp"))
    while kills < wanted:
        project.add_holes(max(1, 4 - len(project.holes())))
        with suppress(Stopped):  # two kills in a row while imports are read end the run
            summary = moments.prove(project.root, project.outside / "told")
            assert summary.exit_code or not project.holes()
            assert not {h.declaration for h in summary.holes if h.is_filled} & {*project.holes()}
            assert not any(hole.outcome == "false" for hole in summary.holes)
        project.require_unharmed()
    assert len(project.holes()) < project.count and "?" not in project.file.read_text()
    monkeypatch.undo()
    project.require_next_run_to_finish()
