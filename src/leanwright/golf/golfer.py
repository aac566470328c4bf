"""Shortens one theorem. Edits are tried on its tails, and the result is then judged in place."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from leanwright.editing.draft import Draft
from leanwright.editing.edits import as_run
from leanwright.editing.tree import BY
from leanwright.golf.closers import Cited, Closers
from leanwright.golf.drops import drops
from leanwright.golf.rewrites import as_term, rewrites
from leanwright.golf.style import (
    Change,
    in_place_of,
    is_too_heavy,
    line_count,
    rejection,
    weight,
    widens,
)
from leanwright.golf.tails import Tail, Tails
from leanwright.golf.theorem import Theorem, proof_tokens, revised, seconds_for, steps_of, tree_of
from leanwright.lean.driver_process import RequestFailed, Stopped
from leanwright.lean.goal import Scope, describe
from leanwright.search.polish import Polisher
from leanwright.search.proof import Proof
from leanwright.search.prover import Prover

SLOWDOWN, GRACE_HEARTBEATS = 0.5, 300
"""A proof may gain this share of its heartbeats, or this many if that is more."""
NOISE_HEARTBEATS = 15
LEAST_HEARTBEATS, CLOSER_HEARTBEATS = 50, 2500
POLISH_SECONDS = 2.0
SEARCHED_TOKENS = 12
"""Search seldom beats a shorter tail."""
LEAST_SEARCH_SECONDS = 0.4
RETRIES = 3
HasTime = Callable[[], bool]


@dataclass(frozen=True)
class Version:
    draft: Draft
    heartbeats: int
    """An estimate, until it has been judged."""
    changes: tuple[Change, ...] = ()

    @cached_property
    def tokens(self) -> int:
        return proof_tokens(self.draft)


@dataclass
class Budget:
    """What the theorems of one file share."""

    heartbeats: float
    """How many more the file may take. A proof that gets faster adds to it."""
    price: float
    """The most heartbeats that saving one token is worth."""
    tactics: set[str]
    """Those of the solvers that work here."""


class Golfer:
    def __init__(self, theorem: Theorem, budget: Budget) -> None:
        self.theorem, self._budget = theorem, budget
        self.original = self.best = Version(theorem.draft, theorem.heartbeats)
        """`best` is the shortest version that has been judged good."""
        self._trail = [self.best]
        self._tried: set[tuple[str, str]] = set()
        self._taken: dict[Change, tuple[str, str]] = {}
        self._trimmed: Draft | None = None
        self._unbeaten: set[str] = set()
        self._tails: Tails | None = None

    @property
    def _latest(self) -> Version:
        return self._trail[-1]

    @property
    def _ceiling(self) -> int:
        own = self.theorem.heartbeats
        most = own + max(SLOWDOWN * own, GRACE_HEARTBEATS)
        return int(min(most, self.best.heartbeats + self._budget.heartbeats))

    @property
    def tails(self) -> Tails:
        if self._tails is None:
            self._tails = Tails(self.theorem, self._latest.draft)
        return self._tails

    def run(self, *passes: Callable[[], None]) -> None:
        """Again, without the edit at fault, if the result does not hold in place."""
        for _ in range(RETRIES):
            with suppress(Stopped, RequestFailed):
                for work in passes:
                    work()
            if self._settle():
                break
        self._tails = None
        self.theorem.document.release()

    def trim(self, has_time: HasTime) -> None:
        """Right to left, since an edit changes only the goals after it."""
        if self._latest.draft is self._trimmed:
            return
        cursor = self._latest.draft.stop
        while has_time():
            for start, change in small_changes(self._latest.draft, cursor):
                if not has_time() or self.offer(change):
                    cursor = start
                    break
            else:
                self._trimmed = self._latest.draft
                return

    def close(self, closers: Closers, has_time: HasTime) -> None:
        """Longest tail first: one tactic in the place of many."""
        scope = None
        for tail in self.tails:
            if not has_time():
                return
            context = self._latest.draft.source.text[self._latest.draft.start : tail.stop]
            place = f"{closers.__name__} {len(tail.text)} {context}"
            if place in self._unbeaten or len(tail.tokens) < 2 or rejection(tail.text, ""):
                continue
            scope = scope or Scope(self.theorem.document, tail.hole.states[0])
            found = self._closing(closers, tail, scope)
            if not any(self._replace(tail, tactic, "one tactic") for tactic in found):
                self._unbeaten.add(place)

    def _closing(self, closers: Closers, tail: Tail, scope: Scope) -> Iterator[str]:
        document, state = self.theorem.document, tail.hole.states[0]
        share = self.theorem.heartbeats * len(tail.tokens) / self.original.tokens
        worth = self._budget.price * len(tail.tokens) * (line_count(tail.text) > 1)
        limit = int(min(self._ceiling, 2 * share + worth + LEAST_HEARTBEATS, CLOSER_HEARTBEATS))
        goal = describe(document, state)
        cited = Cited.by(tail, goal, scope)
        for tactic in dict.fromkeys(closers(tail, goal, cited, self._budget.tactics)):
            if tactic == tail.text or is_too_heavy(tail.text, tactic):
                continue
            attempt = document.attempt(state, tactic, seconds_for(limit), heartbeats=limit)
            if attempt.status == "closed":
                polisher = Polisher(document, lambda tried: tried.recursive, POLISH_SECONDS)
                polished = polisher.polish(Proof(tactic, state=state)).text()
                yield polished.removesuffix(" ..")
                yield polished

    def search(self, has_time: HasTime, seconds: float) -> None:
        """A fresh proof of each long tail, with a share of `seconds` by its length."""
        if self._latest.tokens < SEARCHED_TOKENS:
            return
        total = sum(len(tail.tokens) for tail in self.tails if _is_worth_searching(tail))
        for tail in filter(_is_worth_searching, self.tails):
            if not has_time():
                return
            share = max(LEAST_SEARCH_SECONDS, seconds * len(tail.tokens) / total)
            if found := Prover().prove(self.theorem.document, tail.hole, min(share, seconds)):
                self._replace(tail, found.tactics, "search")

    def _replace(self, tail: Tail, tactics: str, pattern: str) -> bool:
        change = Change(in_place_of(tail.steps[0], tail.stop, tactics), pattern)
        draft = self._admissible(change)
        new = self.tails.run(tail, tactics, self._ceiling, kernel=True) if draft else []
        if draft is None or not new or "+lax" in tactics or any(a.recursive for a in new):
            return False
        old = self.tails.run(tail, as_run(tail.steps[0], tail.text), self._ceiling, kernel=True)
        extra = sum(a.heartbeats for a in new) - sum(a.heartbeats for a in old)
        worth = self._budget.price * (self._latest.tokens - proof_tokens(draft))
        if line_count(tactics) >= line_count(tail.text) and weight(tactics) >= weight(tail.text):
            worth = 0  # with nothing else to choose between them, the faster wins
        if extra > min(worth + NOISE_HEARTBEATS, self._ceiling - self._latest.heartbeats):
            return False
        self._take(change, draft, extra)
        return True

    def offer(self, change: Change) -> bool:
        """Takes the change if it is shorter, reads well and seems to hold."""
        edit, text = change.edit, self._latest.draft.source.text
        if not self._is_presentable(change):
            return False
        if tail := self.tails.around(edit):
            edited = text[tail.start : edit.start] + edit.text + text[edit.stop : tail.stop]
            if not self.tails.run(tail, as_run(tail.steps[0], edited), self._ceiling):
                return False
        draft = self._shorter(change)
        if draft is None or (tail is None and self._objection(draft)[0]):
            return False
        self._take(change, draft, 0)
        return True

    def consider(self, change: Change) -> None:
        """Judges another's edit in place, and takes it if it is good."""
        if draft := self._admissible(change):
            latest = self._latest
            self._taken[change] = self._key(change)
            self._trail.append(Version(draft, latest.heartbeats, (*latest.changes, change)))
            self._settle()

    def _admissible(self, change: Change) -> Draft | None:
        return self._shorter(change) if self._is_presentable(change) else None

    def _is_presentable(self, change: Change) -> bool:
        source, edit = self._latest.draft.source, change.edit
        if self._key(change) in self._tried:
            return False
        self._tried.add(self._key(change))
        old = source.text[edit.start : edit.stop]
        return not (rejection(old, edit.text) or widens(source, edit))

    def _key(self, change: Change) -> tuple[str, str]:
        draft, edit = self._latest.draft, change.edit
        return draft.source.text[max(draft.start, edit.start - 200) : edit.stop + 40], edit.text

    def _shorter(self, change: Change) -> Draft | None:
        draft = revised(self._latest.draft, [change.edit])
        # `exact ⟨a, b⟩` has one token more than `constructor` and two `exact`s, but is more direct.
        most = self._latest.tokens + (
            1 if change.is_likely and "\n" not in change.edit.text else -1
        )
        return draft if draft.tree and proof_tokens(draft) <= most else None

    def _take(self, change: Change, draft: Draft, extra: int) -> None:
        self._taken[change] = self._key(change)
        self.tails.follow(change.edit, draft)
        latest = self._latest
        self._trail.append(Version(draft, latest.heartbeats + extra, (*latest.changes, change)))

    def _objection(self, draft: Draft) -> tuple[str | None, int]:
        verdict = self.theorem.judge(draft)
        slow = f"it takes {verdict.heartbeats} heartbeats in place of {self.theorem.heartbeats}"
        is_slow = verdict.heartbeats > self._ceiling
        return verdict.objection or (slow if is_slow else None), verdict.heartbeats

    def _settle(self) -> bool:
        """Keeps the longest run of the edits that holds. Whether that is all of them."""
        good, bad = 0, len(self._trail)
        at = bad - 1
        while at > good:
            version = self._trail[at]
            objection, heartbeats = self._objection(version.draft)
            if objection:
                bad = at
            else:
                self._budget.heartbeats -= heartbeats - self.best.heartbeats
                good, self.best = at, Version(version.draft, heartbeats, version.changes)
            at = (good + bad) // 2
        is_whole = bad == len(self._trail)
        if not is_whole:
            self._tails = None
            self._tried -= {self._taken[later.changes[-1]] for later in self._trail[bad + 1 :]}
        self._trail = [self.best]
        return is_whole


def small_changes(draft: Draft, cursor: int) -> Iterator[tuple[int, Change]]:
    """From `cursor` leftwards, each with the start of the step that it is about."""
    tree = tree_of(draft)
    blocks = [by for body in draft.bodies for by in tree.find(*BY, within=body)]
    for node in sorted([*steps_of(draft), *blocks], key=lambda node: (-node.start, node.stop)):
        if node.start <= cursor:
            rules = (as_term,) if node in blocks else (drops, rewrites)
            yield from ((node.start, change) for rule in rules for change in rule(tree, node))


def _is_worth_searching(tail: Tail) -> bool:
    return len(tail.tokens) >= SEARCHED_TOKENS and not rejection(tail.text, "")
