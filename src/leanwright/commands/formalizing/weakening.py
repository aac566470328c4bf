"""Adds `T_salvaged`, a weaker statement, after a theorem that will not do."""

from leanwright.commands.counterexample import Target
from leanwright.commands.disprove import doubt
from leanwright.commands.formalizing.bench import Bench
from leanwright.commands.formalizing.results import ClaimResult
from leanwright.commands.salvage import salvage
from leanwright.commands.scope import Scope
from leanwright.errors import BadInput
from leanwright.gate.patches import admit
from leanwright.lean.holes import Command


def add_salvaged(bench: Bench, result: ClaimResult) -> None:
    """By the model, which knows the claim; with none, by search."""
    salvaged, name = ClaimResult(claim=result.claim), f"{result.name}_salvaged"
    if not bench.adopt(salvaged, name):
        command = bench.sheet.find(result.name)
        if command and bench.drafter.models.strong:
            _by_model(bench, result, command, salvaged)
        elif command and _by_search(bench, result.name, command):
            bench.adopt(salvaged, name)
    if not salvaged.name:
        reason = salvaged.note or "search found none; a model (--model) might"
        return bench.report.note(f"no weaker form of {result.name} was written: {reason}")
    result.salvaged = salvaged
    if salvaged.outcome == "stated":
        bench.prove(salvaged)
    return None


def _by_model(bench: Bench, result: ClaimResult, command: Command, salvaged: ClaimResult) -> None:
    slot, ending = bench.sheet.after(command), f"{result.name.rpartition('.')[2]}_salvaged"
    statement = bench.draft(salvaged, slot, bench.task("salvage", result, ending=ending), ending)
    if statement and statement.status == "stated":
        bench.put(salvaged, slot, statement)
    elif statement:
        salvaged.note = "; ".join(statement.problems)


def _by_search(bench: Bench, name: str, command: Command) -> bool:
    sheet, options = bench.sheet, bench.options
    with sheet.workspace.open(sheet.source) as document:
        try:
            target = Target(document, Scope([sheet.path], command.start.line), name)
        except BadInput:
            return False
        for found, patch in salvage(document, target, options.hole_time):
            admission = admit(document.project, sheet.source, [patch], False, None, doubt)
            if not admission.rulings[patch].reasons:
                bench.write(admission.result, f"draft: {found}")
                bench.report.drafts += 1
                return True
    return False
