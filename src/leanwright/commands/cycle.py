"""The proving cycle: plan, work, checkpoint, review, replan, then go on or stop."""

from collections.abc import Iterable
from pathlib import Path

from leanwright.commands.committer import Committer
from leanwright.commands.deep_phase import DeepPhase
from leanwright.commands.file_work import FileWork
from leanwright.commands.fill import Filling, Lanes, Round
from leanwright.commands.golf_phase import golf_phase
from leanwright.commands.guide import Guide
from leanwright.commands.model_phase import ask_model
from leanwright.commands.options import ProvingOptions
from leanwright.commands.planning import Planner
from leanwright.commands.repair_phase import RepairPhase
from leanwright.commands.rerun_guard import RerunGuard
from leanwright.commands.review_phase import ReviewPhase
from leanwright.commands.run_state import RunState
from leanwright.commands.scope import Scope
from leanwright.commands.siblings import Siblings
from leanwright.commands.spreading.holes import fill_from_cluster
from leanwright.commands.summarize import summarize
from leanwright.commands.summary import Progress, Summary
from leanwright.lean.workspace import Workspace
from leanwright.source.diff import unified_diff
from leanwright.state.counters import StopReason
from leanwright.state.phases import timed
from leanwright.state.run_record import save_run


class Run:
    def __init__(
        self,
        command: str | None,
        workspace: Workspace,
        scope: Scope,
        options: ProvingOptions,
        progress: Progress,
        guide: Guide | None = None,
    ) -> None:
        """`command` names the run's record. With `None` it leaves none."""
        self._command, guide = command, guide or Guide()
        self.state = state = RunState(workspace, scope, options, progress, guide)
        # A user who is present may turn commits on between cycles.
        commits = (options.commit or guide.is_present) and not options.dry_run
        self._committer = Committer(workspace, guide.may_commit) if commits else None
        self._planner, self._guard = Planner(state), RerunGuard(state)
        self._deep, self._repairs = DeepPhase(state), RepairPhase(state)
        self._reviews = ReviewPhase(state, self._repairs, self._guard)
        self._siblings = Siblings(state)
        self._shown = {path: work.source for path, work in state.works.items()}

    @timed()
    def run(self) -> Summary:
        state = self.state
        try:
            reason = self._cycles()
            if reason != "user-stop":
                state.survey()
                self._review()
                for work in state.sound.values():
                    self._guard.remember(work, self._reviews.stuck_holes)
            if reason != "max-runtime" and golf_phase(state):
                self._checkpoint()
        except KeyboardInterrupt:
            reason = "user-stop"
            if self._committer and state.options.commit:
                self._committer.give_up(list(state.works.values()))
        summary = self._summary(reason)
        if reason != "user-stop" and not summary.work_remains:
            summary.stop_reason = "completion"
        self._save(summary)
        return summary

    def _cycles(self) -> StopReason:
        state = self.state
        while True:
            if not self._guard.screen(state.pending_files()):
                return "user-stop"
            if not ((files := state.pending_files()) or state.options.repair_only):
                state.survey()
            if not (files or self._repairs.waiting()):
                return "queue-empty"
            if self._planner.is_approved(files, self._repairs.waiting()):
                self._cycle(files)
                if reason := state.counters.limit_reached(state.options.limits):
                    return reason
            summary = self._summary(None)
            self._save(summary)
            if summary.work_remains or state.pending_files():
                if not (options := state.guide.goes_on(summary, state.options)):
                    return "user-stop"
                state.options = options

    def _cycle(self, files: list[Path]) -> None:
        state, counters = self.state, self.state.counters
        is_last = counters.cycles + 1 >= state.options.limits.max_cycles
        state.progress.cycle_began(counters.cycles + 1, len(files))
        # A run of one cycle still gives deep mode its turn before search has all the time.
        is_only = is_last and not counters.cycles
        gained = 0
        if state.options.cluster and files and not counters.cycles:
            gained, files = fill_from_cluster(state, self._committer), state.pending_files()
        gained += self._work(files, is_last and not is_only)
        gained += (0 if is_only else ask_model(state, is_last)) + self._deep.run()
        if not self._deep.rollback_failed:
            if is_only:
                gained += self._work(state.pending_files(), is_last) + ask_model(state, is_last)
            self._deep.widen()
            gained += self._repair(is_last)
            self._checkpoint()
        self._review()
        is_hopeless = not (state.pending_files() or self._repairs.waiting())
        counters.end_cycle(stuck=not gained and is_hopeless and bool(self._reviews.blockers()))
        self._planner.replan()

    def _work(self, files: list[Path], is_last: bool) -> int:
        state, options = self.state, self.state.options
        lanes = Lanes(state.workspace.jobs)
        seconds = options.hole_time if is_last else min(self._planner.slice, options.hole_time)
        round = Round(
            state.workspace, state.scope, options, state.progress, lanes, seconds, is_last
        )

        def work_on(path: Path) -> int:
            self._before_editing([work := state.works[path]])
            try:
                return Filling(work, round).run()
            finally:
                state.progress.file_ended(work.name)

        sound = state.sound
        return sum(state.each([path for path in files if path in sound], work_on).values())

    def _repair(self, is_last: bool) -> int:
        """On its triggers, and at the latest when the holes have had all their turns."""
        state = self.state
        if state.counters.is_out_of_time(state.options.limits) and not state.options.repair_only:
            return 0
        pending = [] if is_last else state.pending_files()
        if not state.options.repair_only:
            state.survey(unsettled=pending)
        is_due = self._repairs.is_triggered() or not pending
        if not (is_due and (files := self._repairs.waiting())):
            return 0
        self._before_editing(state.works[path] for path in files)
        return self._repairs.run(files)

    def _before_editing(self, works: Iterable[FileWork]) -> None:
        if self._committer:
            for work in works:
                self._committer.before_work(work)

    def _checkpoint(self) -> None:
        state = self.state
        if state.guide.is_present:
            self._show_changes()
        if self._committer and state.options.commit:
            self._committer.commit(list(state.works.values()), state.options.checkpoint)

    def _show_changes(self) -> None:
        for path, work in self.state.works.items():
            before, self._shown[path] = self._shown.get(path, work.original), work.source
            if before != work.source:
                self.state.guide.sees(unified_diff(before, work.source, work.name))

    def _review(self) -> None:
        if not (stuck := self._reviews.run()):
            return
        doubted = [] if self._planner.accepts(stuck) else stuck.blockers[:1]
        holes = self._reviews.stuck_holes.items()
        suspects = [task for task, b in holes if b.kind == "false" or b in doubted]
        names = {task.result.file for task in suspects}
        self._before_editing(work for work in self.state.works.values() if work.name in names)
        if self._siblings.offer(suspects):
            self._checkpoint()

    def _summary(self, reason: StopReason | None) -> Summary:
        state = self.state
        summary = summarize(state.works, state.counters, state.options, state.failures)
        summary.stop_reason, summary.repairs = reason, self._repairs.results()
        summary.plans, summary.reviews = self._planner.plans, self._reviews.reviews
        summary.counterexamples = self._siblings.counterexamples
        summary.salvaged = self._siblings.salvaged
        summary.stuck = self._reviews.blockers()
        if summary.stuck:
            summary.next_action = summary.stuck[0].next_action
        elif summary.work_remains:
            can_go_on = state.pending_files() or state.options.repair_only
            summary.next_action = (
                "repair" if summary.errors else "continue" if can_go_on else "stop"
            )
        summary.notes += state.notes
        if self._committer:
            summary.commits = self._committer.commits
            summary.notes += self._committer.notes
        return summary

    def _save(self, summary: Summary) -> None:
        state = self.state
        if self._command and not state.options.dry_run and (summary.holes or summary.repairs):
            root = state.workspace.project.root
            summary.notes += save_run(root, self._command, state.counters, summary.model_dump())
