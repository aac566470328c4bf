"""What a second job gains, and how much of a run's processor time is Python's."""

import shutil
import time
from pathlib import Path

import click
from cut import cut
from search import child_seconds

from leanwright.commands.autoprove import autoprove
from leanwright.commands.options import ProvingOptions
from leanwright.lean.workspace import Workspace


@click.command(help=__doc__)
@click.argument("work", type=click.Path(path_type=Path, resolve_path=True))
@click.option("--every", default=4, show_default=True, help="Take every Nth file of the suite.")
@click.option("--hole-time", default=5.0, show_default=True, help="Seconds.")
def main(work: Path, every: int, hole_time: float) -> None:
    if not (work / "core").exists():
        cut("core", work / "core")
    for jobs in (1, 2):
        folder = work / "jobs"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for file in [work / "core/lakefile.toml", *sorted(work.glob("core/*.lean"))[::every]]:
            shutil.copy(file, folder)
        wall, python, lean = time.perf_counter(), time.process_time(), child_seconds()
        with Workspace(folder, jobs) as workspace:
            holes = autoprove(workspace, folder, ProvingOptions(hole_time)).holes
        wall, python = time.perf_counter() - wall, time.process_time() - python
        share, closed = python / (python + child_seconds() - lean), sum(h.is_filled for h in holes)
        cells = [jobs, f"{closed} of {len(holes)}", f"{wall:.0f} s", f"{60 * closed / wall:.1f}"]
        print(f"| {' | '.join(map(str, cells))} | {share:.1%} |", flush=True)


if __name__ == "__main__":
    main()
