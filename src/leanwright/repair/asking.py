"""The run's models as advisers."""

import threading
from functools import partial

from leanwright.models import Model, Models, prompt
from leanwright.repair.advice import Advisers, Question

MOST_CONTEXT, LONGEST_TEXT = 12_000, 2500


def advisers_of(models: Models | None, cycle_attempts: int | None = None) -> Advisers:
    """`cycle_attempts` is for all the errors of one proving cycle."""
    if not (models and models.fast and models.strong):
        return Advisers()
    stages = {1: models.fast, 2: models.strong}
    return Advisers(
        partial(_advice, models.fast),
        partial(_advice, models.strong),
        cycle=None if cycle_attempts is None else threading.Semaphore(cycle_attempts),
        blame=lambda stage, fault: stages[stage].blame(fault.cause, fault.detail),
    )


def _advice(model: Model, question: Question) -> str:
    failed = (
        prompt("failed", answer=t.candidate[:LONGEST_TEXT], reason=t.outcome[:LONGEST_TEXT])
        for t in question.failed
    )
    wider = prompt(
        "repair/wider",
        file=question.file_above[-MOST_CONTEXT:].strip(),
        premises="\n".join(question.premises) or "(none)",
    )
    request = prompt(
        "repair/mend",
        wider=wider if question.stage == 2 else "",
        header=question.header,
        proof=question.proof.strip(),
        error=question.error[:LONGEST_TEXT],
        goal=question.goal[:LONGEST_TEXT] or "(not known)",
        failed="\n".join(dict.fromkeys(failed)) or "(none)\n",
    )
    return model.ask_code(request, question.temperature)
