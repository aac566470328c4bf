"""Cuts what a prompt quotes down to size."""

from collections.abc import Iterable, Mapping

from leanwright.rounds.ranking import scores

PASSAGE_CHARACTERS = 1500
MOST_PASSAGES = 8


def passages(texts: Mapping[str, str], query: str, count: int = MOST_PASSAGES) -> str:
    """All of the texts if they are short, or else the parts that are nearest to `query`."""
    parts = [
        f"[{name}] {text[at : at + PASSAGE_CHARACTERS]}"
        for name, text in texts.items()
        for at in range(0, len(text), PASSAGE_CHARACTERS)
    ]
    nearness = scores(query, parts)
    nearest = sorted(range(len(parts)), key=lambda at: -nearness[at])[:count]
    return "\n\n".join(parts[at] for at in sorted(nearest))


def bullets(lines: Iterable[object]) -> str:
    return "\n".join(f"- {line}" for line in lines) or "(none)"
