"""`T_salvaged`: a weaker form of a false theorem, which is proved and says something."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations

from leanwright.commands.counterexample import Target
from leanwright.editing.tree import kind_of
from leanwright.gate.patches import Patch
from leanwright.lean.document import Document
from leanwright.lean.driver_process import RequestFailed, Stopped
from leanwright.lean.goal import describe
from leanwright.lean.holes import Hole
from leanwright.lean.syntax import Syntax
from leanwright.refute.quick import quick_refutation
from leanwright.search.placement import ELABORATION_SECONDS
from leanwright.search.prover import Prover
from leanwright.search.view import Namer

TEST_SECONDS = 0.3
SEARCH_SHARE = 0.25
"""Of the time, for one candidate that survives its test."""
GUARDS = {
    "Nat": ("0 < {0}", "1 < {0}"),
    "Int": ("0 ≤ {0}", "{0} ≠ 0", "0 < {0}"),
    "List": ("{0} ≠ []",),
}
PAIR_GUARDS = ("{0} ≠ {1}", "{0} ≤ {1}", "{0} < {1}", "{0} ∣ {1}")
PARTS = {
    "<": ("{0} ≤ {1}",),
    ">": ("{0} ≥ {1}",),
    "↔": ("({0}) → {1}", "({1}) → {0}"),
    "∧": ("{0}", "{1}"),
}
BOUNDS = {"=": ("{0} ≤ {1}", "{0} ≥ {1}")}


@dataclass(frozen=True)
class Statement:
    binders: str
    opening: str
    """The claim's own `∀`s and premises."""
    conclusion: Syntax
    guard_name: str

    def text(self, guard: str = "", conclusion: str = "") -> str:
        conclusion = conclusion or self.conclusion.text
        if guard and not self.opening:
            words = f"{self.binders} ({self.guard_name} : {guard}) : {conclusion}"
        elif guard:
            bracketed = f"({conclusion})" if "↔" in conclusion else conclusion
            words = f"{self.binders} : {self.opening}{guard} → {bracketed}"
        else:
            words = f"{self.binders} : {self.opening}{conclusion}"
        return " ".join(words.split())

    def weakened(self, forms: Mapping[str, tuple[str, ...]]) -> Iterator[str]:
        if len(parts := self.conclusion.children) == 3:
            for form in forms.get(parts[1].text, ()):
                yield self.text(conclusion=form.format(parts[0].text, parts[2].text))


def salvage(document: Document, target: Target, seconds: float) -> Iterator[tuple[str, Patch]]:
    """Each with its name, the nearest to the original first. The gate has not seen them."""
    clock, (name, written) = document.clock(), target.sibling("salvaged")

    def hole_of(statement: str) -> Hole | None:
        """In the target's place, so that the target is not there to be cited."""
        text = f"\ntheorem {written} {statement} := by\n  sorry"
        command = document.elaborate(target.command, text, ELABORATION_SECONDS)[0]
        return None if command.errors or not command.holes else command.holes[-1]

    def is_false(statement: str) -> bool:
        hole = hole_of(statement)
        return bool(hole and quick_refutation(document, hole.states[0], TEST_SECONDS))

    for statement, denial_of_guard in _candidates(document, target, hole_of):
        if clock() >= seconds:
            return
        with suppress(Stopped, RequestFailed):
            if is_false(statement) or (denial_of_guard and not is_false(denial_of_guard)):
                continue
            hole = hole_of(statement)
            left = min(SEARCH_SHARE * seconds, seconds - clock())
            if found := hole and Prover().prove(document, hole, left):
                yield name, target.followed_by(target.theorem(written, statement, found.tactics))


def _candidates(
    document: Document, target: Target, hole_of: Callable[[str], Hole | None]
) -> Iterator[tuple[str, str]]:
    """With each added hypothesis, the claim that it never holds, which must be false."""
    if not (signature := target.signature) or "--" in signature.text:
        return
    *binders, typed = signature.children
    claim = conclusion = typed.children[-1]
    while kind_of(conclusion) in ("forall", "arrow"):
        conclusion = conclusion.children[-1]
    opening = claim.text[: conclusion.start - claim.start]
    if not (hole := hole_of(signature.text)):
        return
    goal = describe(document, hole.states[0])
    types = {h.name: h.head for h in goal.hypotheses if h.is_value and not h.hidden}
    types |= {binder.name: binder.type for binder in goal.binders if not binder.is_proof}
    taken = {h.name for h in goal.hypotheses} | {binder.name for binder in goal.binders}
    statement = Statement(
        "".join(part.text for part in binders), opening, conclusion, Namer(taken).fresh("h")
    )
    guards = [form.format(name) for name, type in types.items() for form in GUARDS.get(type, ())]
    guards += [
        form.format(a, b)
        for form in PAIR_GUARDS
        for a, b in permutations(types, 2)
        if types[a] == types[b] and types[a] in ("Nat", "Int")
    ]
    yield from ((text, "") for text in statement.weakened(PARTS))
    for guard in guards:
        if guard != conclusion.text:
            yield statement.text(guard), statement.text(guard, "False")
    yield from ((text, "") for text in statement.weakened(BOUNDS))
