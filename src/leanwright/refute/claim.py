"""A universal statement that can be tested, and the search for values that break it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count

from leanwright.lean.driver_process import Reply, RequestFailed
from leanwright.lean.holes import State
from leanwright.refute.datatypes import Slot
from leanwright.refute.primitives import Unevaluable, Value
from leanwright.refute.program import COSTLY, Program, nodes_of
from leanwright.refute.sampling import Sampler
from leanwright.refute.shrinking import smaller_fillings
from leanwright.refute.spelling import bracketed, spell

TYPES = ("Nat", "Int", "Bool", "Fin 3", "Empty")
"""What type variables are tried as. One is passed over if it lacks an instance that is needed."""
MOST_SHRINKS = 2_000
BARREN_SIZES = 100
"""Enumeration ends this far past the size of the largest value that it has met."""
Instance = tuple[Value, ...]


@dataclass(frozen=True)
class Witness:
    bindings: tuple[tuple[str, str], ...]
    """Each variable's name and value."""
    arguments: str
    """What the statement is applied to, with `?_` for the proof of each premise."""
    is_explicit: bool
    is_guess: bool = False
    """Testing did not settle that it is a counterexample."""

    def __str__(self) -> str:
        return ", ".join(f"{name} := {value}" for name, value in self.bindings)


class Claim:
    """The `P` of a goal `¬ P`, with one type chosen for all its type variables."""

    def __init__(self, program: Program, described: Reply, type: str) -> None:
        self.program, self.type = program, type
        self.binders: list[Reply] = described["binders"]
        self.head: str = described["head"]
        self.tested = self._largest = 0
        self._codes = [described["conclusion"], *(b.get("code") for b in self.binders)]
        scope: list[str] = []
        self.slots: list[Slot] = []
        for binder in (binder for binder in self.binders if "code" in binder):
            compute = program.function(scope, binder["code"])
            self.slots.append(Slot(binder["name"], binder["kind"], compute))
            scope.append(binder["id"])
        self._conclusion = program.function(scope, described["conclusion"])

    @classmethod
    def all_of(
        cls, program: Program, denial: State, types: Iterable[str] = TYPES, unfold: bool = False
    ) -> Iterator["Claim"]:
        for type in types:
            try:
                described = program.document.request(
                    "claim", denial, type=f"_root_.{type}", unfold=unfold
                )
            except RequestFailed:
                continue
            yield cls(program, described, type)
            if all(binder["kind"] != "type" for binder in described["binders"]):
                return

    def literals(self) -> list[int | str]:
        """Of the statement, and of the definitions that testing it has reached."""
        codes = [self._codes, [found.get("body") for found in self.program.fetched.values()]]
        numbers = [int(node[1]) for node in nodes_of(codes, "number")]
        return list(dict.fromkeys([*numbers, *(node[1] for node in nodes_of(codes, "text"))]))

    def fails_on(self, instance: Instance) -> bool:
        self.tested += 1
        self.program.refuel()
        try:
            return not self._conclusion(*instance)
        except COSTLY:
            return False

    def enumerated(self) -> Iterator[Instance | None]:
        """`None` for each that misses a premise, so that a caller can always stop."""
        for size in count():
            yield from self._extended((), size)
            if size > self._largest + BARREN_SIZES:
                return

    def _extended(self, before: Instance, size: int) -> Iterator[Instance | None]:
        rest = self.slots[len(before) :]
        if not rest:
            yield before if size == 0 else None
            return
        self.program.refuel()
        try:
            computed = rest[0].compute(*before)
            if rest[0].kind == "value":
                is_last = all(slot.kind != "value" for slot in rest[1:])
                for own in [size] if is_last else range(size + 1):
                    for value in self.program.values.of_size(computed, own):
                        self._largest = max(self._largest, own)
                        yield from self._extended((*before, value), size - own)
            elif computed:
                yield from self._extended((*before, computed), size)
        except COSTLY:
            pass
        yield None

    def sampled(self, seed: int) -> Iterator[Instance | None]:
        sampler = Sampler(self.program.values, seed, self.literals())
        for number in count():
            sampler.is_wide, sampler.repeats = number % 3 == 2, number % 2 == 1
            self.program.refuel()
            try:
                size, inner = 2 + sampler.below(12), 1 + sampler.below(4)
                yield sampler.filling(self.slots, size, inner)
            except COSTLY:
                yield None

    def witnesses(
        self, instances: Iterable[Instance | None], may_go_on: Callable[[], bool]
    ) -> Iterator[Witness]:
        """Shrunk. Raises `Unevaluable` if the statement cannot be tested."""
        for number, instance in enumerate(instances):
            if number % 16 == 0 and not may_go_on():
                return
            if instance is not None and self.fails_on(instance):
                yield self.witness(self._shrunk(instance))

    def _shrunk(self, instance: Instance) -> Instance:
        limit = self.tested + MOST_SHRINKS
        while self.tested < limit:
            self.program.refuel()
            candidates = smaller_fillings(self.program.values, self.slots, instance)
            try:
                instance = next(filter(self.fails_on, candidates))
            except (StopIteration, Unevaluable, *COSTLY):
                break
        return instance

    def witness(self, instance: Instance) -> Witness:
        self.program.refuel()
        computed = [slot.compute(*instance[:at]) for at, slot in enumerate(self.slots)]
        self._conclusion(*instance)
        is_guess = self.program.guessed
        texts = [
            spell(self.program.values, type, value)
            for slot, type, value in zip(self.slots, computed, instance, strict=True)
            if slot.kind == "value"
        ]
        return self.written(texts, is_guess)

    @property
    def variables(self) -> list[str]:
        return [binder["name"] for binder in self.binders if binder["kind"] == "value"]

    def written(self, texts: Iterable[str], is_guess: bool) -> Witness:
        """The witness that gives the variables these values."""
        remaining, bindings, arguments = iter(texts), [], []
        for binder in self.binders:
            if binder["kind"] in ("type", "value"):
                text = next(remaining) if binder["kind"] == "value" else self._type_text()
                bindings.append((binder["name"], text))
                arguments.append(bracketed(text))
            else:
                is_premise, is_explicit = binder["kind"] == "premise", binder["explicit"]
                arguments.append("?_" if is_premise else "inferInstance" if is_explicit else "_")
        is_explicit = all(binder["explicit"] for binder in self.binders)
        return Witness(tuple(bindings), " ".join(arguments), is_explicit, is_guess)

    def _type_text(self) -> str:
        head, *arguments = self.type.split()
        return " ".join([self.program.constant((head,))["spelling"], *arguments])
