"""`report`: draws a stored run as one HTML file."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from leanwright.errors import BadInput
from leanwright.report.results import Result, result_of
from leanwright.state.folder import state_folder
from leanwright.state.run_record import RunRecord, damaged, load_run, stored_runs


class StoredRun(BaseModel):
    run: str
    command: str
    headline: str


class Runs(BaseModel):
    runs: list[StoredRun]
    """The latest first."""


class Reported(StoredRun):
    path: str


def list_runs(root: Path) -> Runs:
    runs = []
    for path in reversed(stored_runs(root)):
        try:
            record, result = _read(path)
            runs.append(StoredRun(run=path.stem, command=record.command, headline=result.headline))
        except BadInput:
            runs.append(StoredRun(run=path.stem, command="", headline="cannot be read"))
    return Runs(runs=runs)


def report(root: Path, run: str | Path = "", output: Path | None = None) -> Reported:
    """`run` is the start of a run's name, or a record's `Path`; by default the latest run."""
    from leanwright.report.page import page

    if output and output.suffix.lower() not in (".html", ".htm"):
        raise BadInput(f"{output} does not end in .html; give the page a name that does")
    path = run.absolute() if isinstance(run, Path) else _named(root, run)
    if path.parts[-3:-1] == (".leanwright", "runs"):
        root = path.parents[2]
    record, result = _read(path)
    html = page(path.stem, root, record, result).encode(errors="replace")
    try:
        if output is None:
            output = state_folder(root, "reports") / f"{path.stem}.html"
            output.unlink(missing_ok=True)  # a link here is not followed
        output.write_bytes(html)
    except OSError as error:
        raise BadInput(f"cannot write {error.filename}: {error.strerror}; see --output") from error
    return Reported(
        run=path.stem, command=record.command, headline=result.headline, path=str(output.absolute())
    )


def _named(root: Path, start: str) -> Path:
    runs = stored_runs(root)
    if not runs:
        raise BadInput(
            f"{root} has no stored run; run `leanwright autoprove` without --dry-run. "
            "A file in no Lake project has its runs in its own folder"
        )
    found = [path for path in runs if path.name.startswith(start)] if start else runs[-1:]
    if len(found) != 1:
        which = f"{len(found)} runs begin" if found else "no run begins"
        raise BadInput(f"{which} with {start}; `leanwright report --list` names them all")
    return found[0]


def _read(path: Path) -> tuple[RunRecord, Result]:
    record = load_run(path)
    try:
        return record, result_of(record)
    except ValidationError as error:
        raise damaged(path, error) from error
