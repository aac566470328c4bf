"""Runs just the steps that an edit touches, which rules out most guesses in milliseconds."""

from collections.abc import Sequence
from typing import Literal

from leanwright.editing.edits import as_run
from leanwright.editing.tree import kind_of
from leanwright.lean.syntax import Syntax
from leanwright.repair.site import Site
from leanwright.source.text import Edit, Source

Prospect = Literal["fails", "fails later", "may work"]


def prospect(site: Site, edits: Sequence[Edit], timeout: float) -> Prospect:
    step, tree = site.step, site.tree
    if step is None or any(edit.stop > step.stop for edit in edits):
        return "may work"
    start, siblings = min(edit.start for edit in edits), tree.siblings(step)
    first = next((sibling for sibling in reversed(siblings) if sibling.start <= start), None)
    if first is None or not _is_clean(site, first.start, step.stop):
        return "may work"
    hole = site.hole_at(first)
    # A state holds one goal, so it cannot stand for steps that work through several.
    if hole is None or (hole.open_goals > 1 and (first is not step or site.is_unfinished)):
        return "may work"

    def runs(stop: int, must_close: bool, ending: str = "") -> bool:
        moved = [Edit(e.start - first.start, e.stop - first.start, e.text) for e in edits]
        text = Source(site.draft.source.path, site.text[first.start : stop]).edited(moved).text
        tactics = as_run(first, text + ending)
        return not text.strip() or site.runs(hole.states, tactics, must_close, timeout)

    if runs(step.stop, tree.is_final(step)):
        last = siblings[-1]
        can_go_on = last is not step and hole.open_goals == 1
        if can_go_on and _is_clean(site, step.stop, last.stop):
            timeout *= 3
            return "may work" if runs(last.stop, tree.is_final(last)) else "fails later"
        return "may work"
    # A later rule of the same `rw` may hide an error of its own.
    rule = _rewrite_rule(site)
    if rule and first is step and all(edit.stop <= rule.stop for edit in edits):
        closer = tree.parent(rule).stop - 1
        if rule.stop < closer and runs(rule.stop, False, site.text[closer : step.stop]):
            return "fails later"
    return "fails"


def _is_clean(site: Site, start: int, stop: int) -> bool:
    """Of holes and of others' errors, either of which would fail any run."""
    foreign = (p for p in site.draft.problems if p.is_foreign and start <= p.start < stop)
    return not (any(foreign) or site.draft.holes_in(start, stop))


def _rewrite_rule(site: Site) -> Syntax | None:
    around = (site.node, *site.tree.ancestors(site.node))
    return next((node for node in around if kind_of(node) == "rwRule"), None)
