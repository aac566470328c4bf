"""The parent's side: one dispatch for each file, sent to another node if it must be."""

import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import wait
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import ValidationError

from leanwright import contract
from leanwright.cluster.connection import connected
from leanwright.commands.file_work import FileWork
from leanwright.commands.options import ProvingOptions
from leanwright.commands.scope import Scope
from leanwright.commands.spreading.offers import Offers
from leanwright.commands.spreading.order import CLAIMS, PATCH, Claims, Order, capabilities
from leanwright.contract import Dispatch, FileBaseline, Handoff
from leanwright.contract.validation import describe
from leanwright.errors import EnvironmentFailure
from leanwright.lean.cancel import Workers, cancellable, check_cancelled
from leanwright.lean.import_graph import ImportGraph
from leanwright.lean.project import Project
from leanwright.source import baseline
from leanwright.state.counters import Limits
from leanwright.state.phases import phase

if TYPE_CHECKING:
    from leanwright.cluster.nodes import Nodes, Reply

JOB = "leanwright.commands.spreading.node:serve"
TRIES = 3
"""For each file. A node that can serve no file at all does not count."""
POLL_SECONDS = 0.2


class Spread:
    """Sends the files as it is made. Each one's `offers` are set once it is received."""

    def __init__(
        self,
        nodes: "Nodes",
        workers: Workers,
        project: Project,
        scope: Scope,
        works: Mapping[Path, FileWork],
        order: Order,
    ) -> None:
        self._nodes, self._project, self._scope, self._order = nodes, project, scope, order
        self._works, self._began = works, time.monotonic()
        self._graph = ImportGraph.read(project, [w.source for w in works.values()], whole=True)
        self._entry = cache(lambda path: baseline.record([path]).files[0])
        self._unfit: dict[str, str] = {}
        self._answers = {path: workers.submit(self._ask, path) for path in works}

    @phase("cluster")
    def receive(self, path: Path) -> None:
        """Waits for its importers too: nodes may share our disk, and check it for their sake."""
        sent = {path, *self._graph.importers_of([path])} & self._answers.keys()
        while wait([self._answers[each] for each in sent], POLL_SECONDS).not_done:
            check_cancelled()
        if path in self._answers:
            self._works[path].offers = self._answers[path].result()

    def _ask(self, path: Path) -> Offers:
        from leanwright.cluster.nodes import Lost, NoNode

        work, faults, failed = self._works[path], list[str](), set[str]()
        while len(faults) < TRIES and (order := self._order_now()):
            dispatch = self._dispatch(path, faults)
            texts = dispatch.model_dump_json(by_alias=True), order.model_dump_json()
            try:
                reply = self._nodes.run(JOB, *texts, avoiding={*self._unfit, *failed})
                offers = _offers(dispatch, reply, work.notes)
            except Lost as error:
                faults.append(f"a node was lost ({error})")
            except _Unfit as error:
                self._set_aside(reply, str(error), work)
            except _Declined as error:
                failed.add(reply.node)
                faults.append(f"{reply.host}: {error}")
            except NoNode:
                if self._unfit and not self._nodes.processors().keys() - self._unfit.keys():
                    reasons = "\n".join(f"  {why}" for why in sorted({*self._unfit.values()}))
                    raise EnvironmentFailure(f"no node can do the work:\n{reasons}") from None
                faults = faults or ["no node was left"]
                break
            else:
                work.notes += [f"{work.name} was sent again: {fault}" for fault in faults]
                return offers
        if faults:
            work.notes.append(f"{work.name} was worked on here, not on the cluster: {faults[-1]}")
        return Offers(work.notes)

    def _set_aside(self, reply: "Reply", lack: str, work: FileWork) -> None:
        reason = f"{reply.host}: {lack}"
        if self._unfit.setdefault(reply.node, reason) is reason:
            work.notes.append(f"a node was left out: {reason}")

    def _order_now(self) -> Order | None:
        """With what is left of the run's time, unless that is nothing."""
        limits = self._order.limits
        if not limits.runtime_seconds:
            return self._order
        left = limits.runtime_seconds - (time.monotonic() - self._began)
        update = {"limits": replace(limits, runtime_seconds=left)}
        return self._order.model_copy(update=update) if left > 0 else None

    def _dispatch(self, path: Path, faults: Sequence[str]) -> Dispatch:
        """It owns no file, so a node may write none."""
        project, scope = self._project, self._scope
        files = {file.resolve() for file in (path, *self._graph[path], *project.configuration)}
        place = [str(at) for at in (scope.line, scope.column) if at is not None]
        return Dispatch.model_validate(
            {
                "schema": "run-contract/v1",
                "record": "dispatch",
                "target": ":".join([self._works[path].name, *place]),
                "scope": "sorry" if place else "file",
                "mode": "autoprove",
                "worker": None,
                "parameters": {},
                "capabilities": capabilities(project),
                "file_baseline": FileBaseline.of(
                    baseline.Baseline(tuple(map(self._entry, sorted(files))))
                ),
                "owned_files": [],
                "prior_blocker": None,
                "evidence_delta": ["another try"] if faults else [],
                "budget": {"max_cycles": None, "max_stuck_cycles": None, "runtime": None},
                "context": {
                    "prior_failure": faults[-1] if faults else None,
                    "goal_state": None,
                    **dict.fromkeys(["diagnostics", "code_actions", "search_results"], ()),
                    "candidates_tested": [],
                    "scratch_location": tempfile.gettempdir(),
                },
            }
        )


class _Declined(Exception):
    """By one node, for one file."""


class _Unfit(Exception):
    """A node can serve no file."""


def _offers(dispatch: Dispatch, reply: "Reply", notes: list[str]) -> Offers:
    if not reply.has_run:
        lacks_leanwright = reply.text.startswith("ModuleNotFoundError")
        raise _Unfit(reply.text) if lacks_leanwright else _Declined(reply.text)
    try:
        handoff = Handoff.model_validate_json(reply.text)
        if faults := contract.handoff_errors(dispatch, handoff):
            raise _Declined(f"it broke the contract: {faults[0]}")
        if handoff.blocker_kind == "capability":
            raise _Unfit(handoff.new_evidence_required_for_rerun)
        if handoff.stop_detail:
            raise _Declined(handoff.stop_detail)
        claims = next((each.content for each in handoff.artifacts if each.kind == CLAIMS), "{}")
        diffs = [each.content for each in handoff.artifacts if each.kind == PATCH]
        return Offers(notes, diffs, Claims.model_validate_json(claims))
    except ValidationError as error:
        raise _Declined(f"its answer is malformed: {describe(error)[0]}") from error


@contextmanager
def spread(
    command: Literal["autoprove", "repair"],
    project: Project,
    scope: Scope,
    works: Sequence[FileWork],
    options: ProvingOptions,
    upgrade: bool = False,
) -> Iterator[Callable[[Path], None]]:
    """Gives what to call before work on a file. Files that were sent before are not sent again."""
    unsent = {work.source.path: work for work in works if work.offers is None}
    if not (options.cluster and unsent):
        yield lambda path: None
        return
    order = Order(
        command=command,
        root=str(project.root.resolve()),
        hole_time=options.hole_time,
        allow_native=options.allow_native,
        upgrade=upgrade,
        deep=replace(options.deep, scope="target"),
        limits=options.limits if command == "autoprove" else Limits(runtime_seconds=0),
    )
    with connected(options.cluster) as nodes:
        if not (processors := sum(nodes.processors().values())):
            raise EnvironmentFailure(f"no node at {options.cluster} offers a processor; add one")
        with cancellable() as stop, Workers(2 * processors) as workers:
            try:
                yield Spread(nodes, workers, project, scope, unsent, order).receive
            finally:
                stop.set()
                workers.shutdown(cancel_futures=True)
