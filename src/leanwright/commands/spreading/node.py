"""A node's side: checks that it has the parent's project, searches one file, and writes nothing."""

import os
from collections.abc import Iterator
from contextlib import closing
from difflib import SequenceMatcher
from pathlib import Path

from leanwright import contract
from leanwright.commands.autoprove import autoprove
from leanwright.commands.options import ProvingOptions
from leanwright.commands.repair import repair
from leanwright.commands.repair_result import RepairOptions, RepairResult
from leanwright.commands.scope import PLACE
from leanwright.commands.spreading.offers import lines_of, replacement_diff
from leanwright.commands.spreading.order import CLAIMS, PATCH, Claims, Order, capabilities
from leanwright.commands.summary import Summary
from leanwright.contract import Blocker, Dispatch, Handoff
from leanwright.contract.handoff import Artifact
from leanwright.editing.draft import drafts_of
from leanwright.errors import LeanwrightError
from leanwright.lean.document import Document
from leanwright.lean.scratch_build import ScratchBuild
from leanwright.lean.workspace import Workspace
from leanwright.repair.diffs import patched
from leanwright.source import baseline
from leanwright.source.text import Source

PROJECT_VARIABLE = "LEANWRIGHT_NODE_PROJECT"
"""Where the node has the project, if not where the parent has it."""


def serve(dispatched: str, ordered: str) -> str:
    """A dispatch and an `Order`, as JSON, to a handoff."""
    dispatch = contract.receive(dispatched)
    if isinstance(dispatch, Dispatch):
        return _answer(dispatch, Order.model_validate_json(ordered)).model_dump_json(by_alias=True)
    return dispatch.model_dump_json(by_alias=True)


def _answer(dispatch: Dispatch, order: Order) -> Handoff:
    root = Path(os.environ.get(PROJECT_VARIABLE) or order.root)
    if lack := _lack(dispatch, root):
        return contract.stuck(dispatch, Blocker("capability", f"{dispatch.target}:node", lack))
    try:
        with Workspace(root, jobs=1) as workspace:
            if not (fault := _difference(dispatch, order, root)):
                return _work(dispatch, order, workspace)
    except LeanwrightError as error:
        fault = str(error)
    return contract.stopped(dispatch, "operational-error", fault)


def _lack(dispatch: Dispatch, root: Path) -> str | None:
    """Why this node can serve no file at all."""
    if not root.is_dir():
        return f"it has no {root}; put the project there, or set {PROJECT_VARIABLE} on it"
    try:
        project = Workspace(root, jobs=1).project
        for own, wanted in zip(capabilities(project), dispatch.capabilities, strict=True):
            if own != wanted:
                return f"it has {own}, not {wanted}"
        _ = project.environment
    except LeanwrightError as error:
        return str(error)
    return None


def _difference(dispatch: Dispatch, order: Order, root: Path) -> str | None:
    for wanted in dispatch.file_baseline.files:
        name = os.path.relpath(wanted.realpath, order.root)
        if baseline.record([root / name]).files[0].sha256 != wanted.sha256:
            return f"its {name} differs from the parent's"
    return None


def _work(dispatch: Dispatch, order: Order, workspace: Workspace) -> Handoff:
    root, place = workspace.project.root, PLACE.fullmatch(dispatch.target)
    name = place[1] if place else dispatch.target
    before = Source.read(root / name)
    options = ProvingOptions(
        hole_time=order.hole_time,
        dry_run=True,
        allow_native=order.allow_native,
        deep=order.deep,
        limits=order.limits,
    )
    result: Summary | RepairResult
    if order.command == "repair":
        result = repair(workspace, root / dispatch.target, RepairOptions(options, order.upgrade))
        claims = Claims(repairs=result.declarations)
    else:
        result = autoprove(workspace, root / dispatch.target, options)
        claims = Claims(holes=result.holes, repairs=result.repairs)
    if result.failures:
        return contract.stopped(dispatch, "operational-error", result.failures[0].message)
    diffs = _patches(root, name, before, patched(before, result.diff)) if result.diff else ()
    artifacts = [Artifact(kind=PATCH, content=diff) for diff in diffs]
    artifacts.append(Artifact(kind=CLAIMS, content=claims.model_dump_json()))
    if result.exit_code:
        return contract.stopped(dispatch, "queue-empty", artifacts=artifacts)
    return contract.solved(dispatch, artifacts=artifacts)


def _patches(root: Path, name: str, before: Source, after: Source) -> Iterator[str]:
    """One for each declaration that changed, with the lemmas that were put above it."""
    with closing(ScratchBuild(root)) as project, closing(Document(project, before)) as document:
        old_names, old = _outline(document)
        if not document.accepts(after):
            return
        document.update(after, skip_proofs=True)
        new_names, new = _outline(document)
    matcher, added = SequenceMatcher(None, old_names, new_names, autojunk=False), None
    for tag, start, stop, new_start, new_stop in matcher.get_opcodes():
        if tag != "equal":
            added = new[new_start][0] if tag == "insert" else None
            continue
        for (first, last), now in zip(old[start:stop], new[new_start:new_stop], strict=True):
            was, text, added = before.lines(first, last), after.lines(added or now[0], now[1]), None
            if was != text:
                yield replacement_diff(name, first, was, text)


def _outline(document: Document) -> tuple[list[str], list[tuple[int, int]]]:
    """Each command's name, or else its kind; and its lines."""
    drafts = list(drafts_of(document))
    names = [d.name if d.outline and d.outline.find("declId") else d.command.kind for d in drafts]
    return names, list(map(lines_of, drafts))
