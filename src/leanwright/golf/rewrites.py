"""Says the same in fewer words. Each rule looks only at syntax; Lean decides whether it holds."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from leanwright.editing.edits import atomic
from leanwright.editing.tree import Tree, kind_of
from leanwright.golf.drops import TAKING_APART, bound_name, first_word
from leanwright.golf.style import SPLITS, Change, in_place_of, is_useful_name
from leanwright.golf.theorem import tokens_of
from leanwright.lean.syntax import TACTIC_SEQUENCE, Syntax
from leanwright.search.lemma_list import LemmaList
from leanwright.source.text import Edit

Steps = Sequence[Syntax]
"""A step and those after it in its block."""
Rewrite = tuple[int, str]
"""How many steps go, and what stands in their place."""
MAX_INLINED_CHARACTERS = 60
LIKELY = ("one exact", "anonymous constructor", "one intro")
INJECTIONS = {"left": ".inl", "right": ".inr"}


def rewrites(tree: Tree, step: Syntax) -> Iterator[Change]:
    if kind_of(tree.parent(step)) != "tacticSeq":
        return
    steps = [sibling for sibling in tree.siblings(step) if sibling.start >= step.start]
    for pattern, rule in RULES.items():
        for count, text in rule(steps):
            likely = pattern in LIKELY
            yield Change(in_place_of(step, steps[count - 1].stop, text), pattern, is_likely=likely)
    if edit := _inlined(tree, steps):
        yield Change(edit, f"inline a {first_word(step)}")


def as_term(tree: Tree, by: Syntax) -> Iterator[Change]:
    """`by exact t` is `t`."""
    steps = by.children[1].steps() if len(by.children) > 1 else []
    if len(steps) != 1 or first_word(steps[0]) not in ("exact", "apply", "rfl"):
        return
    term, text, parent = steps[0].children[-1], by.source, tree.parent(by)
    body = term.text
    gap = text[by.children[0].stop : steps[0].start]
    if kind_of(by) == "byTactic'":
        edit = Edit(by.start, by.stop, f"from{gap}{body}")
    elif kind_of(parent) == "paren" and (term.kind == "atom" or atomic(term) == term.text):
        edit = Edit(parent.start, parent.stop, body)
    elif "\n" in gap:
        edit = Edit(len(text[: by.start].rstrip()), by.stop, gap + body)
    else:
        edit = Edit(by.start, by.stop, body)
    yield Change(edit, "term for `by exact`", "syntax", first_word(steps[0]) == "exact")


def lone_step(step: Syntax) -> Syntax:
    """What a bullet holds, if that is one step."""
    inner = next(step.outermost(TACTIC_SEQUENCE)).steps() if kind_of(step) == "cdot" else []
    return inner[0] if len(inner) == 1 else step


def split_head(step: Syntax) -> str | None:
    """A case split without its branches."""
    while kind_of(step) == "tactic_<;>_":
        step = step.children[0]
    if first_word(step) not in SPLITS:
        return None
    arms = [node.start for node in step.walk() if kind_of(node) == "inductionAlts"]
    head = step.source[step.start : min(arms, default=step.stop)].strip()
    return None if "\n" in head else head


def _given_terms(steps: Steps) -> list[Syntax]:
    """The terms of the one-line `exact`s that these steps begin with."""
    terms = []
    for step in map(lone_step, steps):
        if first_word(step) != "exact" or "\n" in step.text:
            break
        terms.append(step.children[-1])
    return terms


def _one_exact(steps: Steps) -> Iterator[Rewrite]:
    first, word, terms = steps[0], first_word(steps[0]), _given_terms(steps[1:])
    if not terms or "\n" in first.text:
        return
    count, arguments = 1 + len(terms), " ".join(map(atomic, terms))
    if word == "apply":
        for blanks in range(3):
            yield count, f"exact {first.children[-1].text} {'_ ' * blanks}{arguments}"
    elif word in INJECTIONS:
        yield 2, f"exact {INJECTIONS[word]} {atomic(terms[0])}"
    elif word == "refine" and 0 < (holes := first.text.count("?_")) <= len(terms):
        left, *parts = first.children[-1].text.split("?_")
        for term, right in zip(terms, parts, strict=False):
            is_delimited = left.endswith(("⟨", "(", ", ", "=> ")) and right[:1] in ",⟩)"
            left += (term.text if is_delimited else atomic(term)) + right
        yield 1 + holes, f"exact {left}"
    elif (rule := re.fullmatch(r"rw \[(?:← ?)?([\w.'?₀-₉]+)\]", first.text)) is not None:
        yield 2, f"exact {rule[1]} ▸ {terms[0].text}"


def _anonymous_constructor(steps: Steps) -> Iterator[Rewrite]:
    terms = _given_terms(steps[1:])
    if steps[0].text == "constructor" and terms:
        yield 1 + len(terms), f"exact ⟨{', '.join(term.text for term in terms)}⟩"


def _no_placeholders(steps: Steps) -> Iterator[Rewrite]:
    if re.fullmatch(r"refine ⟨\?_(, \?_)*⟩", steps[0].text):
        yield 1, "constructor"
    elif found := re.fullmatch(r"refine ([^?\n]+?)( \??_)+", steps[0].text):
        yield 1, f"apply {found[1]}"


def _one_intro(steps: Steps) -> Iterator[Rewrite]:
    word, _, names = steps[0].text.partition(" ")
    if word not in ("intro", "rintro") or len(steps) < 2 or "\n" in steps[0].text + steps[1].text:
        return
    other, _, more = steps[1].text.partition(" ")
    if other in ("intro", "rintro") and names and more:
        yield 2, f"{max(word, other, key=len)} {names} {more}"
    found = TAKING_APART.fullmatch(steps[1].text)
    if found or other == "subst":
        name = (found["of"] or found["subject"]) if found else more
        shape = (found["shape"] or found["pattern"]) if found else "rfl"
        shape = f"({shape})" if "|" in shape and not shape.startswith("(") else shape
        if name in (words := names.split(" ")):
            yield 2, " ".join(["rintro", *(shape if w == name else w for w in words)])


def _plain_call(step: Syntax) -> LemmaList | None:
    """`unfold f` counts as `rw [f]`."""
    call = LemmaList.leading(re.sub(r"^unfold (\S+)( at .*)?$", r"rw [\1]\2", step.text))
    return call if call and re.fullmatch(r"( at [^<;\n]+)?", call.after) else None


def _one_call(steps: Steps) -> Iterator[Rewrite]:
    first, second = (_plain_call(step) for step in (steps[0], steps[:2][-1]))
    if len(steps) < 2 or not first or not second or re.search(r"\bby\b", steps[0].text):
        return
    lemmas = first.lemmas + second.lemmas
    places = [place for c in (first, second) for place in c.after.split()[1:] or ["⊢"]]
    places = sorted(dict.fromkeys(places), key=lambda place: place == "⊢")
    merged = replace(second, after="" if places == ["⊢"] else f" at {' '.join(places)}")
    if first.tactic == "rw" and second.tactic in ("rw", "rwa"):
        if first.after == second.after:
            yield 2, second.render(lemmas)
        elif first.lemmas == second.lemmas:
            yield 2, merged.render(first.lemmas)
    elif second.tactic == "rw":
        if first.tactic == "simp":
            yield 2, replace(merged, tactic="simp", options=first.options).render(lemmas)
    else:
        is_narrow = first.tactic == "rw" or "only" in first.options
        merged = second if second.tactic != "simp" else merged
        yield 2, replace(merged, options=(second if is_narrow else first).options).render(lemmas)


def _simpa(steps: Steps) -> Iterator[Rewrite]:
    call = _plain_call(steps[0])
    if call is None or call.tactic != "simp" or len(steps) < 2:
        return
    closing = replace(call, tactic="simpa", after="")
    second = LemmaList.leading(steps[1].text)
    if terms := _given_terms(steps[1:2]):
        yield 2, f"{closing.render(call.lemmas)} using {terms[0].text}"
    elif steps[1].text == "assumption":
        yield 2, closing.render(call.lemmas) + call.after.replace(" at ", " using ")
    elif second and second.tactic == "simpa" and "\n" not in second.after:
        yield 2, second.render(call.lemmas + second.lemmas)


def _like_branches(steps: Steps) -> Iterator[Rewrite]:
    """One branch's proof may serve them all."""
    if (head := split_head(steps[0])) is None:
        return
    arms = [n.children[-1] for n in steps[0].walk() if kind_of(n) == "inductionAlt"]
    texts = [arm.text.removeprefix("=>").strip() for arm in arms]
    bullets = [step for step in steps[1:] if kind_of(step) == "cdot"]
    if not arms and len(bullets) == len(steps) - 1:
        head, texts = steps[0].text, [lone_step(bullet).text for bullet in bullets]
    for text in sorted(set(texts), key=lambda text: (len(text), text))[-2:]:
        if not re.search(r"[\n·]|(?<!<);", text + head):
            yield 1 if arms else len(steps), f"{head} <;> {text}"


def _inlined(tree: Tree, steps: Steps) -> Edit | None:
    """A short `have` that is used once, or a `let` that is used at most twice."""
    step, name = steps[0], bound_name(steps[0])
    declared = tree.find("letIdDecl", within=step)
    if not name or is_useful_name(name) or not declared or len(steps) < 2:
        return None
    value = declared[0].children[-1]
    term = re.sub(r"^by\s+", "by ", value.text)
    uses = [
        token
        for later in steps[1:]
        for token in tokens_of(later)
        if token.text.partition(".")[0] == name and step.source[token.start - 1] != "."
    ]
    is_rare = 0 < len(uses) <= (2 if first_word(step) == "let" else 1)
    if not is_rare or "\n" in term or len(term) > MAX_INLINED_CHARACTERS:
        return None
    text, done = "", steps[1].start
    for use in uses:
        field = use.text.removeprefix(name)
        stands_alone = re.search(
            r"(using|exact|:=|[,\[⟨]) ?$", step.source[use.start - 6 : use.start]
        )
        is_bare = stands_alone and not field and step.source[use.stop : use.stop + 1] in ",]⟩\n"
        text += (
            step.source[done : use.start]
            + (term if is_bare or atomic(value) == value.text else f"({term})")
            + field
        )
        done = use.stop
    return Edit(step.start, done, text)


RULES: dict[str, Callable[[Steps], Iterator[Rewrite]]] = {
    "one exact": _one_exact,
    "anonymous constructor": _anonymous_constructor,
    "no placeholders": _no_placeholders,
    "one intro": _one_intro,
    "one rewrite or simp": _one_call,
    "simpa": _simpa,
    "like branches": _like_branches,
}
