"""Leaves out a step, or one lemma of a step, that the proof may not need."""

from collections.abc import Iterator

from leanwright.editing.edits import deleted, without
from leanwright.editing.tree import Tree, kind_of
from leanwright.golf.style import Change, in_place_of
from leanwright.lean.syntax import Syntax
from leanwright.search.words import IDENTIFIER, roots_in
from leanwright.source.text import Edit

LISTED = ("simpLemma", "simpStar", "simpErase", "rwRule", "grindParam")
BLOCKS = ("cdot", "case", "tacticNext_=>_")
MAY_MEET_NO_GOAL = ("all_goals", "any_goals", "try", "repeat", "done", "skip")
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
    for listed in tree.find("null", within=step):
        items = [child for child in listed.children if kind_of(child) in LISTED]
        if items and tree.steps_around(listed)[0] is step:
            for item in reversed(items):
                if edit := _without_item(step, items, item):
                    yield Change(edit, "unused lemma", "speed")
    for node in reversed(list(step.walk())):
        if (span := _inferable(tree, node)) and tree.steps_around(node)[0] is step:
            start = len(step.source[: span[0]].rstrip())
            yield Change(Edit(start, span[1], ""), "needless detail", "syntax")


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
        return in_place_of(step, step.stop, " ".join(words))
    return Edit(start, stop, "")
