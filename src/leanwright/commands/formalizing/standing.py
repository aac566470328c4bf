"""The last word on each claim: a fresh Lean says what its theorem rests on."""

import re
from collections.abc import Sequence
from contextlib import closing
from typing import Literal

from leanwright.commands.formalizing.results import SUSPECT, Assumption, ClaimResult
from leanwright.commands.formalizing.sheet import Sheet
from leanwright.gate.evidence import Evidence
from leanwright.gate.support import support_of
from leanwright.source.text import Edit, Position, Source

Rigor = Literal["checked", "axiomatic", "sketch"]


def judge(sheet: Sheet, results: Sequence[ClaimResult]) -> None:
    with closing(Evidence(sheet.workspace.project, sheet.source)) as evidence:
        facts = evidence.about(sheet.source, None)
    constants = {constant.shown: constant for constant in facts.constants.values()}
    for result in results:
        constant = constants.get(result.name)
        said = [m for m in facts.candidate_messages if constant and constant.covers(m.start)]
        if constant is None or any(message.is_error for message in said):
            result.outcome, result.note = "ill-formed", f"{result.name} does not compile"
            continue
        support = support_of(constant, facts)
        result.diagnostics = [
            m.summary for m in said if m.severity == "warning" and m.kind != "hasSorry"
        ]
        result.axioms = sorted(support.inherited_axioms | support.new_axioms | support.native)
        result.rests_on = sorted(support.unfinished | support.unchecked)
        if result.outcome in SUSPECT:
            continue
        if support.own_sorries:
            result.outcome = "stated"
        else:
            result.outcome = "conditional" if result.rests_on else "proved"


def meets(result: ClaimResult, rigor: Rigor, allow_native: bool) -> bool:
    """Under `axiomatic`, `ledger` has entered each axiom."""
    if rigor == "sketch":
        return result.outcome in ("stated", "conditional", "proved")
    axioms = [axiom for axiom in result.axioms if not (allow_native and "._native." in axiom)]
    return result.outcome == "proved" and not (
        result.diagnostics or (axioms and rigor == "checked")
    )


def marked(sheet: Sheet, results: Sequence[ClaimResult], rigor: Rigor) -> Source:
    """Under `sketch`, each theorem that is not proved says so. A mark that is out of date goes."""
    source, edits = sheet.source, []
    for result in results:
        opening, reason = f"-- NOT VERIFIED: {result.name} ", _lack(result)
        old = re.search(f"^{re.escape(opening)}.*\n", source.text, re.M)
        mark = f"{opening}{reason}\n" if reason and (old or rigor == "sketch") else ""
        if old:
            edits.append(Edit(*old.span(), mark))
        elif mark and (command := sheet.find(result.name)):
            at = source.offset(Position(command.start.line, 0))
            edits.append(Edit(at, at, mark))
    return source.edited(dict.fromkeys(edits))


def _lack(result: ClaimResult) -> str:
    if result.outcome == "proved":
        return f"rests on {', '.join(result.axioms)}" if result.axioms else ""
    lacks = {"stated": "has no proof", "conditional": f"rests on {', '.join(result.rests_on)}"}
    return lacks.get(result.outcome, f"is {result.outcome}")


def ledger_entry(assumption: Assumption, scope: str, introducer: str) -> str:
    lines = {
        "ASSUMPTION": f"{assumption.name} : {assumption.statement}".removesuffix(" : "),
        "justification": assumption.justification,
        "scope": scope,
        "introduced by": introducer,
    }
    return "".join(f"-- {label}: {' '.join(text.split())}\n" for label, text in lines.items())


def ledger(sheet: Sheet, result: ClaimResult) -> Source:
    """With an entry for each axiom that has none yet, which is one that the imports brought."""
    source, command = sheet.source, sheet.find(result.name)
    entries = "".join(
        ledger_entry(
            Assumption(name=axiom, statement="", justification="none given"),
            result.name,
            "compiled code" if "._native." in axiom else "an import",
        )
        for axiom in result.axioms
        if not re.search(rf"^-- ASSUMPTION: {re.escape(axiom)}\s", source.text, re.M)
    )
    at = source.offset(Position(command.start.line, 0)) if command else len(source.text)
    return source.edited([Edit(at, at, entries)])
