"""Smaller values that may still be counterexamples."""

from collections.abc import Iterator, Sequence

from leanwright.refute.datatypes import Slot, Table, Type
from leanwright.refute.primitives import Value, character
from leanwright.refute.program import COSTLY
from leanwright.refute.values import CHARACTERS, Values


def smaller_fillings(
    values: Values, slots: Sequence[Slot], filled: tuple[Value, ...]
) -> Iterator[tuple[Value, ...]]:
    """Each still meets the premises. `filled` may begin with parameters that have no slot."""
    first = len(filled) - len(slots)
    for at, slot in enumerate(slots, first):
        if slot.kind != "value":
            continue
        type = slot.compute(*filled[:at])
        # Equal values often have to stay equal, so they are also replaced together.
        twins = {
            other
            for other, later in enumerate(slots, first)
            if other >= at and later.kind == "value" and filled[other] == filled[at]
            if later.compute(*filled[:other]) == type
        }
        for value in smaller(values, type, filled[at]):
            for places in [twins, {at}] if len(twins) > 1 else [twins]:
                changed = tuple(value if i in places else old for i, old in enumerate(filled))
                if mended := _mended(values, slots[at + 1 - first :], filled, changed):
                    yield mended


def _mended(
    values: Values, later: Sequence[Slot], old: tuple[Value, ...], new: tuple[Value, ...]
) -> tuple[Value, ...] | None:
    result = list(new)
    try:
        for at, slot in enumerate(later, len(new) - len(later)):
            values.program.refuel()
            computed = slot.compute(*result[:at])
            if slot.kind == "decision":
                result[at] = computed
            elif slot.kind == "premise":
                if not computed:
                    return None
            elif computed != slot.compute(*old[:at]):
                return None
    except COSTLY:
        return None
    return tuple(result)


def smaller(values: Values, type: Type, value: Value) -> Iterator[Value]:
    match type:
        case (("Nat" | "Int",), _):
            sign, number = (-1 if value < 0 else 1), abs(value)
            steps = (number >> shift for shift in range(number.bit_length()))
            yield from [number] * (value < 0)
            yield from (sign * (number - step) for step in steps)
        case (("Bool" | "Prop",), _):
            yield from [False] * value
        case (("Char",), _):
            yield from {character(CHARACTERS[0])} - {value}
        case (("String",), _):
            yield from (value[:at] + value[at + 1 :] for at in range(len(value)))
        case (("Quot",), (carrier,)):
            yield from smaller(values, carrier, value)
        case (("Function",), (_, results)):
            points = value.points
            for at in range(len(points)):
                yield Table(points[:at] + points[at + 1 :], value.default)
            yield from (Table(points, less) for less in smaller(values, results, value.default))
        case _:
            constructor = values.constructors(type)[value[0]]
            filled = (*constructor.parameters(type), *value[1:])
            for at, slot in enumerate(constructor.slots, constructor.parameter_count):
                if slot.is_recursive and slot.compute(*filled[:at]) == type:
                    yield filled[at]
            for less in smaller_fillings(values, constructor.slots, filled):
                if constructor.fits(type, less):
                    yield constructor.tag, *less[constructor.parameter_count :]
