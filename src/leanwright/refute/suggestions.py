"""Witnesses that a model suggests, from its own head or from a script that the user approves."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from pydantic import BaseModel

from leanwright.lean.refusal import refusal
from leanwright.lean.syntax import UnparsableText
from leanwright.models import Model, prompt
from leanwright.refute.claim import Claim, Witness
from leanwright.refute.refuter import Refuter
from leanwright.refute.scripts import SECONDS, Script, languages, run_script

CANDIDATES = 5
CONTEXT_CHARACTERS = 12_000


class Candidates(BaseModel):
    candidates: list[list[str]]


@dataclass
class Suggester:
    """Its methods raise `ModelFault`."""

    model: Model
    statement: str
    context: str
    """The file, as far as the statement."""
    may_run: Callable[[Script], bool] | None = None
    """None if there is nobody to approve a script."""
    _turned_down: list[str] = field(default_factory=list)

    def witnesses(self, refuter: Refuter, claim: Claim, output: str = "") -> Iterator[Witness]:
        evidence = [f"A search program printed:\n{output}"] * bool(output)
        evidence += [f"Lean did not accept {values}" for values in self._turned_down]
        request = prompt(
            "disproof/values",
            **self._about(claim),
            count=CANDIDATES,
            type=claim.type,
            evidence="\n".join(evidence),
        )
        for values in self.model.ask_for(Candidates, request).candidates[:CANDIDATES]:
            if len(values) != len(claim.variables):
                self.model.blame("malformed", f"a candidate has {len(values)} values")
                continue
            witness = claim.written((" ".join(value.split()) for value in values), is_guess=True)
            if reason := _refusal(refuter, witness):
                self.model.blame("malformed", f"a candidate was refused: {reason}")
                continue
            yield witness
            self._turned_down.append(str(witness))

    def script(self, claim: Claim) -> Script:
        offered = ", ".join(languages())
        request = prompt(
            "disproof/script", **self._about(claim), seconds=SECONDS, languages=offered
        )
        return self.model.ask_for(Script, request)

    def output_of(self, script: Script) -> str | None:
        """None if the user declines."""
        return run_script(script) if self.may_run and self.may_run(script) else None

    def _about(self, claim: Claim) -> dict[str, str]:
        return {
            "statement": self.statement,
            "context": self.context[-CONTEXT_CHARACTERS:],
            "variables": ", ".join(claim.variables),
        }


def _refusal(refuter: Refuter, witness: Witness) -> str | None:
    try:
        tree = refuter.document.parse(f"(claim {witness.arguments})", "term", refuter.denial)
    except UnparsableText as error:
        return str(error)
    return refusal(tree, refuter.allow_native)
