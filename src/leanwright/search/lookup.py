"""Finds theorems for a person: by name, by words, by a statement or by a goal."""

import re
from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz, process

from leanwright.lean.document import Document
from leanwright.lean.driver_process import Stopped
from leanwright.lean.holes import Hole
from leanwright.lean.refusal import refusal
from leanwright.lean.syntax import UnparsableText
from leanwright.search.library import Library, best
from leanwright.search.relevance import fitted, ranked_theorems
from leanwright.search.site import Site
from leanwright.search.view import View
from leanwright.search.words import name_words

STATEMENT_SECONDS = 10.0
# How Lean's naming convention spells what people say.
SPELLINGS = {
    "addition": "add", "plus": "add", "multiplication": "mul", "times": "mul", "minus": "sub",
    "subtraction": "sub", "division": "div", "power": "pow", "square": "sq", "product": "prod mul",
    "commutative": "comm", "commutativity": "comm", "associative": "assoc", "reflexive": "refl",
    "associativity": "assoc", "transitive": "trans", "transitivity": "trans", "symmetric": "symm",
    "injective": "inj injective", "less": "lt le", "greater": "lt le", "equal": "eq",
    "equals": "eq", "member": "mem", "membership": "mem", "divides": "dvd", "negation": "neg not",
    "inverse": "inv", "positive": "pos", "nonnegative": "nonneg", "concatenation": "append",
    "empty": "nil empty", "natural": "Nat", "integer": "Int", "absolute": "abs",
    "successor": "succ", "remainder": "mod",
}  # fmt: skip
FILLERS = frozenset({"a", "an", "the", "is", "of", "than", "to", "for", "and", "number", "numbers"})


@dataclass(frozen=True)
class Hit:
    name: str
    score: float


def by_query(document: Document, query: str, count: int) -> list[Hit]:
    """A query with operators in it is read as a statement, if Lean can elaborate it."""
    if re.search(r"[^\w\s.'?!,-]", query) and (hole := _as_goal(document, query)):
        return by_goal(document, hole, count)
    library = Library.of(document)
    words = [word for part in query.replace(",", " ").split() for word in name_words(part)]
    meant = " ".join(SPELLINGS.get(word.lower(), word) for word in words if word not in FILLERS)
    name = "_".join(meant.split())
    scores = library.name_likeness(name) + 0.3 * library.likeness(words)
    if " " not in query:
        spelling = process.cdist([query], library.names, scorer=fuzz.WRatio, score_cutoff=70)[0]
        scores = scores + (spelling / 100) ** 4
    ids = best(scores, 4 * count)
    ranked = scores[ids] + 0.02 * library.popularity(ids)
    return [
        Hit(library.names[ids[at]], float(ranked[at]))
        for at in best(ranked, count)
        if ranked[at] > 0.25
    ]


def by_goal(document: Document, hole: Hole, count: int) -> list[Hit]:
    """Those that apply to the goal as it stands come first."""
    site = Site(document, hole, hole.states[0], allow_native=False)
    view = View(site, site.state, site.goal)
    premises = fitted(view, ranked_theorems(view, max(300, count)))
    scores = np.array([p.chance * (4 if "a" in p.fit else 1) for p in premises], np.float32)
    return [Hit(premises[at].name, float(scores[at])) for at in best(scores, count)]


def statements_for(document: Document, hole: Hole, count: int) -> list[str]:
    """The best premises, each as `name : type`."""
    names = [hit.name for hit in by_goal(document, hole, count)]
    types = document.request("types", names=names)["types"]
    return [f"{name} : {type}" for name, type in zip(names, types, strict=True) if type]


def _as_goal(document: Document, statement: str) -> Hole | None:
    end = document.commands[-1]
    # A statement may have no `_`, so each becomes a variable for Lean to bind.
    statement = re.sub(r"(?<![\w?])_(?!\w)", lambda blank: f"w{blank.start()}", statement)
    try:
        if refusal(document.parse(statement, "term", end), allow_native=False):
            return None
        text = f"\nset_option autoImplicit true in\nexample : ({statement}\n) := sorry"
        command = document.elaborate(end, text, STATEMENT_SECONDS)[0]
    except (UnparsableText, Stopped):
        return None
    return command.holes[-1] if command.holes and not command.errors else None
