"""`autoformalize`: states and proves the claims of a source, unattended."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from leanwright.commands.autoprove import autoprove
from leanwright.commands.formalizing.bench import Bench
from leanwright.commands.formalizing.drafter import Drafter
from leanwright.commands.formalizing.one_claim import NEEDS_MODEL, DraftOptions, next_step
from leanwright.commands.formalizing.results import SUSPECT, ClaimResult, Formalized, Statement
from leanwright.commands.formalizing.sheet import Sheet, marker
from leanwright.commands.formalizing.slot import Slot
from leanwright.commands.formalizing.sourcing import Request
from leanwright.commands.formalizing.user import User
from leanwright.commands.formalizing.weakening import add_salvaged
from leanwright.commands.summary import Progress, Summary
from leanwright.errors import BadInput, EnvironmentFailure
from leanwright.lean.workspace import Workspace
from leanwright.literature.claims import Claim
from leanwright.state.counters import StopReason

MOST_REDRAFTS = 2
HALTED = "{} needs redrafting, which --statement-policy=preserve leaves to you"


@dataclass(frozen=True)
class LoopOptions(DraftOptions):
    rigor: Literal["checked", "sketch"] = "sketch"
    policy: Literal["preserve", "rewrite-generated-only", "adjacent-drafts"] = (
        "rewrite-generated-only"
    )


def autoformalize(
    workspace: Workspace,
    request: Request,
    out: Path,
    options: LoopOptions | None = None,
    progress: Progress | None = None,
) -> Formalized:
    """Appends to `out`. A claim that is already there is not drafted again."""
    options, sheet = options or LoopOptions(), Sheet(workspace, out)
    models, text = options.models(workspace), request.read(User())
    report = Formalized(claims=[ClaimResult(claim=c) for c in request.claims(text, models)])
    drafter = Drafter(workspace.project, models, options.style, text.content)
    with sheet.copy() if options.proving.dry_run else nullcontext(sheet) as sheet:
        bench = Bench(sheet, drafter, options.proving, progress or Progress(), report)
        report.sorries_before = sheet.sorries()
        try:
            report.stop_reason = _Loop(bench, options).run()
        except KeyboardInterrupt:
            report.stop_reason = "user-stop"
        else:
            bench.judge(options.rigor)
        bench.sum_up()
    left = [result for result in report.claims if result.outcome != "proved"]
    if not report.claims_attempted and not models.strong:
        report.exit_code, report.next_step = BadInput.exit_code, NEEDS_MODEL
    elif all(result.outcome == "not-drafted" for result in report.claims):
        report.exit_code = EnvironmentFailure.exit_code
    else:
        report.exit_code = 1 if left or report.verdict != "passed" else 0
    if left and not report.next_step:
        is_waiting = left[0].outcome == "not-drafted"
        resume = "run again to go on" if models.strong else NEEDS_MODEL
        report.next_step = resume if is_waiting else next_step(left[0], [sheet.name])
    return report


@dataclass
class _Loop:
    bench: Bench
    options: LoopOptions

    def run(self) -> StopReason:
        bench = self.bench
        for number, result in enumerate(bench.report.claims):
            if number and bench.counters.is_out_of_time(bench.options.limits):
                return "max-runtime"
            if reason := self._claim(result):
                return reason
        return "queue-empty"

    def _claim(self, result: ClaimResult) -> StopReason | None:
        bench, sheet, policy = self.bench, self.bench.sheet, self.options.policy
        slot = sheet.end()
        if not bench.adopt(result, sheet.drafted().get(result.claim.key, "")):
            if not bench.drafter.can_draft(result.claim):
                return None
            self._state(result, slot)
        bench.report.claims_attempted += 1
        while True:
            as_written = sheet.source
            summary = self._prove(result)
            if not (result.outcome in SUSPECT or summary.next_action == "redraft"):
                return _limit(summary, is_new=result.statement is not None)
            if policy == "preserve":
                bench.report.next_step = HALTED.format(result.name)
                return "user-stop"
            # A rewrite starts from the text before the draft, so it would undo any later edit.
            is_ours = result.statement is not None and sheet.source == as_written
            may_rewrite = policy == "rewrite-generated-only" and len(result.earlier) < MOST_REDRAFTS
            task = bench.task("redraft", result, wish="")
            if not (is_ours and may_rewrite and self._state(result, slot, task)):
                add_salvaged(bench, result)
                return None

    def _state(self, result: ClaimResult, slot: Slot, task: str = "") -> bool:
        """Only what elaborates is appended, so that the file keeps building."""
        bench, sheet = self.bench, self.bench.sheet

        def is_there(statement: Statement) -> bool:
            is_another_claims = statement.name in sheet.drafted().values()
            return not (task or is_another_claims) and sheet.find(statement.name) is not None

        statement = bench.draft(result, slot, task, is_enough=is_there)
        if statement is None:
            return False
        if statement.elaborates:
            bench.put(result, slot, statement, marker(result.claim.key, statement.name))
        elif is_there(statement):
            bench.adopt(result, statement.name)
            bench.report.note(f"{sheet.name} already has {statement.name}, which was used instead")
        elif not task:
            result.take(statement)
        return statement.elaborates

    def _prove(self, result: ClaimResult) -> Summary:
        bench = self.bench
        if result.outcome == "stated" and result.statement and self.options.attempt:
            bench.attempt(result)
        return bench.prove(result) if result.outcome == "stated" else Summary()


def _limit(summary: Summary, is_new: bool) -> StopReason | None:
    """A limit that a claim reached ends the run, unless the review says to leave that claim.

    One from an earlier run is left too, or no rerun would ever get past it.
    """
    reason = summary.stop_reason
    is_limit = is_new and reason in ("max-stuck", "max-cycles") and summary.next_action != "stop"
    return reason if is_limit or reason in ("max-runtime", "user-stop") else None


def restage(
    workspace: Workspace,
    target: str | Path | None = None,
    options: LoopOptions | None = None,
    progress: Progress | None = None,
) -> Summary:
    """`autoprove`, then the redraft step alone. It drafted nothing, so it rewrites nothing."""
    options, progress = options or LoopOptions(), progress or Progress()
    summary = autoprove(workspace, target, options.proving, progress)
    drafter = Drafter(workspace.project, options.models(workspace), options.style)
    for blocker in (blocker for blocker in summary.stuck if blocker.next_action == "redraft"):
        if summary.stop_reason == "user-stop":
            break
        if options.policy == "preserve":
            summary.next_step = HALTED.format(blocker.declaration)
            break
        sheet = Sheet(workspace, workspace.project.root / blocker.file)
        claim = Claim(title=blocker.declaration, text=blocker.message)
        result = ClaimResult(claim=claim, name=blocker.declaration, note=blocker.reason)
        with sheet.copy() if options.proving.dry_run else nullcontext(sheet) as sheet:
            bench = Bench(sheet, drafter, options.proving, progress, report := Formalized())
            add_salvaged(bench, result)
            if salvaged := result.salvaged:
                report.claims = [salvaged]
                bench.judge(options.rigor)
                summary.salvaged.append(salvaged.name)
                report.note(f"{salvaged.name} is {salvaged.outcome}. {report.caveat}")
            bench.sum_up()
        summary.files_touched = list(dict.fromkeys(summary.files_touched + report.files_touched))
        summary.commits += report.commits
        summary.notes += report.notes
        summary.diff += report.diff
    return summary
