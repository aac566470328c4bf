"""Turns repeated subproofs, and the parts of long proofs, into private lemmas."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from leanwright.editing.above import openings_of, place_above
from leanwright.golf.items import Argument, Item, Plan
from leanwright.golf.lemma import Lemma, lemmas_for
from leanwright.golf.naming import names_for
from leanwright.golf.style import in_place_of, is_useful_name
from leanwright.golf.theorem import Theorem, revised
from leanwright.lean.driver_process import RequestFailed, Stopped
from leanwright.lean.goal import Scope
from leanwright.search.words import IDENTIFIER
from leanwright.source.text import Edit

LONG_LINES = 30
LEAST_PART_LINES, LARGEST_PART = 6, 0.75
NAMES_TRIED = 20


def plan_repeats(plan: Plan) -> None:
    groups = defaultdict[tuple[str, ...], list[Argument]](list)
    for argument in plan.arguments:
        groups[_shape(argument.words)].append(argument)
    for _, group in sorted(groups.items(), key=lambda entry: -len(entry[0])):
        while len(group := [a for a in group if plan.is_free(a.start, a.stop)]) > 1:
            first, *group = group
            _extract(plan, first, group)


def plan_parts(plan: Plan) -> None:
    for theorem in plan.theorems:
        blocks = [a for a in plan.arguments if a.theorem is theorem and a.is_block]
        whole = lines_left(plan, theorem)
        for block in sorted(blocks, key=lambda block: -len(block.text)):
            is_fair = LEAST_PART_LINES <= block.text.count("\n") + 1 <= LARGEST_PART * whole
            is_wanted = is_fair and lines_left(plan, theorem) > LONG_LINES
            if is_wanted and plan.is_free(block.start, block.stop):
                _extract(plan, block, [])


def lines_left(plan: Plan, theorem: Theorem) -> int:
    """Of its proof, once the plan so far is carried out."""
    draft = theorem.draft
    edits = (e for item in plan.items for e in item.edits if draft.start < e.start < draft.stop)
    saved = sum(draft.source.text.count("\n", e.start, e.stop) - e.text.count("\n") for e in edits)
    return sum(body.text.count("\n") for body in draft.bodies) - saved


def _shape(words: Sequence[str]) -> tuple[str, ...]:
    """The same for two texts that differ only in their short names, as local ones mostly are."""
    numbers: dict[str, int] = {}

    def blurred(word: str) -> str:
        root, dot, rest = word.partition(".")
        if not IDENTIFIER.fullmatch(root) or is_useful_name(root):
            return word
        return f"#{numbers.setdefault(root, len(numbers))}{dot}{rest}"

    return tuple(map(blurred, words))


def _extract(plan: Plan, first: Argument, repeats: Sequence[Argument]) -> None:
    """With `repeats`, it is planned only if the lemma serves one of them too."""
    theorem = first.theorem
    tail = plan.tails(theorem).at(first.steps[0])
    if tail is None:
        return
    with suppress(Stopped, RequestFailed):
        scope = Scope(theorem.document, tail.hole.states[0])
        for lemma in lemmas_for(theorem, tail):
            names = list(islice(names_for(lemma, theorem.draft.name), NAMES_TRIED))
            free = (n for n, found in zip(names, scope.resolve(names), strict=True) if not found)
            name = next((name for name in free if plan.is_new_name(name, theorem)), None)
            if not (name and lemma.is_readable and (own := _use(lemma, name, first, first))):
                continue
            uses = {first: own} | {a: e for a in repeats if (e := _use(lemma, name, first, a))}
            if repeats and len(uses) == 1:
                return
            at = place_above(theorem.draft.source, theorem.draft.command)
            edits = (Edit(at, at, _declaration(lemma, name, first)), *uses.values())
            theorems = tuple(dict.fromkeys(argument.theorem for argument in uses))
            lines = first.text.count("\n") + 1
            purpose = f"an argument made {len(uses)} times" if repeats else f"{lines} lines"
            description = f"extract {purpose} as `{name}`"
            plan.items.append(
                Item("repeated" if repeats else "long", theorems, description, edits, (name,))
            )
            return


def _declaration(lemma: Lemma, name: str, first: Argument) -> str:
    draft = first.theorem.draft
    return f"{openings_of(draft.document, draft.command)}{lemma.declared_as(name)}\n\n"


def _use(lemma: Lemma, name: str, first: Argument, place: Argument) -> Edit | None:
    """The edit that cites the lemma in the place of an argument, if Lean accepts one."""
    renamed = {
        old.partition(".")[0]: new.partition(".")[0]
        for old, new in zip(first.words, place.words, strict=True)
    }
    passed = [renamed.get(argument, argument) for argument in lemma.arguments]
    guessed = [renamed.get(argument, "‹_›") for argument in lemma.arguments]
    draft = place.theorem.draft
    helper = Edit(draft.start, draft.start, _declaration(lemma, name, first))
    for arguments in dict.fromkeys(map(tuple, (passed, guessed))):
        edit = in_place_of(place.steps[0], place.stop, " ".join(["exact", name, *arguments]))
        if not place.theorem.judge(revised(draft, [helper, edit])).objection:
            return edit
    return None
