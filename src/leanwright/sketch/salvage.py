"""Keeps the steps of a proof that check. Each that fails is repaired, or becomes a hole."""

from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from leanwright.editing.draft import Draft, Problem
from leanwright.editing.tree import kind_of
from leanwright.lean.driver_process import Stopped
from leanwright.lean.holes import Hole
from leanwright.repair import leads
from leanwright.repair.leads import Lead, got_further
from leanwright.repair.memory import Memory
from leanwright.repair.mender import Mender
from leanwright.repair.rules import OPENINGS
from leanwright.repair.rules.rule import Proposals
from leanwright.repair.site import Site
from leanwright.sketch.placing import Placed
from leanwright.sketch.setback import Unusable
from leanwright.sketch.steps import Step
from leanwright.source.text import Edit

MOST_ERRORS = 24


def salvaged(
    proof: Placed,
    seconds: float,
    timeout: float,
    settled: Container[str],
    test: Callable[[Hole], Step],
) -> tuple[Placed, list[str]]:
    """Free of errors, with what Lean said of the steps that became holes. Raises `Unusable`.

    Each error gets `seconds` of repair. No hole is made that `test` shows to be false."""
    said, memory = list[str](), Memory()
    for _ in range(MOST_ERRORS):
        if not proof.draft.problems:
            return proof, said
        problem = proof.draft.problems[0]
        lead = Lead(proof.draft.aimed_at(problem), proof.span)
        mender = Mender(lead, seconds, memory, settled)
        mender.run()
        if (mended := mender.found or mender.oversize) and (kept := _within(proof, mended.draft)):
            proof = kept
            continue
        said.append(_with_its_line(proof.draft, problem))
        known = {test(hole).goal for hole in proof.holes}
        for opened in _opened(proof, lead, problem, timeout):
            steps = (step for step in map(test, opened.holes) if step.goal not in known)
            if not (false := next((step for step in steps if step.is_false), None)):
                proof = opened
                break
            said += [false.complaint] * (false.complaint not in said)
        else:
            break
    raise Unusable("error", *(said or proof.errors))


def _with_its_line(draft: Draft, problem: Problem) -> str:
    if problem.text.startswith("unsolved goals"):
        return problem.text
    line = problem.message.start.line
    return f"at `{draft.source.lines(line, line).strip()}`: {problem.text}"


def _within(proof: Placed, draft: Draft) -> Placed | None:
    """None if anything but the proposed text has changed."""
    old, new, span = proof.draft.source.text, draft.source.text, proof.span
    stop = span.stop + len(new) - len(old)
    if (old[: span.start], old[span.stop :]) != (new[: span.start], new[stop:]):
        return None
    return Placed(replace(proof.edit, text=new[span.start : stop]), draft)


def _opened(proof: Placed, lead: Lead, problem: Problem, timeout: float) -> Iterator[Placed]:
    """With a hole in place of the error, giving up as little as will do."""
    draft = lead.draft
    if draft.tree is None:
        return
    site = Site(draft, draft.tree, problem, lead.proof, timeout)
    rules = [_a_part_of_the_step, *(rule.propose for rule in OPENINGS), _the_rest_of_a_block]
    for proposal in filter(None, chain.from_iterable(rule(site) for rule in rules)):
        edits = (proposal,) if isinstance(proposal, Edit) else proposal
        if not all(lead.proof.start <= e.start <= e.stop <= lead.proof.stop for e in edits):
            continue
        with suppress(Stopped):
            opened = _within(proof, draft.edited(edits, timeout))
            if not opened or not all(hole.is_proof for hole in opened.holes):
                continue
            step, child = leads.Step(2, "hole", problem, edits), Lead(opened.draft, opened.span)
            if not opened.draft.target or got_further(lead, child, step, is_sure=False):
                yield opened


def _a_part_of_the_step(site: Site) -> Proposals:
    """An argument or a value. The witness or the statement beside it is often the very idea."""
    for node in (site.node, *site.tree.ancestors(site.node)):
        if site.step and node.start <= site.step.start:
            return
        parent = site.tree.parent(node)
        is_argument = kind_of(parent) in ("anonymousCtor", "app") and node.start > parent.start
        is_value = site.text[parent.start : node.start].rstrip().endswith(":=")
        if node.kind != "atom" and (is_argument or (is_value and node.stop == parent.stop)):
            yield Edit(node.start, node.stop, "sorry")


def _the_rest_of_a_block(site: Site) -> Proposals:
    """However long: the text is not its author's."""
    for step in [*site.steps[:1], *site.earlier[:2], *site.steps[1:]]:
        for hole in ("sorry", "all_goals sorry"):
            yield Edit(step.start, site.tree.siblings(step)[-1].stop, hole)
