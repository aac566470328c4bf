"""Assembles a blueprint, has it verified, and revises it while that looks worth it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from leanwright.errors import EnvironmentFailure
from leanwright.literature.blueprint import Item, written
from leanwright.models import ModelFault, prompt
from leanwright.rounds.prose.excerpts import bullets
from leanwright.rounds.prose.notebook import Notebook
from leanwright.rounds.prose.replies import Revision
from leanwright.rounds.prose.results import Results, Unfit
from leanwright.rounds.prose.verdict import Verdict
from leanwright.rounds.prose.verifier import Verifier

REVISIONS = 2
VERIFIER_TRIES = 3


class NoVerdict(EnvironmentFailure):
    """The verifier keeps failing. That says nothing of the draft, so no plan is blamed for it."""


@dataclass
class Submitter:
    problem: str
    notebook: Notebook
    results: Results
    verifier: Verifier
    findings: list[str] = field(default_factory=list)

    def assembled(self, lemmas: Sequence[tuple[str, str]], conclusion: str) -> str:
        items = [
            Item("lemma", f"lem:{number}", statement.strip(), proof.strip())
            for number, (statement, proof) in enumerate(lemmas, 1)
        ]
        return written([*items, Item("theorem", "thm:main", self.problem, conclusion.strip())])

    def rejection(self, blueprint: str) -> str | None:
        """Why neither this blueprint nor a revision of it was accepted, if none was."""
        for revisions_left in range(REVISIONS, -1, -1):
            try:
                verdict = self.results.submit(blueprint, self._judge)
            except Unfit as unfit:
                return str(unfit)
            self.findings = verdict.findings
            self.notebook.say(f"  the verifier says: {'; '.join(self.findings) or 'correct'}")
            if verdict.verdict == "correct":
                return None
            if not (revisions_left and (blueprint := self._revised(blueprint, verdict))):
                break
        return "; ".join(self.findings)

    def _judge(self, statement: str, proof: str) -> Verdict:
        for _ in range(VERIFIER_TRIES):
            try:
                return self.verifier.verify_proof_service(statement, proof)
            except EnvironmentFailure as failure:
                self.notebook.fault("verify", failure)
        raise NoVerdict(self.notebook.faults[-1])

    def _revised(self, blueprint: str, verdict: Verdict) -> str:
        try:
            revision = self.notebook.ask(
                Revision,
                "revise",
                blueprint=blueprint,
                findings=bullets(verdict.findings),
                hints=verdict.repair_hints,
                rules=prompt("prose/rules"),
            )
        except ModelFault:
            return ""
        if not revision.conclusion.strip():
            reason = "; ".join(verdict.findings)
            self.notebook.journal.write("big_decisions", decision="change the plan", reason=reason)
            return ""
        lemmas = [(lemma.statement, lemma.proof) for lemma in revision.lemmas]
        return self.assembled(lemmas, revision.conclusion)
