"""`formalize`: states one claim in Lean and proves it, asking the user at each turn."""

from dataclasses import dataclass, replace

from leanwright.commands.formalizing import standing
from leanwright.commands.formalizing.one_claim import DraftOptions, OneClaim, run_on_one_claim
from leanwright.commands.formalizing.results import SUSPECT, Formalized
from leanwright.commands.formalizing.sheet import Output
from leanwright.commands.formalizing.sourcing import Request
from leanwright.commands.formalizing.user import User
from leanwright.commands.formalizing.vetting import vet
from leanwright.commands.formalizing.weakening import add_salvaged
from leanwright.commands.guide import Guide
from leanwright.commands.summary import Progress
from leanwright.lean.workspace import Workspace
from leanwright.models import ModelFault

MORE_HYPOTHESES = "Add the weakest hypotheses with which it can be proved."


@dataclass(frozen=True)
class FormalizeOptions(DraftOptions):
    attempt: bool = True
    rigor: standing.Rigor = "checked"
    verify_strictly: bool = False
    """A sketch passes only if the user accepts that it is unverified."""


def formalize(
    workspace: Workspace,
    request: Request,
    output: Output | None = None,
    options: FormalizeOptions | None = None,
    user: User | None = None,
    progress: Progress | None = None,
    guide: Guide | None = None,
) -> Formalized:
    """`guide` is asked about the proving cycle, and `user` about the statement."""
    chosen = options or FormalizeOptions()
    settings = output or Output(), chosen, user or User(), progress or Progress()
    return run_on_one_claim(
        "formalize", workspace, request, *settings, lambda job: _work(job, chosen), guide
    )


def _work(job: OneClaim, options: FormalizeOptions) -> None:
    bench, result, report = job.bench, job.result, job.bench.report
    goes_on = job.state()
    while goes_on and result.outcome != "proved":
        if result.outcome == "stated":
            job.user.sees(result)
            if bench.prove(result, job.guide).stop_reason == "user-stop":
                report.stop_reason = "user-stop"
                break
        if result.outcome in SUSPECT:
            goes_on = _when_suspect(job)
        elif result.outcome == "stated":
            goes_on = _when_blocked(job, options.rigor)
    bench.judge(options.rigor)
    if options.verify_strictly and report.verdict == "passed" and result.outcome != "proved":
        answer = job.user.choose("It is [unverified]. Accept that", ["no", "yes"], unattended="no")
        report.verdict = "passed" if answer == "yes" else "failed"
    report.exit_code = 0 if report.verdict == "passed" and result.outcome == "proved" else 1


def _when_suspect(job: OneClaim) -> bool:
    """Whether there is more to do."""
    job.user.sees(job.result)
    offers = ["redraft", "salvage", "stop", "continue"]
    answer = job.user.choose("The statement looks wrong", offers, unattended="stop")
    if answer == "redraft":
        job.restate(job.user.ask("What should differ"))
    elif answer == "salvage":
        add_salvaged(job.bench, job.result)
    elif answer == "continue":
        job.bench.prove(job.result, job.guide)
    return answer == "redraft"


def _when_blocked(job: OneClaim, rigor: standing.Rigor) -> bool:
    bench = job.bench
    changes = ["hypotheses", *["axioms"] * (rigor != "checked")] * bool(bench.drafter.models.strong)
    answer = job.user.choose("No proof was found", [*changes, "continue", "stop"], "stop")
    if answer == "hypotheses":
        job.restate(MORE_HYPOTHESES)
    elif answer == "axioms":
        _assume(job)
    elif answer == "continue":
        bench.options = replace(bench.options, hole_time=2 * bench.options.hole_time)
    return answer != "stop"


def _assume(job: OneClaim) -> None:
    """An axiom is tested as a statement is, and is written only if the user agrees to it."""
    bench, user, statement = job.bench, job.user, job.result.statement
    assert statement
    try:
        proposed = bench.drafter.assumptions(statement)
    except ModelFault as fault:
        return user.tell(str(fault))
    imports = "".join(f"import {module}\n" for module in statement.imports)
    definitions, axioms = statement.code[: statement.theorem_offset], ""
    for assumption in proposed:
        head = f"{assumption.name} : {' '.join(assumption.statement.split())}"
        tested = vet(job.slot, f"{imports}{definitions}theorem {head} := sorry")
        is_alone = tested.theorem_offset == len(definitions) and f"{head} := by" in tested.code
        if tested.status != "stated" or not is_alone:
            user.tell(f"Not offered: {head} ({'; '.join(tested.problems) or 'it is no statement'})")
            continue
        question = f"axiom {head}\n  {assumption.justification}\nAssume it"
        if user.choose(question, ["no", "yes"], unattended="no") == "yes":
            entry = standing.ledger_entry(assumption, statement.name, "a model; the user agreed")
            axioms += f"{entry}axiom {head}\n\n"
    job.assumed += axioms
    code = definitions + job.assumed + statement.code[statement.theorem_offset :]
    return bench.write(job.slot.filled(statement.imports, code)[0], "")
