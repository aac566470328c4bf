"""One goal as the move makers see it, with a name for every hypothesis."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count

from leanwright.lean.goal import Binder, Constant, Goal, Hypothesis
from leanwright.lean.holes import State
from leanwright.search.site import Site
from leanwright.search.words import roots_in

CONNECTIVES = frozenset(
    {
        "Not",
        "Ne",
        "ite",
        "dite",
        "id",
        "GE.ge",
        "GT.gt",
        "Decidable.decide",
        "letFun",
        "inferInstance",
    }
)
LOGIC = frozenset(
    {"Eq", "HEq", "And", "Or", "Exists", "Iff", "True", "False", "Nat.le", "Int.NonNeg"}
)
NAMES_BY_TYPE = {"Nat": "nmk", "Int": "zw", "List": "lr", "Bool": "bc", "∀": "fg", "Fin": "ij"}
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Namer:
    def __init__(self, taken: set[str]) -> None:
        self._taken = set(taken)

    def fresh(self, wanted: str, is_proof: bool = False, type: str = "") -> str:
        name = next(name for name in _choices(wanted, is_proof, type) if name not in self._taken)
        self._taken.add(name)
        return name

    def bind(self, binder: Binder) -> str:
        return self.fresh(binder.name, binder.is_proof, binder.type)


def _choices(wanted: str, is_proof: bool, type: str) -> Iterator[str]:
    bases = [wanted] if wanted.isidentifier() and wanted != "_" else []
    bases = bases or (["h"] if is_proof else list(NAMES_BY_TYPE.get(type, "xyz")))
    yield from bases
    yield from (bases[0] + str(number).translate(SUBSCRIPTS) for number in count(1))


class View:
    def __init__(self, site: Site, state: State, goal: Goal) -> None:
        self.site, self.state, self.goal = site, state, goal
        self.visible = {h.name for h in goal.hypotheses if not h.hidden}
        namer = Namer(self.visible)
        self.hypotheses = [
            h.model_copy(update={"name": namer.fresh(_suggested(h), h.is_proof, h.head)})
            if h.hidden
            else h
            for h in goal.hypotheses
        ]
        self.facts = [h for h in self.hypotheses if h.is_proof and not h.is_instance]
        self.values = [h for h in self.hypotheses if h.is_value]
        self.names = {h.name for h in self.hypotheses}
        self._hidden = [h.name for h in self.hypotheses if h.hidden]

    def namer(self) -> Namer:
        return Namer(self.names)

    def exposing(self, tactic: str) -> str:
        """The tactic, after a `rename_i` for any hidden hypothesis that it mentions."""
        used = roots_in(tactic) if self._hidden else set()
        names = " ".join(name if name in used else "_" for name in self._hidden).lstrip("_ ")
        return f"rename_i {names}\n{tactic}" if names else tactic

    @cached_property
    def symbols(self) -> dict[str, float]:
        """Those of the target count for more."""
        context = {symbol: 0.7 for h in self.hypotheses for symbol in h.symbols}
        return context | dict.fromkeys(self.goal.target.symbols, 1.0)

    @cached_property
    def constants(self) -> dict[str, Constant]:
        names = [*self.symbols, self.goal.reduced, *(h.reduced for h in self.hypotheses)]
        return {c.name: c for c in self.site.scope.constants(name for name in names if name)}

    @cached_property
    def definitions(self) -> list[tuple[Constant, float]]:
        """Those worth unfolding, with how promising each is, best first."""
        stated = {symbol for f in (self.goal.target, *self.facts) for symbol in f.symbols}
        types = {h.head for h in self.values}
        found = [
            (
                constant,
                self.promise_of(constant) * self.symbols[name] * (0.3 if name in types else 1),
            )
            for name, constant in self.constants.items()
            if name in stated and constant.kind == "definition" and name not in CONNECTIVES
        ]
        return sorted(found, key=lambda entry: -entry[1])

    @cached_property
    def predicates(self) -> list[Constant]:
        """The inductive predicates in the goal that are not part of the logic itself."""
        heads = {formula.conclusion for formula in (self.goal.target, *self.facts)} - LOGIC
        return [c for name, c in self.constants.items() if name in heads and c.kind == "inductive"]

    def promise_of(self, definition: Constant) -> float:
        """A definition that few theorems speak of can only be understood by unfolding it."""
        rare = (6 / (6 + self.site.library.mentions(definition.name))) ** 0.7
        rare = rare * 0.8 if definition.module else max(rare * 1.3, 0.5)
        rare = max(rare, 0.55) if definition.is_predicate else rare
        return min(1.0, rare + self.site.cited.get(definition.name, 0))


def _suggested(hypothesis: Hypothesis) -> str:
    if hypothesis.is_proof and not hypothesis.is_instance:
        return "ih" if "ih" in hypothesis.name else "h"
    return "" if hypothesis.name in ("a", "x") else hypothesis.name
