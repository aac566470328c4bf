"""Cuts a found proof down to the steps and lemmas that it needs."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from leanwright.lean.document import Document
from leanwright.lean.holes import Attempt
from leanwright.search.lemma_list import REWRITERS, LemmaList
from leanwright.search.proof import Proof
from leanwright.search.words import IDENTIFIER, last_component, roots_in

PLAINER = (
    (r" \+lax\b", ""),
    (r"(?<=^grind) (\(\w+ := \d+\) ?)+?(?= \[|$)", ""),
    (r" <;> assumption$", ""),
    (r"^simp_all\b", "simp"),
    (r"^apply (?=\S+$)", "exact "),
    (r" generalizing .*?(?= with\b|$)", ""),
)
FIRST_LIMIT_SECONDS = 10.0
REPORTS_LEMMAS = ("simp", "simp_all", "simpa", "grind")


class Polisher:
    def __init__(
        self, document: Document, objects: Callable[[Attempt], bool], seconds: float
    ) -> None:
        self._document, self._objects = document, objects
        self._clock, self._deadline = document.clock(), seconds
        self._limit = FIRST_LIMIT_SECONDS

    def polish(self, proof: Proof) -> Proof:
        """Leaves first: a step that changes would leave the states below it out of date."""
        if proof.joint:
            return self._shorten(proof)
        return self._shorten(replace(proof, children=tuple(map(self.polish, proof.children))))

    def _shorten(self, proof: Proof) -> Proof:
        for child in sorted(set(proof.children), key=lambda child: len(child.text()))[-2:]:
            if not proof.joint and self._closes(moved := replace(child, state=proof.state), 0.3):
                return moved
        proof = _without_unused_names(proof)
        if not proof.children and not re.search(r"\[|_all|^apply|^grind ", proof.tactic):
            return proof
        self._limit = FIRST_LIMIT_SECONDS
        if not self._improves(proof):
            return proof
        lists = list(reversed(range(len(LemmaList.all_in(proof.tactic)))))
        for index in lists:
            call = LemmaList.all_in(proof.tactic)[index]
            if len(call.lemmas) > 2 and len(used := self._used(proof, call)) < len(call.lemmas):
                proof = self._with(proof, call, used) or proof
        # Without its raised limits a step fails sooner, which speeds up what follows.
        proof = self._plainer(proof)
        for index in lists:
            proof = self._fewer_lemmas(proof, index)
        return _merged_rewrites(self._plainer(proof))

    def _plainer(self, proof: Proof) -> Proof:
        for pattern, plainer in PLAINER:
            simpler = replace(proof, tactic=re.sub(pattern, plainer, proof.tactic, flags=re.M))
            if simpler.tactic != proof.tactic and self._improves(simpler):
                proof = simpler
        return proof

    def _fewer_lemmas(self, proof: Proof, index: int) -> Proof:
        call = LemmaList.all_in(proof.tactic)[index]
        kept = list(call.lemmas)
        for size in _halving(len(kept)):
            for at in range(len(kept), 0, -size):
                fewer = kept[: max(0, at - size)] + kept[at:]
                if shorter := self._with(proof, call, fewer):
                    proof, kept = shorter, fewer
        return proof

    def _with(self, proof: Proof, call: LemmaList, lemmas: list[str]) -> Proof | None:
        if not lemmas and call.tactic in REWRITERS:
            return None
        changed = replace(proof, tactic=call.render(lemmas))
        return changed if self._improves(changed) else None

    def _improves(self, proof: Proof) -> bool:
        """Whether it closes the goal without being much slower than the last version that did."""
        started = self._clock()
        if closes := self._closes(proof, self._limit):
            self._limit = 0.1 + 2 * (self._clock() - started)
        return closes

    def _used(self, proof: Proof, call: LemmaList) -> list[str]:
        """One run of the tactic's `?` form names the lemmas that took part."""
        if call.tactic not in REPORTS_LEMMAS or proof.state is None:
            return list(call.lemmas)
        probe = replace(call, tactic=call.tactic + "?").render(call.lemmas)
        said = self._document.attempt(proof.state, probe, 3 * self._limit, suggest=True).suggestions
        words = {
            part for text in said for name in IDENTIFIER.findall(text) for part in name.split(".")
        }
        names = [IDENTIFIER.search(lemma) for lemma in call.lemmas]
        return [
            lemma
            for lemma, name in zip(call.lemmas, names, strict=True)
            if not said or not name or last_component(name.group()) in words
        ]

    def _closes(self, proof: Proof, limit: float) -> bool:
        if proof.state is None or self._clock() > self._deadline:
            return False
        attempt = self._document.attempt(proof.state, proof.text(tidy=False), limit, audit=True)
        return attempt.status == "closed" and not self._objects(attempt)


def _halving(length: int) -> Iterator[int]:
    size = length // 2 if length > 5 else 1
    while size >= 1:
        yield size
        size //= 2


def _without_unused_names(proof: Proof) -> Proof:
    verb, *names = proof.tactic.split(" ")
    if verb != "rename_i" or "\n" in proof.tactic:
        return proof
    used = roots_in("\n".join(child.text() for child in proof.children))
    kept = " ".join(name if name in used else "_" for name in names).lstrip("_ ")
    return replace(proof, tactic=f"rename_i {kept}") if kept else proof


def _merged_rewrites(proof: Proof) -> Proof:
    """`rw [a]` then `rw [b]` is `rw [a, b]`."""
    if len(proof.children) != 1 or proof.joint:
        return proof
    child = proof.children[0]
    first, second = LemmaList.leading(proof.tactic), LemmaList.leading(child.tactic)
    if (
        first
        and second
        and first.tactic == second.tactic == "rw"
        and not first.after + second.after
    ):
        return replace(child, tactic=first.render(first.lemmas + second.lemmas), state=proof.state)
    return proof
