"""Small changes to a step that failed where it was carried to."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from leanwright.search.lemma_list import REWRITERS, SIMPLIFIERS, LemmaList
from leanwright.search.view import View
from leanwright.search.words import IDENTIFIER, roots_in, split_top_level

KEYWORDS = frozenset(
    {"at", "by", "fun", "show", "from", "with", "using", "only", "generalizing", "_", "if", "then"}
    | {"simp", "simpa", "simp_all", "rw", "rwa", "exact", "refine", "apply", "cases", "rcases"}
    | {"obtain", "induction", "subst", "split", "unfold", "intro", "ext", "omega", "grind"}
    | {"else", "have", "by_cases", "rintro", "intros", "rename_i", "constructor", "assumption"}
)
MIRRORS = (
    *((".1", ".2"), (".mp", ".mpr"), (".left", ".right"), (".fst", ".snd"), (".inl", ".inr")),
    *(("_left", "_right"), ("left", "right"), ("_le", "_lt"), ("le_", "lt_")),
)
_MIRROR = dict([*MIRRORS, *((b, a) for a, b in MIRRORS)])
_MIRRORED = re.compile(r"\.(?:[12]|mpr?|left|right|fst|snd|in[lr])\b|_left|_right|^(?:left|right)$")
_TERM_STEP = re.compile(r"(exact|refine|apply|exact_mod_cast|simpa\b.*? using) (.+)", re.S)
_PAIR = re.compile(r"⟨([^⟨⟩,]+), ?([^⟨⟩,]+)⟩")


def variants(text: str, view: View) -> Iterator[tuple[str, float]]:
    """Each with how promising it is."""
    usable = without_strangers(text, view)
    if usable:
        yield usable, 2.5
    text = usable or text
    yield _MIRRORED.sub(lambda match: _MIRROR[match.group()], text), 1.5
    yield _PAIR.sub(r"⟨\2, \1⟩", text), 0.8
    if call := LemmaList.leading(text):
        yield from _other_lists(call, view)
    if step := _TERM_STEP.fullmatch(text):
        yield from _other_terms(step[1], step[2], view)
    # A step about a variable that is not here may suit one that is.
    strangers = [name for name in roots_in(text.partition(" with")[0]) if _is_stranger(name, view)]
    if 0 < len(strangers) <= 2 and len(stranger := min(strangers)) <= 4:
        for hypothesis in [*view.values[-3:], *view.facts[-3:]]:
            swapped = IDENTIFIER.sub(partial(_swap_root, stranger, hypothesis.name), text)
            yield view.exposing(swapped), 0.5


def _other_lists(call: LemmaList, view: View) -> Iterator[tuple[str, float]]:
    if call.tactic in REWRITERS and len(call.lemmas) == 1:
        lemma = call.lemmas[0]
        flipped = lemma.lstrip("←<- ") if lemma.startswith(("←", "<-")) else f"← {lemma}"
        yield call.render([flipped]), 0.5
        yield call.render([_bare(lemma)]), 1.0
    if call.tactic in SIMPLIFIERS + REWRITERS and call.lemmas:
        lemmas = [_bare(lemma) for lemma in call.lemmas]
        place = call.after if call.after.startswith(" at ") else ""
        yield replace(call, tactic="simp", options="", after=place).render(lemmas), 0.7
        forwards = [lemma.removeprefix("← ") for lemma in lemmas]
        yield replace(call, tactic="grind", options=" +lax", after="").render(forwards), 0.4
        if view.facts:
            yield replace(call, tactic="simp_all", options="", after="").render(lemmas), 0.4


def _other_terms(verb: str, term: str, view: View) -> Iterator[tuple[str, float]]:
    head, *arguments = [piece for piece in split_top_level(" ".join(term.split()), " ") if piece]
    if not IDENTIFIER.match(head.lstrip("@(")) or head in KEYWORDS:
        return
    if verb.startswith("simpa"):
        yield f"{verb} {head}", 0.5
        yield f"simp_all [{head}]", 0.5
    else:
        yield f"apply {head}", 1.0
        yield f"exact ({term}).symm", 0.3
        yield f"simpa using {term}", 0.5
        for at in range(min(len(arguments), 5)):
            yield " ".join(["apply", head, *arguments[:at], "_", *arguments[at + 1 :]]), 0.6
    for fact in view.facts[-3:]:
        yield view.exposing(f"{verb} {head} {fact.name}"), 0.7


def without_strangers(text: str, view: View) -> str | None:
    """Drops from a step's lists the lemmas that do not exist here."""
    calls = LemmaList.all_in(text)
    for index in reversed(range(len(calls))):
        call = calls[index]
        heads = [IDENTIFIER.match(lemma.lstrip("←<↓↑-=→@( ")) for lemma in call.lemmas]
        kept = [
            lemma
            for lemma, head in zip(call.lemmas, heads, strict=True)
            if not head
            or not _is_stranger(head.group(), view)
            or head.group() in roots_in(call.before)
        ]
        if not kept and call.tactic in REWRITERS:
            return None
        if len(kept) < len(call.lemmas):
            text = call.render(kept)
            calls = LemmaList.all_in(text)
    return text


def _is_stranger(name: str, view: View) -> bool:
    if name.partition(".")[0] in view.visible or name in KEYWORDS:
        return False
    found = view.site.scope.resolve([name])[0]
    return found is None or not found.is_named_by(name)


def _swap_root(old: str, new: str, match: re.Match[str]) -> str:
    root, dot, rest = match.group().partition(".")
    return (new if root == old else root) + dot + rest


def _bare(lemma: str) -> str:
    """A lemma without its arguments, which seldom carry over."""
    arrow = "← " if lemma.startswith(("←", "<-")) else ""
    name = IDENTIFIER.match(lemma.lstrip("←<- ") if arrow else lemma)
    return arrow + name.group() if name and name.group() not in KEYWORDS else lemma
