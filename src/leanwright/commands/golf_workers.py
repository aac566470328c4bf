"""The `proof-golfer` and `axiom-eliminator` workers. Each writes only the files that it owns."""

import math
import time
from collections.abc import Callable
from dataclasses import replace

from leanwright import contract
from leanwright.commands.custody import Custody, in_custody
from leanwright.commands.golf import golf
from leanwright.commands.golf_result import GolfOptions, GolfProgress, GolfResult
from leanwright.commands.landing import land
from leanwright.commands.scope import Scope
from leanwright.contract import Blocker, Dispatch, Handoff
from leanwright.contract.answers import Work
from leanwright.contract.dispatch import AxiomParameters, GolfParameters
from leanwright.contract.handoff import Candidate
from leanwright.editing.edits import differences
from leanwright.gate.patches import Patch, admit
from leanwright.golf.axioms import Eliminator
from leanwright.invocation import duration_seconds
from leanwright.models import Models
from leanwright.source.text import Source


def golf_proofs(dispatch: Dispatch, hole_time: float, models: Models | None) -> Handoff:
    options = GolfOptions(hole_time=hole_time, models=models)
    return in_custody(dispatch, lambda custody: _golf(custody, options))


def eliminate_axioms(dispatch: Dispatch, hole_time: float) -> Handoff:
    return in_custody(dispatch, lambda custody: _eliminate(custody, hole_time))


class Writes(GolfProgress):
    def __init__(self) -> None:
        self.first: dict[str, Source] = {}
        self.last: dict[str, Source] = {}

    def written(self, before: Source, after: Source) -> None:
        self.first.setdefault(str(before.path), before)
        self.last[str(before.path)] = after

    def work(self, custody: Custody) -> Work:
        return custody.written((self.first[path], after) for path, after in self.last.items())


def _golf(custody: Custody, options: GolfOptions) -> Handoff:
    dispatch, parameters = custody.dispatch, custody.dispatch.parameters
    assert isinstance(parameters, GolfParameters)
    scopes = [custody.scope(target) for target in parameters.candidate_targets or [dispatch.target]]
    seconds_left, writes, results = _timer(dispatch), Writes(), list[GolfResult]()
    # Later lines first, so that an edit does not move a target that is still to come.
    for scope in sorted(scopes, key=lambda scope: -(scope.line or 0)):
        if seconds_left() > 0 and not any(r.failures or r.interrupted for r in results):
            options = replace(options, search=parameters.search_mode, runtime=seconds_left())
            results.append(golf(custody.workspace, scope, options, writes))
    proofs = [proof for result in results for proof in result.proofs]
    work = writes.work(custody)
    work["attempted_tools"] = list(dict.fromkeys(p for proof in proofs for p in proof.patterns))
    work["failed_avenues"] = [f"{s.file}: {s.reason}" for result in results for s in result.skips]
    work["best_candidates"] = [
        Candidate(candidate=p.declaration, outcome=f"{p.before.tokens} to {p.after.tokens} tokens")
        for p in proofs
    ]
    if failures := [failure.message for result in results for failure in result.failures]:
        return contract.stopped(dispatch, "operational-error", "; ".join(failures), **work)
    if any(result.interrupted for result in results):
        return contract.stopped(dispatch, "user-stop", **work)
    if seconds_left() <= 0:
        return contract.stopped(dispatch, "max-runtime", **work)
    if skip := next((skip for result in results for skip in result.skipped_files), None):
        work["next_action"] = "repair"
        blocker = Blocker("safety-guard", f"{skip.file}:not-golfed", skip.reason)
        return contract.stuck(dispatch, blocker, **work)
    if not proofs:
        return contract.stopped(dispatch, "queue-empty", **work)
    return contract.solved(dispatch, **work)


def _eliminate(custody: Custody, hole_time: float) -> Handoff:
    dispatch, parameters = custody.dispatch, custody.dispatch.parameters
    assert isinstance(parameters, AxiomParameters)
    workspace, scope, seconds_left = custody.workspace, custody.scope(), _timer(dispatch)
    may_write = parameters.permission_level == "edit"
    sources = {path: Source.read(path) for path in scope.files}
    custody.require_unchanged()
    imports = workspace.imports_among(list(sources.values()))
    changes, won, left = list[tuple[Source, Source]](), list[str](), list[str]()
    failures: list[str] = []
    for path in sorted(sources, key=lambda path: len(imports[path])):
        source, name = sources[path], workspace.project.name_of(path)
        result, eliminator, refused = _without_axioms(
            custody, source, scope, hole_time, seconds_left
        )
        if result != source and may_write:
            landing = land(workspace, {source: result})
            refused = landing.undone.get(path)
            failures += [failure.message for failure in landing.failures]
        if failures:
            break
        left += [f"{name}: {_shortfall(*entry)}" for entry in eliminator.left.items()]
        if refused:
            left.append(f"{name} was left as it is: {refused}")
        elif result != source:
            changes.append((source, result))
            won += [declaration for declaration, _ in eliminator.steps]
    work = custody.written(changes)
    if not may_write:
        work = {"artifacts": work["artifacts"]}
    work["attempted_tools"], work["failed_avenues"] = ["axiom audit", "search"], left
    work["best_candidates"] = [Candidate(candidate=name, outcome="proved") for name in won]
    if failures:
        return contract.stopped(dispatch, "operational-error", "; ".join(failures), **work)
    if left and seconds_left() <= 0:
        return contract.stopped(dispatch, "max-runtime", **work)
    if left:
        work["next_action"] = "deep"
        needed = "a new lemma, more time, or a proof by hand"
        blocker = Blocker("proof", left[0].partition("\n")[0], needed, "needs-helper-lemma")
        return contract.stuck(dispatch, blocker, **work)
    return contract.solved(dispatch, **work) if won else contract.stopped(dispatch, "queue-empty")


def _without_axioms(
    custody: Custody, source: Source, scope: Scope, seconds: float, left: Callable[[], float]
) -> tuple[Source, Eliminator, str | None]:
    """The text that the gate admits, and its reason if that is the original."""
    workspace, parameters = custody.workspace, custody.dispatch.parameters
    assert isinstance(parameters, AxiomParameters)
    with workspace.open(source, skip_proofs=False) as document:
        wanted = {command.index for command in scope.commands(document)}
        eliminator = Eliminator(document, parameters.axioms, seconds)
        eliminator.run(wanted.__contains__, lambda: left() > 0)
        text, known = document.source.text, (document.header, document.setup)
    if not eliminator.steps:
        return source, eliminator, None
    patch = Patch(differences(source.text, 0, len(source.text), text))
    admission = admit(workspace.project, source, [patch], known=known)
    return admission.result, eliminator, next(iter(admission.rulings[patch].reasons), None)


def _shortfall(declaration: str, axioms: list[str]) -> str:
    if axioms == [declaration]:
        return f"{declaration} is still an axiom"
    return f"{declaration} rests on {', '.join(axioms)}"


def _timer(dispatch: Dispatch) -> Callable[[], float]:
    """The seconds that are left of its runtime."""
    runtime = dispatch.budget.runtime
    deadline = time.monotonic() + ((duration_seconds(runtime) if runtime else 0) or math.inf)
    return lambda: deadline - time.monotonic()
