"""Replays like proofs step by step, mends the steps that fail, and borrows single steps."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, takewhile

from leanwright.search.examples import Example, examples_for
from leanwright.search.lemma_list import REWRITERS, SIMPLIFIERS, LemmaList
from leanwright.search.moves import Guide, Move, Supply
from leanwright.search.script import PLACEHOLDER, Line, Script, lines_of
from leanwright.search.site import Site
from leanwright.search.view import View
from leanwright.search.words import IDENTIFIER, roots_in

BATCHES = ((3, 1.0), (7, 0.25), (20, 0.02))
"""How many examples each round of reading takes, and how promising that round is."""
MAX_BORROWED = 30
Look = Callable[[], View]


class Imitator:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._examples = examples_for(site, site.goal)
        self._steps: dict[str, float] = {}

    def read(self, look: Look, batch: int = 0) -> Iterator[Move | Supply]:
        for example in islice(self._examples, BATCHES[batch][0]):
            self._learn(example)
            yield from self.follow(Guide(example.script, example.weight), look)
            yield from self.follow(Guide(example.original, example.weight * 0.4), look)
        yield from self.borrow(look())
        if batch + 1 < len(BATCHES):
            yield Supply("examples", partial(self.read, look, batch + 1), BATCHES[batch + 1][1])

    def _learn(self, example: Example) -> None:
        for name in set(example.cited):
            self._site.cited[name] += example.weight
        steps = {line.opening or line.text for line in lines_of(example.script)}
        for step in steps:
            if "sorry" not in step and "admit" not in step:
                self._steps[step] = self._steps.get(step, 0) + example.weight / len(steps) ** 0.35

    def borrow(self, view: View) -> Iterator[Move]:
        ranked = sorted(self._steps.items(), key=lambda entry: -entry[1])[:MAX_BORROWED]
        for step, weight in ranked:
            if usable := self._without_strangers(step, view):
                yield Move("borrow", usable, min(weight, 1.5))

    def follow(self, guide: Guide, look: Look) -> Iterator[Move]:
        script = guide.script
        while script and not script[0].text:
            script = script[0].blocks[0] + script[1:]
        if not script or guide.trust < 0.01:
            return
        line, rest = script[0], script[1:]
        mend = partial(self._mend, line, rest, guide.trust, look)
        if "sorry" in line.text:
            yield from mend()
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
        for variant, promise in self._variants(line.opening or line.text, look()):
            yield Move("mend", variant, trust * promise, partial(_guides, line.blocks, rest))
        rewrite = LemmaList.leading(line.text)
        if rewrite and rewrite.tactic in REWRITERS and len(rewrite.lemmas) > 1 and not line.opening:
            singly = replace(rewrite, tactic="rw")
            one_by_one = tuple(Line(singly.render([lemma])) for lemma in rewrite.lemmas)
            yield from self.follow(Guide(one_by_one + rest, trust * 0.6), look)
        for block in line.blocks[-2:]:
            yield from self.follow(Guide(block + rest, trust * 0.2), look)
        yield from self.follow(Guide(rest, trust * 0.45), look)

    def _variants(self, text: str, view: View) -> Iterator[tuple[str, float]]:
        usable = self._without_strangers(text, view)
        if usable:
            yield usable, 2.0
        call = LemmaList.leading(usable or text)
        if call and call.tactic in REWRITERS and len(call.lemmas) == 1:
            lemma = call.lemmas[0]
            flipped = lemma.removeprefix("←").strip() if lemma.startswith("←") else f"← {lemma}"
            yield call.render([flipped]), 0.5
            yield call.render([_bare(lemma)]), 1.0
        if call and call.tactic in SIMPLIFIERS + REWRITERS and call.lemmas:
            lemmas = [_bare(lemma) for lemma in call.lemmas]
            place = call.after if call.after.startswith(" at ") else ""
            yield replace(call, tactic="simp", options="", after=place).render(lemmas), 0.7
        if text.startswith(("exact ", "refine ", "apply ")):
            head = IDENTIFIER.match(text.partition(" ")[2].lstrip("@( "))
            if head:
                yield f"apply {head.group()}", 1.0
        # A step about a variable that is not here may suit one that is.
        strangers = [
            name for name in roots_in(text.partition(" with")[0]) if self._is_stranger(name, view)
        ]
        if 0 < len(strangers) <= 2 and len(strangers[0]) <= 4:
            for hypothesis in [*view.values[-3:], *view.facts[-3:]]:
                table = {strangers[0]: hypothesis.name}
                swapped = IDENTIFIER.sub(partial(_swap_root, table), text)
                yield view.exposing(swapped), 0.4

    def _without_strangers(self, text: str, view: View) -> str | None:
        """Drops from a step's list the lemmas that do not exist here."""
        for index in range(len(LemmaList.all_in(text))):
            call = LemmaList.all_in(text)[index]
            heads = [IDENTIFIER.match(lemma.lstrip("←↓↑-=_→@( ")) for lemma in call.lemmas]
            kept = [
                lemma
                for lemma, head in zip(call.lemmas, heads, strict=True)
                if not head or not self._is_stranger(head.group(), view)
            ]
            if not kept and call.tactic in REWRITERS:
                return None
            if len(kept) < len(call.lemmas):
                text = call.render(kept)
                if len(LemmaList.all_in(text)) <= index + 1:
                    break
        return text

    def _is_stranger(self, name: str, view: View) -> bool:
        if name.partition(".")[0] in view.visible or name in KEYWORDS:
            return False
        found = self._site.scope.resolve([name])[0]
        return found is None or (
            found.kind == "inductive" and "." in name and not name.endswith(found.name)
        )


KEYWORDS = frozenset(
    {
        "at",
        "by",
        "fun",
        "show",
        "from",
        "with",
        "using",
        "only",
        "generalizing",
        "_",
        "if",
        "then",
        "else",
    }
    | {
        "simp",
        "simpa",
        "simp_all",
        "rw",
        "rwa",
        "exact",
        "refine",
        "apply",
        "cases",
        "rcases",
        "have",
    }
    | {
        "obtain",
        "induction",
        "subst",
        "split",
        "unfold",
        "intro",
        "ext",
        "omega",
        "grind",
        "by_cases",
    }
)


def _swap_root(table: dict[str, str], match: re.Match[str]) -> str:
    root, dot, rest = match.group().partition(".")
    return table.get(root, root) + dot + rest


def _bare(lemma: str) -> str:
    """A lemma without its arguments, which seldom carry over."""
    arrow = "← " if lemma.startswith("←") else ""
    name = IDENTIFIER.match(lemma.removeprefix("←").strip())
    return arrow + name.group() if name and name.group() not in KEYWORDS else lemma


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
