"""BM25 over the values of records."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

K1, B = 1.5, 0.75


def tokens(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from tokens(part)
    elif value is not None:
        for word, mark in re.findall(r"(\w+)|(\S)", str(value).lower()):
            if word or unicodedata.category(mark) == "Sm":
                yield word or mark


def scores(query: str, records: Sequence[Any]) -> list[float]:
    documents = [Counter(tokens(record)) for record in records]
    mean_length = sum(document.total() for document in documents) / max(len(documents), 1)
    result = [0.0] * len(documents)
    for term in tokens(query):
        holders = [index for index, document in enumerate(documents) if term in document]
        rarity = math.log(1 + (len(documents) - len(holders) + 0.5) / (len(holders) + 0.5))
        for index in holders:
            count, length = documents[index][term], documents[index].total()
            damping = K1 * (1 - B + B * length / mean_length)
            result[index] += rarity * count * (K1 + 1) / (count + damping)
    return result
