"""Carries a proof's names over from its own statement to a like one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from rapidfuzz.distance import Levenshtein

from leanwright.lean.goal import Scope
from leanwright.search.words import IDENTIFIER, last_component

TOKEN = re.compile(r"[^\W\d][\w'!?]*|\d+|[^\w\s(){}\[\]]")
PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|.")
MAX_SWAPS = 5


def tokens(text: str) -> list[str]:
    return TOKEN.findall(text)


def _differences(
    old: Sequence[str], new: Sequence[str]
) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
    """Each stretch that differs, with the token before it if one side of it is empty."""
    start = (0, 0)
    for block in Levenshtein.editops(old, new).as_matching_blocks():
        before, after = old[start[0] : block.a], new[start[1] : block.b]
        if before and after:
            yield before, after
        elif (before or after) and block.size:
            yield [*before, old[block.a]], [*after, new[block.b]]
        if bool(before) != bool(after) and min(start):
            yield [old[start[0] - 1], *before], [new[start[1] - 1], *after]
        start = (block.a + block.size, block.b + block.size)


class Renaming:
    """Learnt from how two names, and two statements, differ."""

    def __init__(
        self, names: tuple[str, str], statements: tuple[str, str], variables: dict[str, str]
    ) -> None:
        self._variables = variables
        self._names = names
        swaps: dict[tuple[str, str], None] = {}
        old, new = (re.findall(r"[^._]+", name) for name in names)
        for before, after in _differences(old, new):
            swaps["_".join(before), "_".join(after)] = None
            if len(before) == len(after):
                swaps |= dict.fromkeys(zip(before, after, strict=True))
        for before, after in _differences(*map(tokens, statements)):
            if len(before) == len(after):
                pairs = zip(before, after, strict=True)
                swaps |= {(a, b): None for a, b in pairs if a[0].isalnum() and b[0].isalnum()}
        for a, b in list(swaps):
            for before, after in _differences(PIECE.findall(a), PIECE.findall(b)):
                if "_" not in a + b:
                    swaps["".join(before), "".join(after)] = None
        swaps |= {(_flip_case(a), _flip_case(b)): None for a, b in swaps}
        self._swaps = [
            (a, b)
            for a, b in swaps
            if a != b and a not in variables and (len(a) > 1 or a.isdigit())
        ]

    def alternatives(self, identifier: str) -> list[str]:
        """Most changed first."""
        root, dot, fields = identifier.partition(".")
        if root in self._variables:
            return [self._variables[root] + dot + changed for changed in self._swapped(fields)]
        if identifier in (self._names[0], last_component(self._names[0])):
            return [last_component(self._names[1]), identifier]
        return self._swapped(identifier)

    def _swapped(self, text: str) -> list[str]:
        swaps = [(a, b) for a, b in self._swaps if a in text and _pattern([a]).search(text)][
            :MAX_SWAPS
        ]
        results: dict[str, None] = {}
        for size in range(len(swaps), 0, -1):
            for chosen in combinations(swaps, size):
                table = dict(reversed(chosen))
                results[_pattern(table).sub(lambda m, t=table: t[m.group()], text)] = None  # type: ignore[misc]
        results.pop(text, None)
        return [*list(results)[:8], text]

    def table(self, identifiers: Iterable[str], scope: Scope, fields: set[str]) -> dict[str, str]:
        """For each identifier, its most changed form that exists in `scope`."""
        options = {identifier: self.alternatives(identifier) for identifier in identifiers}
        asked = [name for names in options.values() for name in names]
        found = dict(zip(asked, scope.resolve(asked), strict=True))
        table = {}
        for identifier, names in options.items():
            if identifier.partition(".")[0] in self._variables or identifier in fields:
                table[identifier] = names[0]
            else:
                # `Foo.missing` resolves too, as a field of `Foo`.
                whole = [n for n in names if (c := found[n]) and c.is_named_by(n)]
                table[identifier] = whole[0] if whole else identifier
        return table

    def numerals(self) -> dict[str, str]:
        return {a: b for a, b in self._swaps if a.isdigit() and b.isdigit()}


def _flip_case(word: str) -> str:
    return word[:1].swapcase() + word[1:]


def _pattern(words: Iterable[str]) -> re.Pattern[str]:
    """Matches any of these as a whole piece of a name."""

    def bounded(word: str) -> str:
        before = r"(?<!\d)" if word[0].isdigit() else "(?<![A-Za-z])" if word[0].islower() else ""
        return before + re.escape(word) + (r"(?!\d)" if word[-1].isdigit() else "(?![a-z])")

    return re.compile("|".join(map(bounded, sorted(words, key=len, reverse=True))))


def renamed(text: str, table: dict[str, str], numerals: dict[str, str]) -> str:
    text = IDENTIFIER.sub(lambda match: table.get(match.group(), match.group()), text)
    return re.sub(
        r"(?<![\w.])\d+\b", lambda match: numerals.get(match.group(), match.group()), text
    )
