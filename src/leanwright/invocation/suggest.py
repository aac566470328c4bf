"""Guesses at what a mistyped word was meant to be."""

from collections.abc import Iterable


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A remark to append to an error, or nothing when no known word is near."""
    import difflib  # only a mistake pays for this import

    # Every flag starts with two dashes, which would make any two of them look alike.
    by_stem = {word.lstrip("-"): word for word in known}
    stem = typed.lstrip("-").lower()
    completions = [word for word in by_stem if len(stem) > 1 and word.startswith(stem)]
    near = difflib.get_close_matches(stem, completions or by_stem, 1, 0 if completions else 0.7)
    return f" (did you mean {by_stem[near[0]]}?)" if near else ""
