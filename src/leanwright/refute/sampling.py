"""Random values of a type."""

from collections.abc import Sequence
from random import Random

from leanwright.refute.datatypes import Constructor, Slot, Table, Type
from leanwright.refute.primitives import TooCostly, Value, character, text_of
from leanwright.refute.values import CHARACTER_LIST, CHARACTERS, Values

TRIES = 20
REPEAT_CHANCE = 0.85
REUSE_CHANCE = 0.2
"""Of repeating an earlier value, without which few equations among the premises would hold."""


class Sampler:
    def __init__(self, values: Values, seed: int, literals: Sequence[int | str] = ()) -> None:
        self._values, self.random = values, Random(seed)
        numbers = [n + step for n in literals if isinstance(n, int) for step in (-1, 0, 1)]
        self._numbers = [number for number in numbers if number >= 0]
        self._texts = [text for text in literals if isinstance(text, str)]
        self._last: dict[Type, Value] = {}
        self.repeats = False
        """Whether elements are mostly alike, which some counterexamples need."""
        self.is_wide = False
        """Whether numbers may be large, or near the literals of the statement."""

    def below(self, bound: int) -> int:
        return int(self.random.random() * bound)

    def filling(self, slots: Sequence[Slot], size: int, inner: int) -> tuple[Value, ...] | None:
        """Values for a statement's binders, unless they miss a premise."""
        filled: list[Value] = []
        earlier: dict[Type, Value] = {}
        for slot in slots:
            computed = slot.compute(*filled)
            if slot.kind == "value":
                if computed not in earlier or self.random.random() > REUSE_CHANCE:
                    earlier[computed] = self.value(computed, self.below(size + 1), inner)
                filled.append(earlier[computed])
            elif slot.kind == "premise" and not computed:
                return None
            else:
                filled.append(computed if slot.kind == "decision" else None)
        return tuple(filled)

    def value(self, type: Type, size: int, inner: int) -> Value:
        """About `size` constructors, holding elements of a size up to `inner`."""
        match type:
            case (("Nat",), _):
                return self._number(size)
            case (("Int",), _):
                return self._number(size) * self.random.choice((1, -1))
            case (("Bool" | "Prop",), _):
                return self.random.random() < 0.5
            case (("Fin",), (int(bound),)) if bound:
                small, anywhere = self._number(size), self.random.randrange(bound)
                number = self.random.choice((small, anywhere, -1 - small, bound // 2 - small))
                return 0, number % bound, None
            case (("Char",), _):
                return character(self.random.choice(CHARACTERS + "".join(self._texts)))
            case (("String",), _):
                if self._texts and self.random.random() < 0.3:
                    return self.random.choice(self._texts)
                return text_of(self.value(CHARACTER_LIST, size, inner))
            case (("Quot",), (carrier,)):
                return self.value(carrier, size, inner)
            case (("Function",), (domain, results)):
                points = self._values.first(domain)[: size + 2]
                default, *chosen = (self._element(results, inner + 1) for _ in [None, *points])
                return Table(tuple(zip(points, chosen, strict=True)), default)
        constructors = self._values.constructors(type)
        apt = [c for c in constructors if bool(c.recursions) == (size > 0)] or constructors
        for _ in range(TRIES if constructors else 0):
            if built := self._built(type, apt[self.below(len(apt))], size, inner):
                return built
            apt, size = constructors, self.below(size + 3)
        raise TooCostly

    def _element(self, type: Type, inner: int) -> Value:
        if not (self.repeats and type in self._last and self.random.random() < REPEAT_CHANCE):
            self._last[type] = self.value(type, self.below(inner + 1), max(inner - 1, 0))
        return self._last[type]

    def _number(self, size: int) -> int:
        if not self.is_wide or self.random.random() < 0.4:
            return size
        if self._numbers and self.random.random() < 0.5:
            return self.random.choice(self._numbers)
        return self.below(1 << self.random.choice((4, 6, 8, 10, 17, 33)))

    def _built(self, type: Type, constructor: Constructor, size: int, inner: int) -> Value:
        filled = list(constructor.parameters(type))
        left, recursions = max(size - 1, 0), constructor.recursions
        for slot in constructor.slots:
            computed = slot.compute(*filled)
            if slot.kind == "premise":
                if not computed:
                    return None
                filled.append(None)
            elif slot.is_recursive:
                recursions -= 1
                share = self.below(left + 1) if recursions else left
                left -= share
                filled.append(self.value(computed, share, inner))
            elif constructor.recursions or not size:
                filled.append(self._element(computed, inner))
            else:
                filled.append(self.value(computed, self.below(size + 1), inner))
        if not constructor.fits(type, filled):
            return None
        return constructor.tag, *filled[constructor.parameter_count :]
