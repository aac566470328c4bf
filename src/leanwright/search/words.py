"""The words in Lean names, and the names and lists in tactic text."""

import re
from functools import cache, lru_cache

_PART = r"(?:«[^»]*»|(?![λΠΣ])[^\W\d₀-₉](?:[\w'!?])*)"
IDENTIFIER = re.compile(rf"{_PART}(?:\.{_PART})*")
OPENERS, CLOSERS = "([{⟨⦃‹", ")]}⟩⦄›"


@lru_cache(maxsize=1 << 16)
def name_words(name: str) -> tuple[str, ...]:
    """`List.map_append'` gives `List`, `map`, `append`."""
    return tuple(word for word in re.split(r"[._']+", name) if word)


def last_component(name: str) -> str:
    return name.rpartition(".")[2]


def roots_in(text: str) -> set[str]:
    """The first component of each identifier: what could name a hypothesis."""
    return {name.partition(".")[0] for name in IDENTIFIER.findall(text)}


@cache
def _marks(character: str) -> re.Pattern[str]:
    return re.compile(f"[{re.escape(OPENERS + CLOSERS + character)}]")


def split_top_level(text: str, separator: str) -> list[str]:
    pieces, depth, start = [], 0, 0
    for mark in _marks(separator[0]).finditer(text):
        at, character = mark.start(), mark.group()
        depth += (character in OPENERS) - (character in CLOSERS)
        if depth == 0 and text.startswith(separator, at) and at >= start:
            pieces.append(text[start:at])
            start = at + len(separator)
    return [*pieces, text[start:]]
