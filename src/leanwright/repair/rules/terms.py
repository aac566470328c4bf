"""Rules for a term of the wrong type: its direction, its arguments, or a bridge to the goal."""

import re
from collections.abc import Iterator
from itertools import combinations

from leanwright.editing.edits import atomic, before, replaced, without
from leanwright.editing.tree import kind_of
from leanwright.lean.syntax import Syntax
from leanwright.repair import hints
from leanwright.repair.rules.rule import Proposals
from leanwright.repair.site import Site
from leanwright.source.text import Edit

ILL_TYPED = (
    "type mismatch|how to synthesize|function expected|invalid (field|projection)|could not unify"
    "|expected type|type expected|equality or iff|did not find|invalid argument name|invalid `?[⟨▸]"
)
TERMS = ("app", "proj", "paren", "anonymousCtor", "subst", "dotIdent", "fun", "explicit")
OPPOSITES = {"mp": "mpr", "1": "2", "left": "right", "inl": "inr"}
OPPOSITES |= {new: old for old, new in OPPOSITES.items()}


def blamed_terms(site: Site) -> list[Syntax]:
    """The term at the error, and those that it is part of."""
    if not site.problem.says(ILL_TYPED):
        return []
    node, floor = site.node, site.step.start if site.step else site.proof.start - 1
    around = [n for n in (node, *site.tree.ancestors(node)) if n.start > floor]
    terms = [n for n in around if n.kind == "ident" or kind_of(n) in TERMS]
    inner = (n for n in (site.step or node).walk() if kind_of(n) in TERMS or n.kind == "ident")
    return terms[:3] or [n for n in inner if n.stop == (site.step or node).stop][:1]


def _applications(site: Site) -> Iterator[tuple[Syntax, list[Syntax]]]:
    """Each head with its arguments."""
    terms = blamed_terms(site)
    inner = site.tree.find("app", within=terms[0])[:3] if terms else []
    for term in dict.fromkeys([*terms, *inner]):
        if kind_of(term) == "app":
            yield term.children[0], list(term.children[1].children)
        elif kind_of(term) == "anonymousCtor" and len(term.children) == 3:
            yield term, [part for part in term.children[1].children if part.kind != "atom"]
        elif term.kind == "ident" and site.tree.parent(term).start != term.start:
            yield term, []


def _in_place_of(site: Site, term: Syntax, text: str) -> Edit:
    parent = site.tree.parent(term)
    is_bare = kind_of(parent) in ("paren", "declValSimple", "anonymousCtor", "letIdDecl")
    is_bare = is_bare or (kind_of(parent).startswith("calc") and term.stop == parent.stop)
    return Edit(term.start, term.stop, text if is_bare else f"({text})")


def turned_round(site: Site) -> Proposals:
    for term in blamed_terms(site)[:2]:
        for found in re.finditer(r"\.(\w+)\b", term.text):
            start, stop = term.start + found.start(), term.start + found.end()
            if found[1] == "symm":
                yield Edit(start, stop, "")
            elif found[1] in OPPOSITES:
                yield Edit(start + 1, stop, OPPOSITES[found[1]])
                yield Edit(start, stop, "")
        for field in ("symm", "mp", "mpr", "1", "2"):
            yield Edit(term.start, term.stop, f"{atomic(term)}.{field}")
    for head, arguments in _applications(site):
        if arguments and head.kind == "ident":
            yield from (Edit(head.stop, head.stop, f".{field}") for field in ("mp", "mpr"))
            for argument in arguments[-3:]:
                yield Edit(argument.start, argument.stop, f"{atomic(argument)}.symm")


def other_arguments(site: Site) -> Proposals:
    for head, arguments in _applications(site):
        for a, b in combinations(arguments[-5:], 2):
            yield Edit(a.start, a.stop, b.text), Edit(b.start, b.stop, a.text)
        if kind_of(head) == "anonymousCtor":
            continue
        for count in range(1, len(arguments) + 1):
            for at in range(len(arguments) - count + 1):
                run = arguments[at : at + count]
                yield without(site.text, run[0].start, run[-1].stop)
        is_argument = not arguments and kind_of(site.tree.parent(head)) == "app"
        for filler in ("_", "_ _", "‹_›", "..", "(by omega)", "_ _ _"):
            if is_argument:
                yield Edit(head.start, head.stop, f"({head.text} {filler})")
            for node in () if is_argument else (head, *arguments)[::-1]:
                yield Edit(node.stop, node.stop, f" {filler}")
        yield from (replaced(argument, "_") for argument in arguments)


def other_hypothesis(site: Site) -> Proposals:
    for term in blamed_terms(site)[:1]:
        yield from (replaced(term, name) for name in hints.facts(site)[:8])


def bridge(site: Site) -> Proposals:
    """Lets a tactic cross what is left between the term's type and the one expected."""
    step, terms = site.step, blamed_terms(site)
    forms = ["simpa using {}", "simpa using! {}", "exact_mod_cast {}"]
    forms += [f"simpa [{name}] using {{}}" for name in hints.definitions(site)[:4] if terms]
    forms += ["apply {} <;> assumption", "have := {}; omega", "have := {}; grind"]
    forms += [f"convert {{}} using {depth}" for depth in (1, 2, 3)]
    if terms and step and kind_of(step) in ("exact", "apply", "refine", "simpa"):
        whole = re.split(r"^(?:exact|apply|refine)\s+|\susing!?\s+", step.text, maxsplit=1)[-1]
        yield from (Edit(step.start, step.stop, form.format(whole)) for form in forms)
    for term in terms[:2]:
        if not (step and term.stop == step.stop and site.tree.parent(term) is step):
            yield from (_in_place_of(site, term, "by " + f.format(term.text)) for f in forms)


def missing_instance(site: Site) -> Proposals:
    found = site.problem.says(r"failed to synthesize[^\n]*\n\s*([^\n]+)")
    if not found:
        return
    wanted, offers = found[1].strip(), ["classical"] if "Decidable" in found[1] else []
    folded = hints.definitions(site)[:4]
    offers += [f"unfold {name}" for name in folded]
    offers += [f"simp only [{', '.join(folded)}]"] if len(folded) > 1 else []
    if wanted.startswith(("Inhabited ", "Nonempty ")) and site.goals:
        values = [h for h in site.goals[-1].hypotheses if h.is_value and not h.hidden]
        offers += [f"have : {wanted} := ⟨{h.name}⟩" for h in values if wanted.endswith(h.type)]
    offers += [f"have : {wanted} := by unfold {name}; infer_instance" for name in folded]
    for offer in offers:
        if site.step:
            yield from (before(site.tree, step, offer) for step in site.steps[:1])
        elif offer == "classical":
            yield Edit(site.proof.start, site.proof.start, " open scoped Classical in")


def instance_by_search(site: Site) -> Proposals:
    """Leaves a hole."""
    found = site.problem.says(r"failed to synthesize[^\n]*\n\s*([^\n]+)")
    if found and site.step:
        wanted = found[1].strip()
        if not wanted.startswith("Inhabited "):
            yield before(site.tree, site.step, f"have : {wanted} := sorry")
            return
        choice = "⟨Classical.choice sorry⟩"
        yield before(site.tree, site.step, f"have : {wanted} := {choice}")
