"""What a careful Lean user would tidy, as far as code can tell."""

import re
from collections.abc import Iterator

from leanwright.editing.draft import Draft
from leanwright.editing.tree import kind_of
from leanwright.lean.classify import classify
from leanwright.lean.wire import Message
from leanwright.search.placement import MAX_COLUMNS

Note = tuple[int, str]
"""A line, and what is wrong there."""

SEARCHES = re.compile(r"(exact|apply|rw|simp|simp_all|simpa|aesop|grind|try|norm_num)\?|hint")
PROBES = ("#check", "#eval", "#print", "#reduce", "#synth", "#exit")
DEBUGGING = re.compile(r"set_option\s+((trace|pp|profiler|debug)\.?\S*|maxHeartbeats\s+0\b)")
RIGID = ("rw", "rewrite", "exact", "apply", "refine", "rfl")


def line_notes(text: str) -> Iterator[Note]:
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_COLUMNS and "://" not in line:
            yield number, f"the line has {len(line)} characters; keep to {MAX_COLUMNS}"
        if line != line.rstrip():
            yield number, "the line ends in white space"


def warning_notes(messages: list[Message]) -> Iterator[Note]:
    for message in messages:
        if message.severity == "warning" and classify(message) != "sorry":
            yield message.start.line, message.summary


def command_notes(draft: Draft) -> Iterator[Note]:
    line = draft.source.position(draft.start).line
    if draft.text.startswith(PROBES):
        yield line, f"`{draft.text.split()[0]}` was left in; remove it, or put it under #guard_msgs"
    if option := DEBUGGING.match(draft.text):
        yield line, f"`{' '.join(option[0].split())}` is for debugging; remove it"
    may_search = SEARCHES.search(draft.text)
    for atom in draft.tree.find("atom") if may_search and draft.tree else ():
        if SEARCHES.fullmatch(atom.text):
            at = draft.source.position(atom.start).line
            yield at, f"`{atom.text}` searches at every build; put its suggestion in its place"


def fragile_steps(draft: Draft) -> Iterator[Note]:
    """A new simp lemma changes what a bare `simp` leaves, and the next step needs just that."""
    if "simp" not in draft.text or not (tree := draft.tree):
        return
    for step in tree.find("simp", "simpAll"):
        after = [later for later in tree.siblings(step) if later.start > step.start]
        is_bare = not any(node.text == "only" for node in tree.find("atom", within=step))
        is_on_goal = not any(kind_of(node) == "location" for node in step.walk())
        if after and is_bare and is_on_goal and (word := after[0].text.split()[0]) in RIGID:
            yield (
                draft.source.position(step.start).line,
                f"`{word}` depends on just what this `simp` leaves; use `simp only` or `simpa`",
            )
