"""Shares one file's time and heartbeats among its theorems, cheap methods first."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Literal

from leanwright.editing.draft import Draft
from leanwright.golf.closers import armed_closers, plain_closers, working_tactics
from leanwright.golf.golfer import (
    GRACE_HEARTBEATS,
    LEAST_SEARCH_SECONDS,
    SEARCHED_TOKENS,
    Budget,
    Golfer,
    HasTime,
    small_changes,
)
from leanwright.golf.style import Change, rejection, widens
from leanwright.golf.theorem import Theorem, proof_tokens
from leanwright.lean.document import Document

SearchMode = Literal["off", "quick", "full"]
SEARCH_SECONDS: dict[SearchMode, float] = {"off": 0, "quick": 30, "full": 60}
DEEPER_SECONDS: dict[SearchMode, float] = {"off": 0, "quick": 6, "full": 60}
"""Of that, the most for the methods that seldom pay."""
FILE_SLOWDOWN = 0.08
PRICE, LEAST_PRICE = 3, 15
"""A token saved may cost this many times the heartbeats of the file's average token."""
Work = Callable[[Golfer, HasTime, float], None]


def golf_theorems(
    document: Document,
    theorems: Sequence[Theorem],
    search: SearchMode,
    seconds_each: float,
    has_time: HasTime = lambda: True,
) -> list[Golfer]:
    """`has_time` can end it early, and what has been found by then stands."""
    clock, left = document.clock(), SEARCH_SECONDS[search]
    tokens = {theorem: proof_tokens(theorem.draft) for theorem in theorems}
    average = sum(theorem.heartbeats for theorem in theorems) / max(1, sum(tokens.values()))
    budget = Budget(
        max(GRACE_HEARTBEATS, FILE_SLOWDOWN * sum(c.heartbeats for c in document.commands)),
        max(LEAST_PRICE, PRICE * average),
        working_tactics(document, theorems[0].draft.command) if theorems and left else set(),
    )
    golfers = [Golfer(theorem, budget) for theorem in theorems]

    def within(seconds: float) -> HasTime:
        deadline = clock() + seconds
        return lambda: clock() < deadline and has_time()

    def sweep(seconds: float, chosen: list[Golfer], work: Work) -> float:
        """Short proofs go first: they need less than their share, and leave it to the long ones."""
        waiting, spent = sum(golfer.best.tokens for golfer in chosen), 0.0

        def timed(golfer: Golfer, share: float) -> None:
            nonlocal spent
            if spent < seconds:
                began = clock()
                work(golfer, within(share), share)
                spent += clock() - began

        for golfer in sorted(chosen, key=lambda golfer: golfer.best.tokens):
            size = golfer.best.tokens
            share = min(
                seconds_each, max(LEAST_SEARCH_SECONDS, 2 * (seconds - spent) * size / waiting)
            )
            golfer.run(partial(timed, golfer, share), partial(golfer.trim, within(seconds_each)))
            waiting -= size
        return spent

    # A rewrite is more direct than automation, so it has the first claim on a proof.
    for golfer in golfers:
        golfer.run(partial(golfer.trim, within(seconds_each)))
    left -= sweep(left, golfers, lambda golfer, has_time, _: golfer.close(plain_closers, has_time))
    left = min(left, DEEPER_SECONDS[search])
    long = [golfer for golfer in golfers if golfer.best.tokens >= SEARCHED_TOKENS]
    left -= sweep(left, long, lambda golfer, has_time, _: golfer.close(armed_closers, has_time))
    sweep(left, long, Golfer.search)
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
