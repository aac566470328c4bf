"""The methods of `disprove`, each run for one cycle on ground that it has not yet covered."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice, product
from typing import Literal

from leanwright.models import ModelFault
from leanwright.refute.claim import Claim, Instance, Witness
from leanwright.refute.primitives import Unevaluable
from leanwright.refute.refuter import Refutation, Refuter
from leanwright.refute.suggestions import CANDIDATES, Suggester

Method = Literal[
    "decide-cascade", "mine", "enumerate", "plausible", "tactics", "suggest", "external"
]
Outcome = Literal["certified", "near-miss", "exhausted-no-witness", "no-candidate"]
ENUMERATED = 50_000
SAMPLES = 50_000
"""Steps of enumeration, and random instances, in a method's first cycle. Later ones double."""
LIKELY = ("0", "1", "-1", "2", "1 / 2", "default")
MINED = 30
MOST_MISSES = 4
"""Witnesses that Lean fails to certify before a cycle gives up."""


@dataclass
class Finding:
    settings: dict[str, int | bool | str] = field(default_factory=dict)
    refutation: Refutation | None = None
    near_miss: Witness | None = None
    instances: int = 0
    error: str | None = None

    @property
    def outcome(self) -> Outcome:
        if self.refutation or self.near_miss:
            return "certified" if self.refutation else "near-miss"
        return "exhausted-no-witness" if self.instances else "no-candidate"


class Methods:
    def __init__(self, refuter: Refuter, suggester: Suggester | None = None) -> None:
        self._refuter, self._suggester = refuter, suggester
        program, denial = refuter.program, refuter.denial
        self._claims = list(Claim.all_of(program, denial))
        if not any(claim.binders for claim in self._claims):
            unfolded = list(Claim.all_of(program, denial, unfold=True))
            is_universal = any(claim.slots and claim.slots[0].kind == "value" for claim in unfolded)
            self._claims = unfolded if is_universal else self._claims
        self._runs = Counter[Method]()
        self._enumerations = {claim: claim.enumerated() for claim in self._claims}
        self._testable = [claim for claim in self._claims if claim.binders and _runs(claim)]
        self._missed: set[Witness] = set()
        decision = "refine @Decidable.byContradiction _ inferInstance ?_"
        self._is_decidable = refuter.document.attempt(denial, decision, 1).succeeded

    @property
    def shape(self) -> int:
        """1 `∀`, 2 `∀` with a premise, 3 `∃`, 4 `∧`, 5 `∨`, 6 a relation, 7 any other atom."""
        if not self._claims or self._claims[0].binders:
            return 1 + any(b["kind"] == "premise" for c in self._claims for b in c.binders)
        relations = dict.fromkeys(["Eq", "Ne", "LE.le", "LT.lt", "GE.ge", "GT.gt"], 6)
        return {"Exists": 3, "And": 4, "Or": 5, **relations}.get(self._claims[0].head, 7)

    def menu(self) -> list[Method]:
        """Those with new ground to cover, the most promising first."""
        once: list[Method] = ["tactics"]
        repeatable: list[Method] = []
        if self.shape <= 2:
            once.insert(0 if not self._testable else 1, "mine")
        if any(claim in self._enumerations for claim in self._testable):
            repeatable = ["enumerate", "plausible"]
        elif self._testable and not self._runs["plausible"]:
            repeatable = ["plausible"]
        decide: list[Method] = ["decide-cascade"] * self._is_decidable
        first = [*repeatable, *decide, *self._with_a_model(), *once]
        repeatable += self._with_a_model()
        again = sorted(repeatable, key=lambda method: (self._runs[method], method == "enumerate"))
        return list(dict.fromkeys([*(m for m in first if not self._runs[m]), *again]))

    def _with_a_model(self) -> list[Method]:
        suggester, has_variables = self._suggester, self._claims and self._claims[0].variables
        if not (suggester and suggester.model.usable and has_variables):
            return []
        return ["suggest", "external"] if suggester.may_run else ["suggest"]

    @property
    def witnesses_tried(self) -> int:
        return len(self._missed)

    def run(self, method: Method) -> Finding:
        growth = 2 ** self._runs[method]
        self._runs[method] += 1
        refuter = self._refuter
        match method:
            case "decide-cascade":
                return Finding({"native_decide": refuter.allow_native}, refuter.by_deciding())
            case "tactics":
                return Finding({"knowledge_searches": refuter.searches_left}, refuter.by_tactics())
            case "mine":
                return self._certify(Finding({"candidates": MINED}), self._mined())
            case "suggest" | "external":
                return self._suggested(with_script=method == "external")
            case "enumerate":
                steps = ENUMERATED * growth
                return self._test({"steps": steps}, lambda claim: self._enumerate(claim, steps))
        samples, seed = SAMPLES * growth, self._runs[method]
        return self._test(
            {"samples": samples, "seed": seed}, lambda claim: islice(claim.sampled(seed), samples)
        )

    def _suggested(self, with_script: bool) -> Finding:
        finding, suggester, claim = (
            Finding({"candidates": CANDIDATES}),
            self._suggester,
            self._claims[0],
        )
        assert suggester
        try:
            output: str | None = ""
            if with_script:
                script = suggester.script(claim)
                finding.settings["language"] = script.language
                output = suggester.output_of(script)
            if output is None:
                finding.error = "the script was declined"
            else:
                self._certify(finding, suggester.witnesses(self._refuter, claim, output))
        except ModelFault as fault:
            finding.error = str(fault)
        return finding

    def _enumerate(self, claim: Claim, steps: int) -> Iterator[Instance | None]:
        for step, instance in enumerate(self._enumerations.get(claim, ())):
            yield instance
            if step >= steps:
                return
        self._enumerations.pop(claim, None)

    def _test(
        self,
        settings: dict[str, int | bool | str],
        instances: Callable[[Claim], Iterable[Instance | None]],
    ) -> Finding:
        finding, seconds_left = Finding(settings), self._refuter.seconds_left

        def witnesses() -> Iterator[Witness]:
            for number, claim in enumerate(self._testable, 1):
                reserve, before = seconds_left() * (number < len(self._testable)) / 2, claim.tested
                try:
                    for witness in claim.witnesses(
                        instances(claim),
                        lambda: seconds_left() > reserve,  # noqa: B023 - used up in this pass
                    ):
                        finding.instances, before = (
                            finding.instances + claim.tested - before,
                            claim.tested,
                        )
                        yield witness
                except Unevaluable as error:
                    finding.error = f"cannot be evaluated: {error}"
                finding.instances += claim.tested - before

        return self._certify(finding, witnesses(), MOST_MISSES)

    def _certify(
        self, finding: Finding, witnesses: Iterable[Witness], most: int = MINED
    ) -> Finding:
        for witness in islice((w for w in witnesses if w not in self._missed), most):
            self._missed.add(witness)
            if refutation := self._refuter.by_witness(witness):
                finding.refutation, finding.near_miss, finding.error = refutation, None, None
                break
            if not (witness.is_guess or finding.near_miss):
                finding.near_miss, finding.error = witness, self._refuter.last_error
            if self._refuter.seconds_left() <= 0:
                break
        return finding

    def _mined(self) -> Iterator[Witness]:
        """Likely literals, put to Lean untested, for types whose values we cannot build."""
        for claim in self._claims:
            literals = [str(number) for number in claim.literals() if isinstance(number, int)]
            likely = list(dict.fromkeys([*LIKELY, *literals]))
            variables = len(claim.variables)
            ranks = islice(
                product(range(len(likely) if variables < 4 else 2), repeat=variables), 4096
            )
            for chosen in sorted(ranks, key=sum):
                yield claim.written([likely[rank] for rank in chosen], is_guess=True)


def _runs(claim: Claim) -> bool:
    try:
        for instance in islice(filter(None, islice(claim.enumerated(), 200)), 3):
            claim.fails_on(instance)
    except Unevaluable:
        return False
    return True
