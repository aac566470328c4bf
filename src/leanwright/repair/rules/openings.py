"""When no rule fits: ways to turn just the failing part into a hole for the search."""

from leanwright.editing.edits import after, replaced
from leanwright.editing.tree import kind_of
from leanwright.repair.rules.rule import Proposals
from leanwright.repair.rules.terms import blamed_terms
from leanwright.repair.site import Site
from leanwright.repair.territory import INDEX_NOT_SHOWN
from leanwright.source.text import Edit

MAX_LOST_LINES = 12
"""No more of the author's proof than this is ever given up."""


def search_what_is_left(site: Site) -> Proposals:
    if not (site.step and site.is_unfinished):
        return
    last = next((s for s in site.steps if kind_of(site.tree.parent(s)) == "tacticSeq"), site.step)
    count = site.problem.text.count("⊢")
    if kind_of(last) == "cdot" and count <= 2:
        yield after(site.tree, last, "\n".join(["· sorry"] * count))
    else:
        yield after(site.tree, last, "sorry" if count == 1 else "all_goals sorry")


def search_the_step(site: Site) -> Proposals:
    step = site.step
    if step and (site.tree.is_final(step) or (site.hole and site.hole.open_goals > 1)):
        if step.text.count("\n") < MAX_LOST_LINES:
            yield replaced(step, "sorry")
        if kind_of(step) in ("grind", "omega") and len(site.hole.states if site.hole else ()) > 1:
            yield replaced(step, f"first | {step.text} | sorry")


def search_the_term(site: Site) -> Proposals:
    terms = blamed_terms(site) or [site.node, *site.tree.ancestors(site.node)][:3]
    for term in terms:
        is_whole_step = site.step and site.tree.parent(term) is site.step
        is_term = (term.kind == "ident" or ".Term." in term.kind) and not site.tree.is_step(term)
        is_short = term.text.count("\n") < MAX_LOST_LINES
        if is_term and is_short and term.start in site.proof and not is_whole_step:
            yield replaced(term, "sorry")


def search_the_index(site: Site) -> Proposals:
    """`xs[i]` looks for its own proof, which may have to be written now."""
    if site.problem.says(INDEX_NOT_SHOWN) and site.node.text.endswith("]"):
        is_continued = site.text[site.node.stop : site.node.stop + 1] in ("[", ".")
        text = f"{site.node.text}'(sorry)"
        yield Edit(site.node.start, site.node.stop, f"({text})" if is_continued else text)


def search_the_branch(site: Site) -> Proposals:
    """From the failing step to the end of its block, then from further and further up."""
    starts = [*site.steps[:1], *site.earlier[:2], *site.steps[1:]]
    starts += [site.tree.siblings(step)[0] for step in site.steps]
    spans = dict.fromkeys((step.start, site.tree.siblings(step)[-1].stop) for step in starts)
    for start, stop in sorted(spans, key=lambda span: span[1] - span[0])[:4]:
        if site.text.count("\n", start, stop) < MAX_LOST_LINES:
            yield Edit(start, stop, "sorry")
    whole = site.text[site.proof.start : site.proof.stop]
    if not site.steps and whole.count("\n") < MAX_LOST_LINES and whole[0].isspace():
        yield Edit(site.proof.stop - len(whole.lstrip()), site.proof.stop, "sorry")
