"""The proving cycle: plan, work, checkpoint, review, replan, then go on or stop."""

import re
from pathlib import Path

from leanwright.commands.checkpoint import Committer
from leanwright.commands.deep import DeepRun
from leanwright.commands.each_file import each_file
from leanwright.commands.file_work import FileWork
from leanwright.commands.fill import Filling, Lanes, Round
from leanwright.commands.options import ProvingOptions
from leanwright.commands.repair_phase import files_to_repair, repair_phase
from leanwright.commands.repair_result import DeclarationResult
from leanwright.commands.scope import Scope
from leanwright.commands.summarize import summarize
from leanwright.commands.summary import Progress, Summary
from leanwright.gate.survey import Survey, survey
from leanwright.lean.workspace import Workspace
from leanwright.source.text import Source
from leanwright.state.counters import Counters, StopReason
from leanwright.state.phases import timed
from leanwright.state.run_record import save_run

FIRST_SLICE_SECONDS = 1.0
SLICE_GROWTH = 8
# Without one of these words there is no token to replace. Lean says which of them are holes.
MAY_HAVE_HOLE = re.compile("sorry|admit|stop")


class Run:
    def __init__(
        self,
        command: str,
        workspace: Workspace,
        scope: Scope,
        options: ProvingOptions,
        progress: Progress,
    ) -> None:
        self._command, self._workspace, self._scope = command, workspace, scope
        self._options, self._progress = options, progress
        self._counters = Counters()
        self._committer = Committer(workspace) if options.commit and not options.dry_run else None
        sources, self._failures = each_file(workspace, scope.files, Source.read)
        name_of = workspace.project.name_of
        self._works = {
            path: FileWork(source, source, name_of(path)) for path, source in sources.items()
        }
        self._imports = workspace.imports_among(list(sources.values()))
        self._slice = FIRST_SLICE_SECONDS
        self._repairs: list[DeclarationResult] = []

    @timed()
    def run(self) -> Summary:
        try:
            reason: StopReason = "queue-empty"
            if not self._options.repair_only:
                reason = self._cycles()
                self._survey()
            if reason != "max-runtime" and self._repair():
                if reason != "max-cycles" and not self._options.repair_only:
                    reason = self._cycles()
                self._survey()
        except KeyboardInterrupt:
            reason = "user-stop"
            if self._committer:
                self._committer.give_up(list(self._works.values()))
        summary = self._summary(reason)
        if reason != "user-stop" and not summary.work_remains:
            summary.stop_reason = "completion"
        self._save(summary)
        return summary

    def _cycles(self) -> StopReason:
        while planned := self._plan():
            is_last = self._counters.cycles + 1 >= self._options.limits.max_cycles
            self._progress.cycle_began(self._counters.cycles + 1, len(planned))
            # A run of one cycle still gives deep mode its turn before search has all the time.
            is_only = is_last and not self._counters.cycles
            filled = self._work(planned, is_last and not is_only) + self._deep()
            filled += self._work(self._plan(), is_last) if is_only else 0
            self._checkpoint()
            self._counters.end_cycle(stuck=self._review(filled))
            self._replan()
            self._save(self._summary(None))
            if reason := self._counters.limit_reached(self._options.limits):
                return reason
        return "queue-empty"

    def _plan(self) -> list[Path]:
        """The files with something left to try, the largest first so that none ends up alone."""
        failed = {failure.file for failure in self._failures}
        works = [
            work
            for work in self._works.values()
            if work.name not in failed and self._has_work(work)
        ]
        return [work.source.path for work in sorted(works, key=lambda work: -len(work.source.raw))]

    def _has_work(self, work: FileWork) -> bool:
        if work.tasks is None:
            return self._scope.line is not None or bool(MAY_HAVE_HOLE.search(work.source.text))
        return any(
            task.seconds_left(self._options.hole_time) or task.prover.fallback
            for task in work.open_tasks
        )

    def _work(self, files: list[Path], is_last: bool) -> int:
        options = self._options
        lanes = Lanes(self._workspace.jobs)
        seconds = options.hole_time if is_last else self._slice
        round = Round(
            self._workspace, self._scope, options, self._progress, lanes, seconds, is_last
        )

        def work_on(path: Path) -> int:
            work = self._works[path]
            if self._committer:
                self._committer.before_work(work)
            try:
                return Filling(work, round).run()
            finally:
                self._progress.file_ended(work.name)

        filled, failures = each_file(self._workspace, files, work_on, self._imports)
        self._failures += failures
        return sum(filled.values())

    def _deep(self) -> int:
        options, counters, filled = self._options, self._counters, 0
        while options.deep.when != "never" and counters.may_go_deep(options.limits):
            run = DeepRun(self._workspace, options, self._progress)
            failed = {failure.file for failure in self._failures}
            files = [p for p, w in self._works.items() if w.name not in failed and run.waiting(w)]
            counts, failures = each_file(
                self._workspace,
                files,
                lambda path: run.work_on(self._works[path]),  # noqa: B023 - used up in this pass
                self._imports,
            )
            self._failures += failures
            if not run.attempts:
                break
            counters.count_deep_run()
            filled += sum(counts.values())
        return filled

    def _repair(self) -> bool:
        """Whether any file needed it."""
        works, imports, options = self._works, self._imports, self._options
        files = files_to_repair(works, imports, self._failures, options)
        if not files:
            return False
        if self._committer:
            for path in files:
                self._committer.before_work(works[path])
        result = repair_phase(self._workspace, self._scope, works, imports, files, options)
        retried = {works[path].name for path in files}
        self._failures = [f for f in self._failures if f.file not in retried] + result.failures
        self._repairs = result.declarations
        self._checkpoint()
        return True

    def _checkpoint(self) -> None:
        if self._committer:
            self._committer.commit(list(self._works.values()), self._options.checkpoint)

    def _review(self, filled: int) -> bool:
        """Whether the cycle was stuck: it gained nothing, and no open hole has time left."""
        tasks = [task for work in self._works.values() for task in work.open_tasks]
        return (
            bool(tasks)
            and not filled
            and not any(t.seconds_left(self._options.hole_time) for t in tasks)
        )

    def _replan(self) -> None:
        """A longer slice, or all that is left if a further cycle would get little."""
        grown = self._slice * SLICE_GROWTH
        self._slice = grown if 2 * grown < self._options.hole_time else self._options.hole_time

    def _survey(self) -> None:
        """Nothing is called done on the driver's word, so files not yet gated are compiled."""
        project, failed = self._workspace.project, {failure.file for failure in self._failures}

        def look(path: Path) -> None:
            work = self._works[path]
            if work.survey is None:
                work.survey = Survey([], []) if path in clean else survey(project, work.source)
            imports = [self._works[other] for other in self._imports[path]]
            work.discharge(project, imports, self._options.allow_native)

        files = [path for path, work in self._works.items() if work.name not in failed]
        changed = {path for path, work in self._works.items() if work.changed_at}
        unaffected = [p for p in files if not (self._works[p].tasks or self._imports[p] & changed)]
        clean = set(project.built_without_holes(unaffected))
        self._failures += each_file(self._workspace, files, look)[1]

    def _summary(self, reason: StopReason | None) -> Summary:
        summary = summarize(self._works, self._counters, self._options, self._failures)
        summary.stop_reason, summary.repairs = reason, self._repairs
        summary.notes += self._scope.notes
        if self._committer:
            summary.commits = self._committer.commits
            summary.notes += self._committer.notes
        return summary

    def _save(self, summary: Summary) -> None:
        if not self._options.dry_run and (summary.holes or summary.repairs):
            root = self._workspace.project.root
            summary.notes += save_run(root, self._command, self._counters, summary.model_dump())
