"""`verify`: a whole file with no error, no hole and no changed meaning."""

from contextlib import closing

from pydantic import BaseModel

from leanwright.gate.evidence import Evidence
from leanwright.gate.facts import Facts
from leanwright.gate.meaning import compare_meaning
from leanwright.gate.support import support_of
from leanwright.lean.driver_process import Stopped
from leanwright.lean.project import Project
from leanwright.source.text import Source


class Verdict(BaseModel):
    accepted: bool
    reasons: list[str]
    notes: list[str] = []


def verify(project: Project, original: Source, candidate: Source, allow_native: bool) -> Verdict:
    with closing(Evidence(project, original)) as evidence:
        try:
            verdict = _judge(evidence.about(candidate, None), allow_native)
            if not verdict.accepted and not evidence.has_original_proofs:
                evidence.compile_original_proofs()
                verdict = _judge(evidence.about(candidate, None), allow_native)
        except Stopped as stopped:
            return Verdict(accepted=False, reasons=[f"not judged: {stopped}"])
    return verdict


def _judge(facts: Facts, allow_native: bool) -> Verdict:
    meaning = compare_meaning(facts)
    reasons = [f"line {e.start.line}: {e.summary}" for e in facts.candidate_errors]
    if facts.inspection.kernel_error:
        reasons.append(f"the kernel rejects the file: {facts.inspection.kernel_error}")
    reasons += meaning.changes
    notes = meaning.not_compared
    constants = sorted(facts.constants.values(), key=lambda c: (c.range is None, c.range, c.name))
    flawed: list[str] = []
    for constant in constants:
        is_auxiliary = constant.range is None or constant.is_native_axiom
        if is_auxiliary and constant.name.startswith(tuple(flawed)):
            continue  # already reported under its declaration
        support = support_of(constant, facts, transitive=False)
        faults = support.faults(allow_native)
        faults += ["has a hole"] if support.own_sorries else []
        faults += [f"rests on the unfinished {name}" for name in sorted(support.unfinished)]
        reasons += [f"{constant.label} {fault}" for fault in faults]
        flawed += [constant.name + "."] if faults else []
        if support.native and allow_native and not is_auxiliary:
            notes.append(f"{constant.label} rests on compiled code")
    if not reasons:  # Lean warns of holes even where they leave no constant
        warned = (message for message in facts.candidate_messages if message.kind == "hasSorry")
        reasons = [f"line {message.start.line} has a hole" for message in warned]
    return Verdict(accepted=not reasons, reasons=reasons, notes=notes)
