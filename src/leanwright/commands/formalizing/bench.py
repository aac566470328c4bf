"""The steps of a run on one file: write a statement, prove it, salvage it, and sum up."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from leanwright.commands.committer import Committer
from leanwright.commands.cycle import Run
from leanwright.commands.file_work import FileWork
from leanwright.commands.formalizing import standing
from leanwright.commands.formalizing.drafter import Drafter
from leanwright.commands.formalizing.results import ClaimResult, Formalized, Statement
from leanwright.commands.formalizing.sheet import Sheet
from leanwright.commands.formalizing.slot import Slot
from leanwright.commands.formalizing.suspicion import suspicion
from leanwright.commands.guide import Guide
from leanwright.commands.options import ProvingOptions
from leanwright.commands.scope import DeclarationScope
from leanwright.commands.summary import Progress, Summary
from leanwright.models import ModelFault, prompt
from leanwright.source.diff import unified_diff
from leanwright.source.text import Source
from leanwright.state.counters import Counters

QUICK_SECONDS = 5.0


class _AskedAboutGolf(Guide):
    """A short attempt puts no other question."""

    def __init__(self, guide: Guide) -> None:
        self._guide = guide

    def wants_golf(self) -> bool:
        return self._guide.wants_golf()


@dataclass
class Bench:
    sheet: Sheet
    drafter: Drafter
    options: ProvingOptions
    progress: Progress
    report: Formalized
    counters: Counters = field(default_factory=Counters)

    def __post_init__(self) -> None:
        commit = self.options.commit and not self.sheet.is_temporary
        self.options = replace(self.options, commit=commit, dry_run=False)

    def draft(
        self,
        result: ClaimResult,
        slot: Slot,
        task: str = "",
        ending: str = "",
        is_enough: Callable[[Statement], bool] = lambda statement: False,
    ) -> Statement | None:
        try:
            return self.drafter.draft(result.claim, slot, task, ending, is_enough)
        except ModelFault as fault:
            result.note = "; ".join(filter(None, [result.note, str(fault)]))
            return None

    def task(self, name: str, result: ClaimResult, **fields: str) -> str:
        """Asks for another statement in the light of this one."""
        command, source = self.sheet.find(result.name), self.sheet.source
        code = result.statement.code if result.statement else ""
        if command and not code:
            code = source.lines(command.start.line, command.stop.line)
        reason = result.note or "no proof of it was found"
        return prompt(f"drafting/{name}", code=code, reason=reason, **fields)

    def put(self, result: ClaimResult, slot: Slot, statement: Statement, above: str = "") -> None:
        source = slot.filled(statement.imports, above + statement.code)[0]
        self.write(source, f"draft: {statement.name}")
        self.report.redrafts += result.statement is not None
        self.report.drafts += result.statement is None
        result.take(statement)

    def write(self, source: Source, subject: str) -> None:
        sheet = self.sheet
        if source == sheet.source:
            return
        work = FileWork(sheet.source, source, sheet.name, uncommitted=[subject])
        committer = Committer(sheet.workspace) if self.options.commit else None
        if committer:
            committer.before_work(work)
        sheet.save(source)
        if committer:
            committer.commit([work], checkpoint=True)
            self.report.commits += committer.commits
            self.report.note(*committer.notes)

    def adopt(self, result: ClaimResult, name: str) -> bool:
        """Takes up a theorem that the file already has, and tests it as a new one would be."""
        if not (command := self.sheet.find(name)):
            return False
        result.name, result.outcome = name, "stated"
        with self.sheet.workspace.open(self.sheet.source) as document:
            probe = f"\ntheorem _root_.suspicion_probe : type_of% @_root_.{name} := sorry"
            following = document.commands[command.index + 1]
            probed = document.elaborate(following, probe, QUICK_SECONDS) if command.holes else []
            for hole in (hole for elaborated in probed for hole in elaborated.holes):
                if found := suspicion(document, hole.states[0]):
                    result.outcome, result.note = found
        return True

    def attempt(self, result: ClaimResult, guide: Guide | None = None) -> None:
        """One short cycle, with no deep attempt."""
        options = self.options
        quick = replace(
            options,
            hole_time=min(options.hole_time, QUICK_SECONDS),
            deep=replace(options.deep, when="never"),
            limits=replace(options.limits, max_cycles=1),
        )
        summary = self._run(result, quick, guide and _AskedAboutGolf(guide))
        self.report.commits += summary.commits
        self.report.note(*summary.notes)
        if summary.stop_reason == "user-stop":
            raise KeyboardInterrupt

    def prove(self, result: ClaimResult, guide: Guide | None = None) -> Summary:
        limits = self.options.limits
        left = limits.runtime_seconds and max(limits.runtime_seconds - self.counters.elapsed, 1)
        options = replace(self.options, limits=replace(limits, runtime_seconds=left))
        self.report.count(summary := self._run(result, options, guide))
        return summary

    def _run(self, result: ClaimResult, options: ProvingOptions, guide: Guide | None) -> Summary:
        sheet, command = self.sheet, self.sheet.find(result.name)
        if not (command and command.holes):
            return Summary()
        scope = DeclarationScope([sheet.path], command.start.line)
        name = "prove" if guide and guide.is_present else "autoprove"
        run = Run(
            None if sheet.is_temporary else name,
            sheet.workspace,
            scope,
            options,
            self.progress,
            guide,
        )
        sheet.follow(sheet.source)
        summary = run.run()
        sheet.follow(run.state.works[sheet.path].source)
        if summary.holes and not summary.work_remains and result.outcome == "stated":
            result.outcome = "proved"
            result.axioms = sorted({axiom for hole in summary.holes for axiom in hole.axioms})
        for hole in summary.holes:
            if hole.outcome == "false" and result.outcome == "stated":
                result.outcome, result.note = "false", hole.note
        return summary

    def judge(self, rigor: standing.Rigor | None) -> None:
        """Has the gate look at every claim that is in the file, and gives the verdict."""
        report, sheet = self.report, self.sheet
        results = [r for claim in report.claims for r in (claim, claim.salvaged) if r]
        if present := [result for result in results if self._is_written(result)]:
            standing.judge(sheet, present)
        if rigor:
            for result in present if rigor == "axiomatic" else ():
                self.write(standing.ledger(sheet, result), "draft: list the assumptions")
            self.write(standing.marked(sheet, present, rigor), "draft: mark what is not verified")
            native = self.options.allow_native
            is_met = all(standing.meets(result, rigor, native) for result in report.claims)
            report.verdict = "passed" if is_met else "failed"

    @staticmethod
    def _is_written(result: ClaimResult) -> bool:
        return result.outcome not in ("not-drafted", "refused", "ill-formed")

    def sum_up(self) -> Formalized:
        report, sheet = self.report, self.sheet
        report.code, report.sorries_after = sheet.source.text, sheet.sorries()
        if sheet.is_written:
            report.diff = unified_diff(sheet.original, sheet.source, sheet.name)
            report.files_touched = [] if sheet.is_temporary else [sheet.name]
        report.seconds, report.usage = round(self.counters.elapsed, 2), self.drafter.models.usage()
        return report
