"""Leaves out a step, or one lemma of a step, that the proof may not need."""

import re
from collections.abc import Iterable, Iterator

from leanwright.editing.edits import deleted, without
from leanwright.editing.tree import BY, Tree, kind_of
from leanwright.golf.style import Change, in_place_of, is_useful_name
from leanwright.lean.syntax import Syntax
from leanwright.search.words import IDENTIFIER, roots_in
from leanwright.source.text import Edit

LISTED = ("simpLemma", "simpStar", "simpErase", "rwRule", "grindParam")
BLOCKS = ("cdot", "case", "tacticNext_=>_")
MAY_MEET_NO_GOAL = ("all_goals", "any_goals", "try", "repeat", "done", "skip")
GIVING = frozenset(
    {"exact", "apply", "refine", "have", "replace", "obtain", "specialize", "rw", "rwa"}
    | {"simp", "simpa", "simp_all"}
)
STATING = frozenset({"typeSpec", "show", "sufficesDecl", "calc", "namedArgument"})
NAMELESS = {"intro": "intros", "intros": "intros", "ext": "ext"}
TAKING_APART = re.compile(
    r"obtain (?P<shape>.+) := (?P<of>[^:\n]+)|rcases (?P<subject>[^:\n]+) with (?P<pattern>.+)"
)
BINDS = ("have", "let", "haveI", "letI")


def first_word(step: Syntax) -> str:
    word = IDENTIFIER.match(step.text)
    return word.group() if word else ""


def bound_name(step: Syntax) -> str | None:
    """Of a `have` or a `let`."""
    if first_word(step) not in BINDS:
        return None
    name = IDENTIFIER.match(step.text.removeprefix(first_word(step)).lstrip())
    return name.group() if name else "this"


def drops(tree: Tree, step: Syntax) -> Iterator[Change]:
    if edit := _without_step(tree, step):
        yield Change(edit, "unused have" if bound_name(step) else "unused step")
    if edit := _without_two_steps(tree, step):
        yield Change(edit, "unused step")
    yield from (Change(edit, "unused name", "syntax") for edit in _without_names(tree, step))
    for listed in tree.find("null", within=step):
        items = [child for child in listed.children if kind_of(child) in LISTED]
        if items and tree.steps_around(listed)[0] is step:
            for item in reversed(items):
                if edit := _without_item(step, items, item):
                    yield Change(edit, "unused lemma", "speed")
    for node in reversed(list(step.walk())):
        span, is_blank = _inferable(tree, node), _may_be_blank(tree, node)
        if (span or is_blank) and tree.steps_around(node)[0] is step:
            if span:
                start = len(step.source[: span[0]].rstrip())
                yield Change(Edit(start, span[1], ""), "needless detail", "syntax")
            if is_blank:
                yield Change(Edit(node.start, node.stop, "_"), "needless detail", "syntax")


def _may_be_blank(tree: Tree, node: Syntax) -> bool:
    """A compound argument, which unification may find. A statement is left whole."""
    if kind_of(node) != "paren" or kind_of(owner := tree.parent(node)) != "app":
        return False
    step = tree.steps_around(node)[0]
    around = (kind_of(outer) for outer in tree.ancestors(node) if outer.start >= step.start)
    is_stated = first_word(step) not in GIVING or not STATING.isdisjoint(around)
    is_plain = not (is_stated or tree.find(*BY, "syntheticHole", within=node))
    return is_plain and node.start > owner.start


def _are_spare(names: Iterable[Syntax], later: str) -> bool:
    used = roots_in(later)
    return not any(name.text in used or is_useful_name(name.text) for name in names)


def _without_names(tree: Tree, step: Syntax) -> Iterator[Edit]:
    """Of those that the step binds and nothing mentions."""
    word, text = first_word(step), step.source
    block = tree.steps_around(step)[:2][-1] if tree.siblings(step) == [step] else step
    later = text[step.stop : max(step.stop, tree.siblings(block)[-1].stop)]
    if word in NAMELESS and _are_spare(tree.find("ident", within=step), later):
        yield Edit(step.start, step.stop, NAMELESS[word])
    if found := TAKING_APART.fullmatch(step.text):
        subject, shape = found["of"] or found["subject"], found["shape"] or found["pattern"]
        if not roots_in(shape) & roots_in(later) - {"rfl"}:
            yield Edit(step.start, step.stop, f"cases {subject}")
    for arm in reversed(tree.find("inductionAlt", within=step)):
        *_, names = arm.children[0].children[-1].children
        is_own = names.kind == "null" and tree.steps_around(arm)[0] is step
        if is_own and _are_spare(names.children, text[names.stop : arm.stop]):
            yield Edit(names.start - 1, names.stop, "")


def _inferable(tree: Tree, node: Syntax) -> tuple[int, int] | None:
    """A part that Lean may work out by itself, or do without."""
    kind = kind_of(node)
    if kind == "app" and kind_of(tree.parent(node)) in (*LISTED, "apply"):
        return node.children[0].stop + 1, node.stop
    is_clause = kind == "null" and node.children and node.children[0].text == "generalizing"
    if is_clause or kind in ("namedArgument", "configItem"):
        return node.start, node.stop
    if kind == "typeSpec" and kind_of(owner := tree.parent(node)) == "letIdDecl":
        value = owner.children[-1]
        if kind_of(value) in ("app", "proj", "ident") and "\n" not in value.text:
            return node.start, node.stop
    return None


def _without_step(tree: Tree, step: Syntax) -> Edit | None:
    siblings, name = tree.siblings(step), bound_name(step)
    if kind_of(step) in BLOCKS or name in roots_in(step.source[step.stop : siblings[-1].stop]):
        return None
    if kind_of(tree.parent(step)) != "tacticSeq":
        return deleted(tree, step)
    if step is siblings[-1]:
        is_spare = first_word(step) in MAY_MEET_NO_GOAL or not tree.is_final(step)
        return deleted(tree, step) if is_spare else None
    following = siblings[siblings.index(step) + 1]
    if step is not siblings[0] and following.column != step.column:
        return deleted(tree, step)
    # Starting at the step itself lets it be tried from the goal there.
    return Edit(step.start, following.start, "")


def _without_two_steps(tree: Tree, step: Syntax) -> Edit | None:
    """The second may only undo the first, or use what it made."""
    siblings = tree.siblings(step)
    steps = siblings[siblings.index(step) :][:3]
    if len(steps) < 3 or steps[2].column != step.column or any(kind_of(s) in BLOCKS for s in steps):
        return None
    return Edit(step.start, steps[2].start, "")


def _without_item(step: Syntax, items: list[Syntax], item: Syntax) -> Edit | None:
    text, at = step.source, items.index(item)
    if len(items) == 1:
        if kind_of(item) == "rwRule":
            return None
        return without(text, text.rindex("[", 0, item.start), text.index("]", item.stop) + 1)
    start, stop = (items[at - 1].stop, item.stop) if at else (item.start, items[1].start)
    is_plain = not any(mark in step.text for mark in ("by", "--", "=>"))
    if "\n" in step.text and is_plain:
        words = (text[step.start : start] + text[stop : step.stop]).split()
        return in_place_of(step, step.stop, re.sub(r"(?<=\[) |,? (?=\])", "", " ".join(words)))
    return Edit(start, stop, "")
