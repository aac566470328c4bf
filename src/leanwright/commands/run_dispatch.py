"""`contract run`: answers a dispatch from outside, with a handoff however the work ends."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from leanwright import contract
from leanwright.commands.deep_worker import fill_deep
from leanwright.commands.golf_workers import eliminate_axioms, golf_proofs
from leanwright.commands.options import ProvingOptions
from leanwright.contract import Blocker, Dispatch, Handoff
from leanwright.contract.handoff import BlockerKind
from leanwright.editing.draft import Draft, drafts_of
from leanwright.errors import LeanwrightError
from leanwright.lean.document import Document
from leanwright.lean.project import project_root
from leanwright.lean.scratch_build import ScratchBuild
from leanwright.models import Models
from leanwright.repair.asking import advisers_of
from leanwright.repair.parent import CONFIRM_SECONDS
from leanwright.repair.worker import Aids, repair_error, reported_error
from leanwright.source.text import Source


def run_dispatch(
    text: str | bytes,
    previous: Handoff | None = None,
    hole_time: float = ProvingOptions.hole_time,
    aids: Aids | None = None,
    models: Models | None = None,
) -> Handoff:
    """`previous` is the last handoff for this task, for the rerun guard."""
    dispatch = contract.receive(text)
    if isinstance(dispatch, Handoff):
        return dispatch
    if refusal := contract.rerun_refusal(dispatch, previous):
        return _declined(
            dispatch, "protocol", refusal, previous.blocker_signature if previous else None
        )
    if dispatch.worker not in WORKERS:
        served = ", ".join(f"`{worker}`" for worker in WORKERS)
        return _declined(dispatch, "capability", f"`contract run` serves only {served}")
    try:
        aids = aids or Aids(advisers=advisers_of(models))
        return WORKERS[dispatch.worker](dispatch, hole_time, aids, models)
    except KeyboardInterrupt:
        return contract.stopped(dispatch, "user-stop")


def _repair(dispatch: Dispatch, hole_time: float, aids: Aids, _: Models | None) -> Handoff:
    error = reported_error(dispatch)
    path = _listed(dispatch, error.file)
    if path is None:
        detail = f"file_baseline: has no entry for parameters.error.file, {error.file}"
        return contract.protocol_error(dispatch.to_json(), detail)
    try:
        source = Source.read(path)
        with (
            closing(ScratchBuild(project_root(path))) as project,
            closing(Document(project, source)) as document,
        ):
            draft = _live_draft(document, error.line)
            if draft is None:
                detail = f"parameters.error.line: {error.file} has no command at line {error.line}"
                return contract.protocol_error(dispatch.to_json(), detail)
            return repair_error(dispatch, draft, hole_time, aids)
    except LeanwrightError as failure:
        reason = f"Lean gave neither a goal nor diagnostics: {failure}"
        return _declined(dispatch, "capability", reason, f"{error.file}:{error.line}:no-lean")


# One that edits files does so through `custody.in_custody`.
WORKERS: dict[str | None, Callable[[Dispatch, float, Aids, Models | None], Handoff]] = {
    "proof-repair": _repair,
    "sorry-filler-deep": lambda dispatch, seconds, _, models: fill_deep(dispatch, seconds, models),
    "proof-golfer": lambda dispatch, seconds, _, models: golf_proofs(dispatch, seconds, models),
    "axiom-eliminator": lambda dispatch, hole_time, *_: eliminate_axioms(dispatch, hole_time),
}


def _declined(
    dispatch: Dispatch, kind: BlockerKind, reason: str, signature: str | None = None
) -> Handoff:
    blocker = Blocker(kind, signature or f"{dispatch.target}:{kind}", reason)
    return contract.stuck(dispatch, blocker, failed_avenues=[reason])


def _listed(dispatch: Dispatch, file: str) -> Path | None:
    """The baseline's entry for a path that is absolute, or relative to its project."""
    paths = [Path(entry.path) for entry in dispatch.file_baseline.files]
    exact = [path for path in paths if path in (Path(file).absolute(), project_root(path) / file)]
    return next(iter(exact or [p for p in paths if p.as_posix().endswith(f"/{file}")]), None)


def _live_draft(document: Document, line: int) -> Draft | None:
    """The file was opened without its proofs, so this one is elaborated now."""
    position = document.source.position
    for draft in drafts_of(document):
        if position(draft.start).line <= line <= position(draft.stop).line:
            return draft.edited([], CONFIRM_SECONDS)
    return None
