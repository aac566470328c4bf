"""The values of a type, smallest first."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from leanwright.refute.datatypes import Constructor, Slot, Table, Type, constructors_of
from leanwright.refute.primitives import Unevaluable, Value, character, text_of
from leanwright.refute.program import Name, Program

CHARACTERS = "ab A0\né"
CHARACTER_LIST: Type = (("List",), ((("Char",), ()),))
MOST_OF_A_SIZE = 5_000
FEW = 40
"""Values by which a nested quantifier is judged."""


class Values:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._constructors: dict[Name, list[Constructor]] = {}
        self._sized: dict[tuple[Type, int], list[Value]] = {}
        self._first: dict[Type, list[Value]] = {}

    def constructors(self, type: Type) -> list[Constructor]:
        if type is None:
            raise Unevaluable("a type is not known")
        if type[0] not in self._constructors:
            self._constructors[type[0]] = constructors_of(self.program, type[0])
        return self._constructors[type[0]]

    def of_size(self, type: Type, size: int) -> list[Value]:
        if (type, size) not in self._sized:
            self._sized[type, size] = list(islice(self._of_size(type, size), MOST_OF_A_SIZE))
        return self._sized[type, size]

    def first(self, type: Type) -> list[Value]:
        if type not in self._first:
            all_sizes = (value for size in range(FEW) for value in self.of_size(type, size))
            self._first[type] = list(islice(all_sizes, FEW))
        return self._first[type]

    def quantify(self, is_all: bool, type: Type, predicate: Callable[[Value], bool]) -> bool:
        tried = self.first(type)
        for value in tried:
            self.program.spend()
            if predicate(value) != is_all:
                return not is_all
        self.program.guessed |= len(tried) == FEW or type[0] == ("Function",)
        return is_all

    def fillings(
        self, slots: Sequence[Slot], before: tuple[Value, ...], size: int
    ) -> Iterator[tuple[Value, ...]]:
        """`before`, extended by values whose sizes add up to `size` and that meet the premises."""
        if not slots:
            if size == 0:
                yield before
            return
        slot, rest = slots[0], slots[1:]
        computed = slot.compute(*before)
        if slot.kind == "decision":
            yield from self.fillings(rest, (*before, computed), size)
        elif slot.kind == "premise":
            if computed:
                yield from self.fillings(rest, (*before, None), size)
        else:
            is_last = all(other.kind != "value" for other in rest)
            for own in [size] if is_last else range(size + 1):
                for value in self.of_size(computed, own):
                    yield from self.fillings(rest, (*before, value), size - own)

    def _of_size(self, type: Type, size: int) -> Iterator[Value]:
        match type:
            case (("Nat",), _):
                yield size
            case (("Int",), _):
                yield from dict.fromkeys([size, -size])
            case (("Bool" | "Prop",), _):
                yield from [False, True] if size == 0 else []
            case (("Char",), _):
                yield from map(character, CHARACTERS[size : size + 1])
            case (("String",), _):
                yield from map(text_of, self.of_size(CHARACTER_LIST, size))
            case (("Quot",), (carrier,)):
                yield from self.of_size(carrier, size)
            case (("Function",), (domain, results)):
                yield from self._functions(domain, results, size)
            case _:
                for constructor in self.constructors(type):
                    yield from self._built(type, constructor, size)

    def _built(self, type: Type, constructor: Constructor, size: int) -> Iterator[Value]:
        # A wrapper adds no size, so that `Fin` and structures start at 0 like their fields.
        is_wrapper = len(self.constructors(type)) == 1 and not constructor.recursions
        size -= bool(constructor.slots) and not is_wrapper
        if size >= 0:
            for filled in self.fillings(constructor.slots, constructor.parameters(type), size):
                if constructor.fits(type, filled):
                    yield constructor.tag, *filled[constructor.parameter_count :]

    def _functions(self, domain: Type, results: Type, size: int) -> Iterator[Table]:
        yield from (Table((), default) for default in self.of_size(results, size))
        for index, point in enumerate(self.first(domain)[:size] if size else []):
            left = size - 1 - index
            for own in range(left + 1):
                for result in self.of_size(results, own):
                    for default in self.of_size(results, left - own):
                        if result != default:
                            yield Table(((point, result),), default)
