"""The review phase: what a cycle wrote, and what it is stuck on. It covers only those files."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from leanwright.commands.file_work import FileWork, Task
from leanwright.commands.repair_phase import RepairPhase
from leanwright.commands.repair_result import DeclarationResult
from leanwright.commands.rerun_guard import RerunGuard
from leanwright.commands.reviewing import exchange
from leanwright.commands.reviewing.blockers import SHOWN, Blocker, StuckReview, worst_first
from leanwright.commands.reviewing.exchange import Suggestion
from leanwright.commands.reviewing.triage import error_blocker, hole_blocker, look_into
from leanwright.commands.run_state import RunState
from leanwright.commands.summarize import errors_in_scope
from leanwright.commands.summary import CycleReview, HoleResult

LONG_PROOF_LINES = 8


class ReviewPhase:
    def __init__(self, state: RunState, repairs: RepairPhase, guard: RerunGuard) -> None:
        self._state, self._repairs, self._guard = state, repairs, guard
        self._reviewed: set[Task] = set()
        self._reported: set[tuple[str, str, str]] = set()
        self.stuck_holes: dict[Task, Blocker] = {}
        self.reviews: list[CycleReview] = []

    def run(self) -> StuckReview | None:
        """Gives the stuck review, which a newly stuck target forces whatever the flags say."""
        state, options = self._state, self._state.options
        fresh = [
            task
            for work in state.sound.values()
            for task in work.tasks or []
            if task.result.is_filled and task not in self._reviewed
        ]
        cadence = 1 if options.review_every == "checkpoint" else options.review_every
        if options.review_source != "none" and cadence != "never" and len(fresh) >= cadence:
            self._reviewed.update(fresh)
            review = self._begin([task.result.file for task in fresh])
            if options.review_source != "external":
                review.suggestions = [note for task in fresh for note in _notes_on(task.result)]
            self._finish(review)
        blockers = self.blockers()
        # With no line, which later proofs move.
        names = {(b.file, b.declaration, b.signature.rpartition(":")[2]) for b in blockers}
        if names <= self._reported:
            return None
        self._reported |= names
        self._look_into(blockers[:SHOWN])
        review = self._begin([blocker.file for blocker in blockers[:SHOWN]])
        review.stuck = StuckReview.of(blocker.model_copy() for blocker in blockers)
        self._finish(review)
        return review.stuck

    def blockers(self) -> list[Blocker]:
        """The targets on which nothing is left to try, the worst first."""
        state, before = self._state, {**self._guard.refused, **self.stuck_holes}
        self.stuck_holes = {}
        for task in (t for work in state.sound.values() for t in work.tasks or []):
            if not state.options.repair_only and self._is_stuck(task):
                blocker = self.stuck_holes[task] = hole_blocker(task)
                if known := before.get(task):
                    blocker.blocker_class, blocker.queries = known.blocker_class, known.queries
                    blocker.lemmas = known.lemmas
        return worst_first([*self._errors(), *self.stuck_holes.values()])

    def _is_stuck(self, task: Task) -> bool:
        if task.result.outcome != "open":
            return task.result.outcome == "false"
        if task.is_fillable:
            return not self._state.is_pending(task)
        return not (task.result.note or "").startswith("its declaration has an error")

    def _errors(self) -> Iterator[Blocker]:
        stuck = defaultdict[str, list[DeclarationResult]](list)
        for result in sorted(self._repairs.results(), key=_line):
            if result.outcome == "stuck":
                stuck[result.file].append(result)
        for path, work in self._state.sound.items():
            for error in errors_in_scope(work) if self._repairs.has_tried(path) else ():
                blocker = error_blocker(work.name, error, "", "stop")
                if above := bisect_right(stuck[work.name], error.start.line, key=_line):
                    tried = stuck[work.name][above - 1]
                    blocker.declaration, blocker.reason = tried.declaration, tried.reason
                    if tried.blocker_kind in ("false-statement", "safety-guard"):
                        blocker.next_action = "redraft"
                    if tried.blocker_kind == "false-statement":
                        blocker.kind = "false"
                yield blocker

    def _look_into(self, blockers: list[Blocker]) -> None:
        state = self._state
        wanted = {
            task: blocker
            for task, blocker in self.stuck_holes.items()
            if blocker in blockers and blocker.kind == "sorry" and not blocker.queries
            if task.is_fillable
        }

        def look(path: Path) -> None:
            work = state.works[path]
            with state.workspace.open(work.source) as document:
                for task in wanted.keys() & (work.tasks or []):
                    look_into(wanted[task], task, document)

        state.each([p for p, w in state.sound.items() if wanted.keys() & (w.tasks or [])], look)

    def _begin(self, files: list[str]) -> CycleReview:
        return CycleReview(cycle=self._state.counters.cycles + 1, files=list(dict.fromkeys(files)))

    def _finish(self, review: CycleReview) -> None:
        state = self._state
        if state.options.review_source in ("external", "both"):
            works = [work for work in state.works.values() if work.name in review.files]
            request = exchange.ReviewRequest(
                focus=exchange.Focus(scope="file", file=review.files[0], line=state.scope.line),
                files=list(map(_as_sent, works)),
                build_status="failing" if any(map(errors_in_scope, works)) else "passing",
                mode="stuck" if review.stuck else "batch",
            )
            if answer := state.guide.outside_review(exchange.briefing(request)):
                output = exchange.ReviewerOutput.read(answer)
                review.suggestions += output.suggestions
                review.error = output.error
        self.reviews.append(review)
        state.progress.reviewed(review)


def _line(result: DeclarationResult) -> int:
    return result.line


def _notes_on(hole: HoleResult) -> Iterator[Suggestion]:
    file, line, name = hole.file, hole.line, hole.declaration
    if lemmas := [lemma for lemma in hole.rests_on if lemma != name]:
        message = f"{name} rests on the unfinished {', '.join(lemmas)}"
        yield Suggestion.at(file, line, "warning", "sorry", message)
    if axioms := [*hole.axioms, *["compiled code"] * hole.native]:
        yield Suggestion.at(file, line, "warning", "axiom", f"{name} rests on {', '.join(axioms)}")
    if (lines := len((hole.proof or "").splitlines())) > LONG_PROOF_LINES:
        yield Suggestion.at(file, line, "hint", "golf", f"the new proof has {lines} lines")
    for lemma in hole.lemmas:
        message = f"{lemma} was named by the search; give it a name and a docstring of your own"
        yield Suggestion.at(file, line, "advisory", "naming", message)


def _as_sent(work: FileWork) -> exchange.ReviewedFile:
    holes = [task.result for task in work.tasks or []]
    return exchange.ReviewedFile(
        path=work.name,
        content=work.source.text,
        sorries=[exchange.OpenGoal.of(h.line, h.column, h.goal) for h in holes if not h.is_filled],
        axioms=sorted({axiom for hole in holes for axiom in hole.axioms}),
        diagnostics=list(map(exchange.Said.of, errors_in_scope(work))),
    )
