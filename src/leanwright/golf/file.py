"""Shares one file's time and heartbeats among its theorems, cheap methods first."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Literal

from leanwright.editing.draft import Draft
from leanwright.golf.golfer import (
    GRACE_HEARTBEATS,
    LEAST_SEARCH_SECONDS,
    Budget,
    Golfer,
    small_changes,
)
from leanwright.golf.style import Change, rejection, widens
from leanwright.golf.theorem import Theorem, proof_tokens
from leanwright.lean.document import Document

SearchMode = Literal["off", "quick", "full"]
SEARCH_SECONDS: dict[SearchMode, float] = {"off": 0, "quick": 30, "full": 60}
FILE_SLOWDOWN = 0.08
PRICE, LEAST_PRICE = 3, 15
"""A token saved may cost this many times the heartbeats of the file's average token."""
SEARCH_SECONDS_A_TOKEN = 0.05


def golf_theorems(
    document: Document,
    theorems: Sequence[Theorem],
    search: SearchMode,
    seconds_each: float,
    has_time: Callable[[], bool] = lambda: True,
) -> list[Golfer]:
    """`has_time` can end it early, and what has been found by then stands."""
    tokens = {theorem: proof_tokens(theorem.draft) for theorem in theorems}
    average = sum(theorem.heartbeats for theorem in theorems) / max(1, sum(tokens.values()))
    budget = Budget(
        max(GRACE_HEARTBEATS, FILE_SLOWDOWN * sum(c.heartbeats for c in document.commands)),
        max(LEAST_PRICE, PRICE * average),
    )
    golfers = [Golfer(theorem, budget) for theorem in theorems]
    clock, left = document.clock(), SEARCH_SECONDS[search]

    def within(seconds: float) -> Callable[[], bool]:
        deadline = clock() + seconds
        return lambda: clock() < deadline and has_time()

    def close(golfer: Golfer, share: float) -> None:
        nonlocal left
        began = clock()
        golfer.close(within(min(left, 2 * left * share, seconds_each / 2)))
        left -= clock() - began

    # Short proofs go first: they need less than their share, and leave the rest to the long ones.
    waiting = sum(tokens.values())
    for golfer in sorted(golfers, key=lambda golfer: tokens[golfer.theorem]):
        share, waiting = tokens[golfer.theorem] / waiting, waiting - tokens[golfer.theorem]
        golfer.run(partial(close, golfer, share), partial(golfer.trim, within(seconds_each)))

    waiting = sum(golfer.best.tokens for golfer in golfers)
    for golfer in sorted(golfers, key=lambda golfer: -golfer.best.tokens):
        size, began = golfer.best.tokens, clock()
        most = SEARCH_SECONDS_A_TOKEN * size * SEARCH_SECONDS[search] / SEARCH_SECONDS["quick"]
        seconds = min(left, most, seconds_each, max(LEAST_SEARCH_SECONDS, left * size / waiting))
        if seconds > 0 and has_time():
            golfer.run(partial(golfer.search, within(seconds), seconds))
        left, waiting = left - (clock() - began), waiting - size
    return golfers


def untried_changes(draft: Draft) -> Iterator[Change]:
    """The rewrites that nearly always hold, found with nothing elaborated."""
    done = draft.stop
    for _, change in small_changes(draft, draft.stop):
        edit = change.edit
        old = draft.source.text[edit.start : edit.stop]
        is_good = not (rejection(old, edit.text) or widens(draft.source, edit))
        if change.is_likely and is_good and edit.stop <= done:
            done = edit.start
            yield change
