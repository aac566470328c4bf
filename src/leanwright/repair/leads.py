"""The drafts that a repair passes through, and whether one is further on than another."""

from collections.abc import Sequence
from dataclasses import dataclass

from leanwright.editing.draft import Draft, Problem
from leanwright.source.text import Edit, offset_after


@dataclass(frozen=True)
class Step:
    stage: int
    rule: str
    problem: Problem
    edits: tuple[Edit, ...]


@dataclass(frozen=True)
class Lead:
    """A draft, and how it was reached."""

    draft: Draft
    proof: range
    steps: tuple[Step, ...] = ()
    doubt: float = 0

    @property
    def rules(self) -> list[str]:
        return list(dict.fromkeys(step.rule for step in self.steps))


@dataclass(frozen=True)
class Trial:
    stage: int
    rule: str
    candidate: str
    outcome: str
    seconds: float
    about: str = ""
    """The error that it was meant for."""


def snippet(draft: Draft, edits: Sequence[Edit]) -> str:
    """The lines that the edits touch, as they would read."""
    source = draft.source.edited(edits)
    growth = len(source.text) - len(draft.source.text)
    first, last = min(edit.start for edit in edits), max(edit.stop for edit in edits) + growth
    return source.lines(source.position(first).line, source.position(last).line).strip()


def got_further(lead: Lead, child: Lead, step: Step, is_sure: bool) -> bool:
    old, new = step.problem, child.draft.target
    assert new
    if new.start < child.proof.start or new.start > child.proof.stop:
        return False
    if child.draft.tree is None or lead.draft.tree is None:
        return lead.draft.tree is None and (bool(child.draft.tree) or new.start > old.stop)

    def reach(problem: Problem) -> int:
        """Goals are found unsolved only at the end of their block."""
        return problem.stop + 1 if problem.text.startswith("unsolved goals") else problem.start

    last_edit = max(offset_after(step.edits, edit.stop) for edit in step.edits)
    was = offset_after(step.edits, reach(old))
    if reach(new) >= max(was + 1, last_edit):
        return True
    is_deletion = not any(edit.text for edit in step.edits)
    has_changed = new.text != old.text or (is_deletion and was == last_edit)
    return has_changed and (is_sure or is_deletion) and reach(new) >= min(was, last_edit)
