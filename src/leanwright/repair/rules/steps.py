"""Rules that delete, swap or add a whole step."""

import re

from leanwright.editing.edits import after, before, deleted, replaced, without
from leanwright.editing.tree import THEN_ALL, kind_of
from leanwright.repair import hints
from leanwright.repair.rules.rule import Proposals
from leanwright.repair.site import Site
from leanwright.search.lemma_list import REWRITERS, LemmaList
from leanwright.source.text import Edit

NO_PROGRESS = r"made no progress|failed to unfold|did not unfold|nothing to (?:do|substitute)"
TOO_DEAR = r"timeout|maximum recursion depth"
CLOSERS = ("rfl", "simp", "omega", "grind", "simp_all", "ring", "linarith", "nlinarith", "aesop")


def dead_step(site: Site) -> Proposals:
    tree, step = site.tree, site.step
    if step is None:
        return
    if site.problem.says("^no goals"):
        # Where the step is all of its block, what closed the goal came before the block.
        for outer in site.steps[:3]:
            yield deleted(tree, outer, tree.siblings(outer)[-1])
        for block in site.within_proof("byTactic"):
            if block.children[-1].text == step.text and block.start < step.start < block.stop:
                yield replaced(block, "_")
    elif site.problem.says(NO_PROGRESS):
        if not tree.is_final(step):
            yield deleted(tree, step) or replaced(step, "skip")
        if site.hole and len(site.hole.states) > 1:
            # `try` takes all that follows it, a later `<;>` included.
            is_last = step.stop == site.steps[min(1, len(site.steps) - 1)].stop
            is_last = is_last and not site.text[step.stop :].lstrip().startswith("<;>")
            yield replaced(step, f"try {step.text}" if is_last else f"(try {step.text})")


def needless_step(site: Site) -> Proposals:
    """A failing step may be one whose work is now done for it."""
    if site.step and not site.is_unfinished and not site.tree.is_final(site.step):
        yield deleted(site.tree, site.step)


def needless_earlier_step(site: Site) -> Proposals:
    for step in site.earlier[:3]:
        if LemmaList.leading(step.text) or kind_of(step) in ("unfold", "intro", "split"):
            yield deleted(site.tree, step)


def unused_alternative(site: Site) -> Proposals:
    if site.problem.says("unused alternative|redundant alternative|is not needed"):
        for node in (site.node, *site.tree.ancestors(site.node)):
            if kind_of(node) in ("inductionAlt", "matchAlt", "vcAlt"):
                yield without(site.text, node.start, node.stop)
                return


def stricter_simpa(site: Site) -> Proposals:
    if not site.step or kind_of(site.step) != "simpa":
        return
    if not site.problem.says("after simplification|assumption"):
        return
    for word in (node for node in site.tree.find("atom", within=site.step) if node.text == "using"):
        yield replaced(word, "using!")
        yield Edit(site.step.start, word.stop, "exact")
        return
    yield Edit(site.step.stop, site.step.stop, " using! this")


def closing_rfl(site: Site) -> Proposals:
    if site.step and site.is_unfinished:
        yield after(site.tree, site.step, "rfl")


def rfl_as_tactic(site: Site) -> Proposals:
    """A bare `rfl` also claims that the equation holds by unfolding what is public."""
    if site.proof_text == "rfl":
        start = site.proof.stop - len("rfl")
        yield from (Edit(start, site.proof.stop, text) for text in ("(rfl)", "by rfl"))


def other_side(site: Site) -> Proposals:
    sides = {"left": "right", "right": "left"}
    for step in site.earlier[:3]:
        if step.text in sides:
            yield replaced(step, sides[step.text])


def other_rewriter(site: Site) -> Proposals:
    found = site.step and LemmaList.leading(site.step.text)
    if not (site.step and found and found.tactic in REWRITERS):
        return
    rest = site.step.text.removeprefix(found.tactic)
    if found.tactic == "rwa":
        yield replaced(site.step, f"erw{rest}; assumption")
    for tactic in ("erw", "simp only", "simp", "rewrite"):
        yield replaced(site.step, tactic + rest)
    yield before(site.tree, site.step, "dsimp only" + found.after)


def other_closer(site: Site) -> Proposals:
    step = site.step
    if step is None or (site.is_unfinished and not LemmaList.leading(step.text)):
        return
    if not site.tree.is_final(step) or "\n" in step.text:
        return
    if found := LemmaList.leading(step.text):
        in_context = {"*", *hints.facts(site)}
        constants = [lemma for lemma in found.lemmas if lemma not in in_context]
        for tactic, lemmas in (
            ("simp", found.lemmas),
            ("simp_all", constants),
            ("grind", constants),
        ):
            yield replaced(step, f"{tactic} [{', '.join(lemmas)}]") if lemmas else None
    for tactic in CLOSERS:
        yield replaced(step, tactic)


def simplify_first(site: Site) -> Proposals:
    step = site.step
    if step and not site.is_unfinished and not site.problem.says(TOO_DEAR):
        for tactic in ("dsimp only", "simp only", "simp", "simp at *", "simp_all", "intros"):
            yield before(site.tree, step, tactic)
        for name in hints.definitions(site)[:4]:
            yield before(site.tree, step, f"unfold {name}")
            yield before(site.tree, step, f"simp only [{name}] at *")


def lighter_step(site: Site) -> Proposals:
    """For a step that runs out of heartbeats or stack. The limit itself is never raised."""
    step = site.step
    if not (step and site.problem.says(TOO_DEAR)):
        return
    if kind_of(step) in ("decide", "tacticRfl"):
        yield replaced(step, "decide +kernel")
    if (found := LemmaList.leading(step.text)) and "only" not in found.options:
        yield replaced(step, re.sub(r"\s*\[", " only [", step.text, count=1))
    hypotheses = site.goals[-1].hypotheses if site.goals else ()
    unused = [h.name for h in hypotheses if h.is_proof and not h.hidden]
    unused = [name for name in unused if name not in site.text[step.start : site.proof.stop]]
    if unused:
        yield before(site.tree, step, f"clear {' '.join(unused)}")


def optional_step(site: Site) -> Proposals:
    """Under `<;>` a step may now fail on some of its goals only."""
    if site.step and kind_of(site.tree.parent(site.step)) == THEN_ALL:
        yield replaced(site.step, f"(try {site.step.text})")
