"""`disprove`: looks for a counterexample, and has Lean certify it."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from leanwright.commands.committer import Committer
from leanwright.commands.counterexample import Certificate, Draft, Target, digest
from leanwright.commands.file_work import FileWork
from leanwright.commands.options import ProvingOptions
from leanwright.commands.scope import resolve
from leanwright.errors import BadInput
from leanwright.gate.patches import Patch, Ruling, admit
from leanwright.lean.document import Document
from leanwright.lean.workspace import Workspace
from leanwright.models import Models, Usage
from leanwright.refute.methods import Finding, Method, Methods, Outcome
from leanwright.refute.refuter import Refuter
from leanwright.refute.scripts import Script
from leanwright.refute.suggestions import Suggester
from leanwright.source.diff import unified_diff
from leanwright.source.text import Source
from leanwright.source.writer import require_writable
from leanwright.state.counters import Counters, Limits
from leanwright.state.phases import phase, timed
from leanwright.state.run_record import save_run

TIME_SHARES: dict[Method, float] = {"enumerate": 0.3, "decide-cascade": 0.5, "mine": 0.6}
"""Of the time left, unless the cycle is the last. Any other method may have `MOST_SHARE`."""
MOST_SHARE = 0.8


@dataclass(frozen=True)
class DisproveOptions:
    hole_time: float = 30
    """Seconds of search over all cycles."""
    commit: bool = False
    dry_run: bool = False
    allow_native: bool = False
    knowledge_searches: int = 3
    limits: Limits = Limits(max_cycles=3, max_stuck_cycles=2, runtime_seconds=300)  # noqa: RUF009
    models: Models | None = None


class Guide:
    """Makes the choices that are a user's. This one takes the top-ranked method, and commits."""

    may_run: Callable[[Script], bool] | None = None
    """Shows a model's script to a person, for approval. Without it, `external` is not offered."""

    def choose(self, cycle: int, menu: Sequence[Method]) -> Method | None:
        """`None` stops the run."""
        return menu[0]

    def may_commit(self, diff: str) -> bool:
        return True


class CycleRecord(BaseModel):
    cycle: int
    method: Method
    settings: dict[str, int | bool | str]
    outcome: Outcome
    instances: int
    seconds: float
    error: str | None


class Disproof(BaseModel):
    outcome: Literal["REFUTED", "WITNESS_UNCERTIFIED", "INCONCLUSIVE"] = "INCONCLUSIVE"
    stop_reason: str = ""
    target: str
    statement: str
    shape: int
    file: str
    witness: dict[str, str] | None = None
    theorem: str | None = None
    gates: dict[str, str] = {}
    """What the gate said `with_check` and of the `final` text: `passed`, or its reason."""
    certificate: Certificate | None = None
    cycles: list[CycleRecord] = []
    stuck_cycles: int = 0
    seconds: float = 0
    diff: str = ""
    files_touched: list[str] = []
    commits: list[str] = []
    notes: list[str] = []
    usage: Usage | None = None

    @property
    def exit_code(self) -> int:
        return 0 if self.outcome == "REFUTED" else 1


@timed()
def disprove(
    workspace: Workspace,
    target: str | Path,
    options: DisproveOptions | None = None,
    guide: Guide | None = None,
) -> Disproof:
    """`target` is `File.lean:LINE` or a declaration's name."""
    options = options or DisproveOptions()
    scope = resolve(workspace, target)
    if scope.line is None:
        raise BadInput(f"{target} names no one theorem; give File.lean:LINE or a theorem's name")
    source = Source.read(scope.files[0])
    if ".lake" in source.path.resolve().parts[len(workspace.project.root.resolve().parts) :]:
        raise BadInput(f"{target} is in a dependency; restate it in a file of your own")
    if not options.dry_run:
        require_writable(source.path)
    with workspace.open(source) as document:
        found = Target(document, scope, str(target))
        work = FileWork(source, source, workspace.project.name_of(source.path))
        run = _Run(workspace, document, found, work, options, guide or Guide())
        result = run.run()
    if not options.dry_run:
        root = workspace.project.root
        result.notes += save_run(root, "disprove", run.counters, result.model_dump())
    return result


def refute(
    workspace: Workspace,
    document: Document,
    target: Target,
    work: FileWork,
    options: DisproveOptions,
) -> Disproof:
    """Inside another run, which has the file as `work` and keeps the record."""
    return _Run(workspace, document, target, work, options, Guide()).run()


class _Run:
    def __init__(
        self,
        workspace: Workspace,
        document: Document,
        target: Target,
        work: FileWork,
        options: DisproveOptions,
        guide: Guide,
    ) -> None:
        self._project, self._target = workspace.project, target
        self._options, self._guide = options, guide
        self.counters, self._clock = Counters(), document.clock()
        self._cycle_left: Callable[[], float] = self._seconds_left
        self._refuter = Refuter(
            document, target.denial, lambda: self._cycle_left(), options.allow_native
        )
        source, model = document.source, options.models and options.models.strong
        above = source.text[: source.offset(target.command.stop)]
        suggester = Suggester(model, target.statement, above, guide.may_run) if model else None
        self._methods = Methods(self._refuter, suggester)
        self._work = work
        self._work.known_setup = document.header, document.setup
        self._committer = Committer(workspace) if options.commit and not options.dry_run else None
        self._result = Disproof(
            target=target.name,
            statement=target.statement,
            shape=self._methods.shape,
            file=self._work.name,
        )

    def run(self) -> Disproof:
        result = self._result
        try:
            result.stop_reason = self._cycles()
        except KeyboardInterrupt:
            result.stop_reason = "user-stop"
        result.stuck_cycles = self.counters.stuck_cycles_total
        result.seconds = round(self.counters.elapsed, 2)
        result.usage = self._options.models.usage() if self._options.models else None
        return result

    def _seconds_left(self) -> float:
        left, runtime = (
            self._options.hole_time - self._clock(),
            self._options.limits.runtime_seconds,
        )
        return min(left, runtime - self.counters.elapsed) if runtime else left

    def _cycles(self) -> str:
        counters, limits = self.counters, self._options.limits
        while menu := self._methods.menu():
            if not (method := self._guide.choose(counters.cycles + 1, menu)):
                return "user-stop"
            rows, tried = self._result.cycles, self._methods.witnesses_tried
            is_first = all(row.method != method for row in rows)
            self._cycle(method, is_last=counters.cycles + 1 >= limits.max_cycles)
            is_refuted = self._result.outcome == "REFUTED"
            is_new_ground = is_first or rows[-1].instances or self._methods.witnesses_tried > tried
            counters.end_cycle(stuck=not (is_refuted or (is_new_ground and self._methods.menu())))
            if is_refuted:
                return "REFUTED"
            if reason := counters.limit_reached(limits):
                return reason
            if self._seconds_left() <= 0:
                return "max-runtime"
        return "max-stuck"

    @phase("refute")
    def _cycle(self, method: Method, is_last: bool) -> None:
        started, result = self._clock(), self._result
        share = 1 if is_last else TIME_SHARES.get(method, MOST_SHARE)
        reserve = self._seconds_left() * (1 - share)
        self._cycle_left = lambda: self._seconds_left() - reserve
        self._refuter.searches_left = self._options.knowledge_searches * (method == "tactics")
        finding = self._methods.run(method)
        seconds, outcome = round(self._clock() - started, 2), finding.outcome
        if witness := finding.refutation.witness if finding.refutation else finding.near_miss:
            result.outcome, result.witness = "WITNESS_UNCERTIFIED", dict(witness.bindings)
        if finding.refutation and not self._certify(finding, finding.refutation.tactics):
            result.outcome, outcome = "WITNESS_UNCERTIFIED", "near-miss"
        result.cycles.append(
            CycleRecord(
                cycle=self.counters.cycles + 1,
                method=method,
                settings=finding.settings,
                outcome=outcome,
                instances=finding.instances,
                seconds=seconds,
                error=finding.error,
            )
        )

    def _certify(self, finding: Finding, tactics: str) -> bool:
        """The file is written once, after both gates, so a failure leaves nothing to undo."""
        work, options, gates = self._work, self._options, self._result.gates
        if not (draft := self._target.draft(tactics)):
            finding.error = "no wording of the negation reads back as the target"
            return False
        if self._committer:
            self._committer.before_work(work)
        checked, final = draft.patch(with_check=True), draft.patch(with_check=False)
        ruling = admit(
            self._project, work.source, [checked], options.allow_native, work.known_setup, doubt
        ).rulings[checked]
        gates["with_check"] = next(iter(ruling.reasons), "passed")
        if not ruling.reasons:
            writing = ProvingOptions(dry_run=options.dry_run, allow_native=options.allow_native)
            ruling = work.apply(self._project, [final], writing, doubt).rulings[final]
            gates["final"] = next(iter(ruling.reasons), "passed")
        if ruling.reasons:
            finding.error = f"the gate refused it: {ruling.reasons[0]}"
            return False
        self._record(draft, ruling)
        return True

    def _record(self, draft: Draft, ruling: Ruling) -> None:
        result, work = self._result, self._work
        result.outcome, result.theorem = "REFUTED", draft.name
        result.diff = unified_diff(work.original, work.source, work.name)
        result.files_touched = [] if self._options.dry_run else [work.name]
        texts = {"target": self._target.text, "counterexample": draft.theorem, "check": draft.check}
        result.certificate = Certificate(
            axioms=list(ruling.axioms),
            native=ruling.native,
            lean_version=self._project.toolchain.description,
            mathlib_version=_mathlib_version(self._project.root),
            hashes={part: digest(text) for part, text in texts.items()},
        )
        if self._committer and self._guide.may_commit(result.diff):
            work.uncommitted.append(f"disprove: {draft.name} — cycle {self.counters.cycles + 1}")
            self._committer.commit([work], checkpoint=False)
            result.commits, result.notes = self._committer.commits, self._committer.notes


def doubt(patch: Patch, ruling: Ruling) -> str | None:
    """A refutation is held to more than a proof is: no unfinished lemma, and no further axiom."""
    if resting := [*ruling.unfinished, *ruling.axioms]:
        return f"it rests on {', '.join(resting)}"
    return None


def _mathlib_version(root: Path) -> str | None:
    try:
        packages = json.loads((root / "lake-manifest.json").read_bytes())["packages"]
        return next((p.get("rev") for p in packages if p["name"] == "mathlib"), None)
    except (OSError, ValueError, LookupError, TypeError):
        return None
