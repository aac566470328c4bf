"""What `draft` and `formalize` share: one claim, in a file of its own."""

import shlex
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace

from leanwright.commands.formalizing.bench import Bench
from leanwright.commands.formalizing.drafter import Drafter, Style
from leanwright.commands.formalizing.results import SUSPECT, ClaimResult, Formalized
from leanwright.commands.formalizing.sheet import Output
from leanwright.commands.formalizing.slot import Slot
from leanwright.commands.formalizing.sourcing import Request, picked
from leanwright.commands.formalizing.user import User
from leanwright.commands.guide import Guide
from leanwright.commands.options import ProvingOptions
from leanwright.commands.summary import Progress
from leanwright.errors import BadInput, EnvironmentFailure
from leanwright.lean.workspace import Workspace
from leanwright.models import Models

NEEDS_MODEL = "stating a claim in Lean needs a model; name one with --model"


@dataclass(frozen=True)
class DraftOptions:
    proving: ProvingOptions = field(default_factory=ProvingOptions)
    """Its `models` also write the statements."""
    style: Style = field(default_factory=Style)
    attempt: bool = False
    """Whether a new statement gets a short try at a proof."""

    def models(self, workspace: Workspace) -> Models:
        return self.proving.models or Models(workspace.project.root)


@dataclass
class OneClaim:
    bench: Bench
    result: ClaimResult
    slot: Slot
    user: User
    attempts: bool
    guide: Guide | None = None
    assumed: str = ""
    """The axioms that stand before the theorem, with their ledger."""

    def state(self, task: str = "") -> bool:
        """Whether the file now has a new statement that elaborates. A worse one replaces none."""
        bench, result = self.bench, self.result
        statement = bench.draft(result, self.slot, task)
        if statement is None:
            return False
        is_first = not bench.sheet.source.text
        # One with errors is kept only where it takes the place of nothing.
        is_tolerated = is_first and bench.sheet.is_new and not bench.drafter.style.strict
        if statement.elaborates or (statement.status == "ill-formed" and is_tolerated):
            bench.put(result, self.slot, statement)
            result.salvaged, self.assumed = None, ""
        elif is_first:
            result.take(statement)
        else:
            self.user.tell(f"The new statement was dropped: {'; '.join(statement.problems)}")
        if statement.status == "stated" and self.attempts:
            bench.attempt(result, self.guide)
        return statement.elaborates

    def restate(self, wish: str) -> bool:
        if not self.bench.drafter.models.strong:
            self.user.tell(NEEDS_MODEL)
            return False
        return self.state(self.bench.task("redraft", self.result, wish=wish))


def run_on_one_claim(
    command: str,
    workspace: Workspace,
    request: Request,
    output: Output,
    options: DraftOptions,
    user: User,
    progress: Progress,
    work: Callable[[OneClaim], None],
    guide: Guide | None = None,
) -> Formalized:
    """These commands never commit. `work` sets the exit code if all went well."""
    models, text = options.models(workspace), request.read(user)
    claims, sheet = request.claims(text, models), output.sheet(workspace, command)
    drafter = Drafter(workspace.project, models, options.style, text.content)
    claim = picked(claims, user) if all(map(drafter.can_draft, claims)) else None
    if claim is None:
        if request.topic:
            raise BadInput(NEEDS_MODEL)
        return Formalized(
            claims=[ClaimResult(claim=claim) for claim in claims],
            next_step="choose one claim with --claim-select" if models.strong else NEEDS_MODEL,
            exit_code=BadInput.exit_code,
        )
    report = Formalized(claims=[result := ClaimResult(claim=claim)], claims_attempted=1)
    is_kept = output.kind != "chat" and not options.proving.dry_run
    with nullcontext(sheet) if is_kept else sheet.copy() as sheet:
        bench = Bench(sheet, drafter, replace(options.proving, commit=False), progress, report)
        try:
            work(OneClaim(bench, result, sheet.end(), user, options.attempt, guide))
        except KeyboardInterrupt:
            report.stop_reason, report.exit_code = "user-stop", 1
        bench.sum_up()
    report.note(*(output.advice(sheet) if is_kept and report.files_touched else ()))
    if result.outcome == "not-drafted" and not report.stop_reason:
        report.exit_code = EnvironmentFailure.exit_code
    report.next_step = report.next_step or next_step(result, report.files_touched)
    return report


def next_step(result: ClaimResult, files: list[str]) -> str:
    if result.outcome in SUSPECT:
        return f"see whether the claim or only {result.name} is at fault, and correct it"
    if result.outcome in ("stated", "conditional"):
        if files:
            return f"go on with `leanwright prove {shlex.quote(files[0])}`"
        return "save it with --output=file --out=FILE.lean, and go on with `leanwright prove`"
    return "" if result.outcome == "proved" else "run again, with the claim put more precisely"
