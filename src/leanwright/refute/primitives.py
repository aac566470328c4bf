"""How Lean's values are held in Python, and the operations that are not run from their source.

`Nat` and `Int` are integers, `Bool` and `Decidable` are booleans, and `String` is a string. Any
other value is a tuple of its constructor's number and its fields. A proof is `None`.
"""

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any

Value = Any
MAX_BITS = 1 << 16


class Unevaluable(Exception):
    """The code has no meaning that we can compute."""


class TooCostly(Exception):
    """One evaluation ran out of steps, depth or room."""


def linked(items: Iterable[Value]) -> Value:
    result: Value = (0,)
    for item in reversed(list(items)):
        result = (1, item, result)
    return result


def items_of(value: Value) -> Iterator[Value]:
    while value[0]:
        yield value[1]
        value = value[2]


def word(number: int) -> Value:
    """A `UInt8` or the like, which wraps a `BitVec`, which wraps a `Fin`."""
    return 0, (0, (0, number, None))


def number_in(value: Value) -> int:
    return value if isinstance(value, int) else number_in(value[1])


def character(text: str) -> Value:
    return 0, word(ord(text)), None


def text_of(characters: Value) -> str:
    return "".join(chr(number_in(item)) for item in items_of(characters))


def _bounded(bits: int, compute: Callable[[], int]) -> int:
    if bits > MAX_BITS:
        raise TooCostly
    return compute()


def _product(a: int, b: int) -> int:
    return _bounded(a.bit_length() + b.bit_length(), lambda: a * b)


def _power(a: int, b: int) -> int:
    return _bounded((abs(a).bit_length() - 1) * b, lambda: a**b)


OPERATIONS: dict[str, Callable[..., Value]] = {
    "Nat.add": operator.add,
    "Nat.sub": lambda a, b: a - b if a > b else 0,
    "Nat.mul": _product,
    "Nat.div": lambda a, b: a // b if b else 0,
    "Nat.mod": lambda a, b: a % b if b else a,
    "Nat.pow": _power,
    "Nat.gcd": math.gcd,
    "Nat.log2": lambda a: max(a.bit_length() - 1, 0),
    "Nat.land": operator.and_,
    "Nat.lor": operator.or_,
    "Nat.xor": operator.xor,
    "Nat.shiftLeft": lambda a, b: _bounded(b, lambda: a << b),
    "Nat.shiftRight": operator.rshift,
    "Int.add": operator.add,
    "Int.sub": operator.sub,
    "Int.neg": operator.neg,
    "Int.mul": _product,
    "Int.pow": _power,
    "String.append": operator.add,
    "String.length": len,
    "String.ofList": text_of,
    "String.toList": lambda text: linked(map(character, text)),
    "String.push": lambda text, last: text + chr(number_in(last)),
    "String.decidableLT": operator.lt,
    "Quot.mk": lambda _type, _relation, value: value,
    "Quot.lift": lambda _type, _relation, _result, function, _proof, value: function(value),
    **dict.fromkeys(["Nat.beq", "Nat.decEq", "Int.decEq", "String.decEq"], operator.eq),
    **dict.fromkeys(["Nat.ble", "Nat.decLe", "Int.decLe"], operator.le),
    **dict.fromkeys(["Nat.decLt", "Int.decLt"], operator.lt),
}

BUILT: dict[str, Callable[..., Value]] = {
    "Nat": lambda tag, *fields: fields[0] + 1 if tag else 0,
    "Int": lambda tag, number: ~number if tag else number,
    "String": lambda _tag, data, _proof: bytes(map(number_in, items_of(data[1][1]))).decode(),
    **dict.fromkeys(["Bool", "Decidable"], lambda tag, *_: bool(tag)),
}
"""From a constructor's number and fields, for the types that are not held as tuples."""

OPENED: dict[str, Callable[[Value], Value]] = {
    "Nat": lambda number: (1, number - 1) if number else (0,),
    "Int": lambda number: (1, ~number) if number < 0 else (0, number),
    "String": lambda text: (0, (0, (0, linked(map(word, text.encode())))), None),
    **dict.fromkeys(["Bool", "Decidable"], lambda truth: (truth, None)),
}
