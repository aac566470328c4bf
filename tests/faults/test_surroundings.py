"""Full disks, a user who edits, and a second run."""

import sys
from functools import partial

import moments
import pytest
from platformdirs import user_cache_path

from leanwright.lean.build import launcher_for
from leanwright.lean.project import Project

MINE = "-- typed during the run\n"


FULL = {
    "project at the start": ("project", "lake"),
    "project before the write": ("project", "gate"),
    "project before the commit": ("project", "commit"),
    "state": ("project/.leanwright", "lake"),
    "cache": ("cache", "lake"),
    "temp": ("tmp", "lake"),
}


@pytest.mark.parametrize(("name", "moment"), FULL.values(), ids=FULL)
@pytest.mark.skipif(sys.platform != "linux", reason="moves the cache with XDG_CACHE_HOME")
def test_a_full_disk(project, name, moment):
    project.add_holes(2)
    outside = project.outside
    launcher_for(Project(project.root).toolchain)
    (outside / "cache/leanwright").mkdir(parents=True)
    (outside / "cache/leanwright/drivers").symlink_to(user_cache_path("leanwright") / "drivers")
    (folder := outside / name).mkdir(exist_ok=True)
    summary = moments.Run(project, folder, moment, target=moments.run_on_a_full_disk).summary()
    between, after = ((outside / f"{when}.lean").read_text() for when in ("between", "after"))
    project.require_sound(between)
    project.require_sound(after)
    assert "sorry" not in after
    assert summary.exit_code == (4 if "sorry" in between else 0)
    assert not summary.failures or "cannot write" in summary.failures[0].message


@pytest.mark.parametrize("moment", ["search", "gate", "write"])
def test_an_edit_before_the_write_wins_and_the_proof_is_shown(project, moment):
    project.add_holes()
    summary = moments.Run(project, moment, 1, partial(moments.append, project.file, MINE)).summary()
    project.before += MINE
    assert (summary.exit_code, project.file.read_text()) == (3, project.before)
    assert "not written" in summary.notes[0] and "\n+theorem t1" in summary.notes[0]
    project.require_unharmed()


def test_an_edit_after_the_write_is_not_committed(project):
    project.add_holes()
    act = partial(moments.append, project.file, MINE)
    summary = moments.Run(project, "build", 1, act).summary()
    project.before += MINE
    assert not (summary.commits or project.holes()) and "not committed" in summary.notes[0]
    project.require_unharmed()


def test_two_runs_that_reach_the_gate_together(project):
    project.add_holes(2)
    together = moments.FORKS.Barrier(2)
    runs = [moments.Run(project, "gate", 1, partial(together.wait, 300)) for _ in range(2)]
    assert sorted(run.summary().exit_code for run in runs) == [0, 3]
    assert not project.holes() and not project.git("status", "--porcelain")
    project.require_unharmed()
