"""Names a new lemma after what it concludes, as Lean's library does."""

import re
from collections.abc import Iterator
from itertools import count

from leanwright.golf.lemma import Lemma
from leanwright.search.words import IDENTIFIER, last_component

WORDS = {
    "++": "append", "::": "cons", "[]": "nil", "+": "add", "*": "mul", "-": "sub", "/": "div",
    "%": "mod", "^": "pow", "∣": "dvd", "∈": "mem", "∉": "not_mem", "⊆": "subset", "∪": "union",
    "∩": "inter", "¬": "not", "∃": "exists", "∘": "comp", "0": "zero", "1": "one", "2": "two",
    "∧": "and", "∨": "or", "=": "eq", "≠": "ne", "≤": "le", "<": "lt", "≥": "ge", ">": "gt",
    "↔": "iff",
}  # fmt: skip
RELATIONS = ("iff", "eq", "ne", "le", "lt", "ge", "gt", "dvd", "mem", "subset")
SILENT = frozenset({"fun", "if", "then", "else", "match", "with", "true", "let", "have"})
PIECE = re.compile(rf"=>|{IDENTIFIER.pattern}|\d+|{'|'.join(map(re.escape, WORDS))}")
WORDS_A_SIDE = 2


def names_for(lemma: Lemma, theorem: str) -> Iterator[str]:
    """Best first, without end."""
    variables = {
        name for binder in lemma.binders for name in IDENTIFIER.findall(binder.partition(" : ")[0])
    }
    words = [
        WORDS.get(piece) or last_component(piece)
        for piece in PIECE.findall(lemma.conclusion)
        if piece in WORDS or (piece not in variables | SILENT and _is_telling(piece))
    ]
    at = min((words.index(word) for word in RELATIONS if word in words), default=len(words))
    left, right = (
        list(dict.fromkeys(side))[:WORDS_A_SIDE] for side in (words[:at], words[at + 1 :])
    )
    parts = [*left, *words[at : at + 1], *right]
    stem = last_component(theorem) if IDENTIFIER.fullmatch(theorem) else "helper"
    if len(parts) > 1:
        yield "_".join(part[0].lower() + part[1:] for part in parts)
    yield f"{stem}_aux"
    yield from (f"{stem}_aux{number}" for number in count(2))


def _is_telling(piece: str) -> bool:
    return bool(IDENTIFIER.fullmatch(piece)) and len(last_component(piece)) > 2
