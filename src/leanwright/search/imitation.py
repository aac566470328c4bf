"""Replays like proofs step by step, mends the steps that fail, and borrows single steps."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice, takewhile

from leanwright.search.examples import Example, examples_for
from leanwright.search.lemma_list import REWRITERS, LemmaList
from leanwright.search.mending import variants, without_strangers
from leanwright.search.moves import Guide, Move, Supply
from leanwright.search.script import PLACEHOLDER, Line, Script, lines_of
from leanwright.search.site import Site
from leanwright.search.view import View

BATCHES = ((3, 1.0), (7, 0.25), (20, 0.02))
"""How many examples each round of reading takes, and how promising that round is."""
MAX_BORROWED = 30
Look = Callable[[], View]


class Imitator:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._steps: dict[str, float] = {}

    @cached_property
    def _examples(self) -> Iterator[Example]:
        return examples_for(self._site, self._site.goal)

    def read(self, look: Look, batch: int = 0) -> Iterator[Move | Supply]:
        for example in islice(self._examples, BATCHES[batch][0]):
            self._learn(example)
            yield from self.follow(Guide(example.script, example.weight), look)
            yield from self.follow(Guide(example.original, example.weight * 0.4), look)
        yield from self.borrow(look())
        if batch + 1 < len(BATCHES):
            yield Supply("examples", partial(self.read, look, batch + 1), BATCHES[batch + 1][1])

    def _learn(self, example: Example) -> None:
        self._site.learn_from(example.cited, example.weight)
        steps = {line.opening or line.text for line in lines_of(example.script)}
        for step in steps:
            if "sorry" not in step and "admit" not in step:
                self._steps[step] = self._steps.get(step, 0) + example.weight / len(steps) ** 0.35

    def borrow(self, view: View) -> Iterator[Move]:
        ranked = sorted(self._steps.items(), key=lambda entry: -entry[1])[:MAX_BORROWED]
        for step, weight in ranked:
            if usable := without_strangers(step, view):
                yield Move("borrow", usable, min(weight, 1.5))

    def follow(self, guide: Guide, look: Look) -> Iterator[Move]:
        script = guide.script
        while script and not script[0].text:
            script = script[0].blocks[0] + script[1:]
        if not script or guide.trust < 0.01:
            return
        line, rest = script[0], script[1:]
        mend = partial(self._mend, line, rest, guide.trust, look)
        if "sorry" in line.text or (line.text.startswith("rename_i") and guide.trust < 0.3):
            yield from self.follow(Guide(rest, guide.trust * 0.7), look)
        elif line.opening.count(PLACEHOLDER) and not line.text.startswith(
            ("have", "obtain", "replace")
        ):
            yield Move(
                "replay", line.opening, guide.trust, partial(_guides, line.blocks, rest), mend
            )
        else:
            yield Move("replay", line.text, guide.trust, partial(_guides, (), rest), mend)

    def _mend(self, line: Line, rest: Script, trust: float, look: Look) -> Iterator[Move]:
        if line.opening:
            guides = partial(_guides, line.blocks, rest)
            yield Move("replay", line.opening, trust * 0.7, guides)
            if bare := _without_arms(line.opening):
                yield Move("mend", bare, trust * 0.7, guides)
        for variant, promise in variants(line.opening or line.text, look()):
            if variant != line.text:
                yield Move(
                    "mend", variant, trust**1.3 * promise, partial(_guides, line.blocks, rest)
                )
        rewrite = LemmaList.leading(line.text)
        if rewrite and rewrite.tactic in REWRITERS and len(rewrite.lemmas) > 1 and not line.opening:
            singly = replace(rewrite, tactic="rw")
            one_by_one = tuple(Line(singly.render([lemma])) for lemma in rewrite.lemmas)
            yield from self.follow(Guide(one_by_one + rest, trust * 0.6), look)
        for block in line.blocks[-2:]:
            yield from self.follow(Guide(block + rest, trust * 0.2), look)
        yield from self.follow(Guide(rest, trust * 0.4), look)


def _without_arms(opening: str) -> str | None:
    head, found, _ = opening.partition(" with")
    return head if found and head.startswith(("induction", "cases", "fun_")) else None


def _guides(blocks: tuple[Script, ...], rest: Script, position: int, count: int) -> Iterable[Guide]:
    """Deals a step's blocks, or the bullets after it, to its subgoals."""
    bullets = tuple(line.blocks[0] for line in takewhile(lambda line: not line.text, rest))
    tail = rest[len(bullets) :]
    if len(blocks) == 1:
        return [Guide(blocks[0] + rest, 1.0), Guide(rest, 0.8)]
    parts = [*(block + tail for block in blocks or bullets), *([tail] if tail else [])]
    if count == 1 and not blocks:
        return [Guide(rest, 1.0), *(Guide(part, 0.4) for part in parts[1:])]
    if len(parts) == 1:
        return [
            Guide(parts[0][skipped:], 1 / (1 + abs(skipped - position))) for skipped in range(3)
        ]
    own = min(position, len(parts) - 1)
    return [Guide(part, 1.0 if at == own else 0.35) for at, part in enumerate(parts[:8])]
