"""Proves one hole: searches, polishes, and has the kernel look before the gate does."""

from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import dataclass, field

from leanwright.lean.document import Document
from leanwright.lean.driver_process import NeedsDriver
from leanwright.lean.holes import Attempt, Hole, State
from leanwright.search.best_first import Experience, Search
from leanwright.search.library import Library
from leanwright.search.placement import place
from leanwright.search.polish import Polisher
from leanwright.search.proof import Proof, indented
from leanwright.search.site import Site

CHECK_SECONDS = 20.0
POLISH_SECONDS = 8.0


@dataclass(frozen=True)
class Found:
    tactics: str
    unfinished: tuple[str, ...] = ()
    """The lemmas that make it conditional."""


@dataclass
class Prover:
    """Keeps what it learns about one hole from one slice of time to the next."""

    allow_native: bool = False
    experience: Experience = field(default_factory=Experience)
    seconds_spent: float = 0.0
    is_exhausted: bool = False
    """Every move has been tried, so more time would not help."""
    fallback: Found | None = None
    """A conditional proof, kept in case no outright one turns up."""
    rejected: set[str] = field(default_factory=set)
    forbids: Callable[[Attempt], bool] = lambda _: False
    """Steps that no proof may take."""

    def prove(
        self, document: Document, hole: Hole, seconds: float, settled: Container[str] = ()
    ) -> Found | None:
        """An outright proof. `settled` names unfinished lemmas that are about to be proved."""

        def is_conditional(result: Attempt | Found) -> bool:
            return any(name not in settled for name in result.unfinished)

        if self.fallback and not is_conditional(self.fallback):
            return self.fallback
        with suppress(NeedsDriver):
            Library.of(document)
        clock = document.clock()

        def left() -> float:
            return seconds - clock()

        try:
            if self.fallback is None:
                found = self._all_goals(document, hole, left, self.forbids)
                if found is None or not is_conditional(found):
                    return found
                self.fallback = found
            found = self._all_goals(
                document, hole, left, lambda step: is_conditional(step) or self.forbids(step)
            )
            return None if found is None or is_conditional(found) else found
        finally:
            self.seconds_spent += clock()

    def reject(self, found: Found) -> None:
        """The gate turned it down."""
        self.rejected.add(found.tactics)
        self.fallback = None if self.fallback == found else self.fallback

    def _all_goals(
        self,
        document: Document,
        hole: Hole,
        left: Callable[[], float],
        objects: Callable[[Attempt], bool],
    ) -> Found | None:
        proofs: dict[str, tuple[str, ...]] = {}
        for state in hole.states:
            reused = (_checked(document, state, tactics) for tactics in proofs)
            found = next(filter(None, reused), None) or self._one_goal(
                Site(document, hole, state, self.allow_native), left, objects
            )
            if found is None:
                return None
            proofs[found.tactics] = proofs.get(found.tactics, ()) + found.unfinished
        unfinished = tuple(dict.fromkeys(name for names in proofs.values() for name in names))
        if len(proofs) == 1:
            return Found(next(iter(proofs)), unfinished)
        return Found(
            "\n".join(["solve", *("| " + indented(text, 2) for text in proofs)]), unfinished
        )

    def _one_goal(
        self, site: Site, left: Callable[[], float], objects: Callable[[Attempt], bool]
    ) -> Found | None:
        document = site.document
        roots = document.attempt(site.state, "skip", CHECK_SECONDS, keep=True).subgoals
        while roots:
            search = Search(site, roots[0], self.experience, objects)
            proof = search.run(left())
            if proof is None:
                self.is_exhausted = search.is_exhausted
                return None
            polished = Polisher(document, objects, POLISH_SECONDS).polish(proof)
            for tactics in dict.fromkeys(
                [polished.text(), polished.text(False), proof.text(False)]
            ):
                found = (
                    None if tactics in self.rejected else _checked(document, site.state, tactics)
                )
                if found and self._holds_in_place(site, polished, tactics):
                    for step in polished.walk():
                        self.experience.ledger.tallies[step.kind].paid += 1
                    return found
            self._rule_out(proof, search)
        self.is_exhausted = True
        return None

    @staticmethod
    def _holds_in_place(site: Site, proof: Proof, tactics: str) -> bool:
        """A recursive call must terminate, and attributes like `to_additive` read the proof."""
        if "@[" not in site.command_text and all(s.kind != "recursion" for s in proof.walk()):
            return True
        return place(site.document, site.hole, tactics) is not None

    def _rule_out(self, proof: Proof, search: Search) -> None:
        """A proof that fails as a whole is barred at its last steps, and at any recursion."""
        steps = {
            (s.state, s.tactic) for s in proof.walk() if not s.children or s.kind == "recursion"
        }
        for node in search.nodes.values():
            for tried, edge in node.outcomes.items():
                if edge and (node.state, edge.move.tactic) in steps:
                    self.experience.failures.add((node.key, tried))


def _checked(document: Document, state: State, tactics: str) -> Found | None:
    attempt = document.attempt(state, tactics, CHECK_SECONDS, kernel=True, audit=True)
    return Found(tactics, attempt.unfinished) if attempt.status == "closed" else None
