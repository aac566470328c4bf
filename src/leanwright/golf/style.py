"""What makes a correct, shorter proof a worse one."""

import re
from dataclasses import dataclass
from typing import Literal

from leanwright.lean.syntax import Syntax
from leanwright.search.placement import MAX_COLUMNS, wrapped
from leanwright.search.proof import indented
from leanwright.source.text import Edit, Source

Category = Literal["simplification", "speed", "syntax"]

MAX_TERM_CHARACTERS = 80
MAX_CHAINED_DOTS = 2
WEIGHTS = (
    (4, r"(simp|simp_all|norm_num)(?!\s+(\S+\s+)?only)|decide|omega|grind|lia|aesop|n?linarith"),
    (4, r"bv_omega|tauto|positivity|ring(_nf)?|field_simp|abel|group|order|gcongr|solve_by_elim"),
    (3, r"simpa|rwa|norm_cast|push_cast|\w+_mod_cast|ac_rfl"),
    (2, r"simp|simp_all|dsimp|simp_rw|norm_num"),
    (1, r"e?rw|rewrite|apply|refine|unfold|subst|split|congr|induction"),
)
BARE_SEMICOLON = re.compile(r"(?<!<);(?!>)")
SPLITS = frozenset(
    {"cases", "rcases", "obtain", "induction", "fun_induction", "fun_cases"}
    | {"by_cases", "split", "split_ifs"}
)
"""These leave like goals: one claim, under different assumptions."""


@dataclass(frozen=True)
class Change:
    edit: Edit
    pattern: str
    category: Category = "simplification"
    is_likely: bool = False
    """It nearly always holds, so it is worth suggesting untried."""


def weight(text: str) -> int:
    """Of the heaviest tactic: `rfl`, `exact` < `rw` < `simp only` < `simpa` < `simp`, `omega`."""
    found = (rank for rank, words in WEIGHTS if re.search(rf"(?<![\w.])({words})(?![\w.])", text))
    return next(found, 0)


def line_count(text: str) -> int:
    """Tactics joined by `;` count as separate lines."""
    return sum(bool(line.strip()) for line in text.split("\n")) + len(BARE_SEMICOLON.findall(text))


def is_too_heavy(old: str, new: str) -> bool:
    return weight(new) > weight(old) and line_count(old) - line_count(new) <= 1


def rejection(old: str, new: str) -> str | None:
    """Why `new` must not stand in for `old`, however short it is."""
    if len(BARE_SEMICOLON.findall(new)) > len(BARE_SEMICOLON.findall(old)):
        return "it adds a `;`"
    if is_too_heavy(old, new):
        return "a heavier tactic saves at most one line"
    if any(old.count(mark) > new.count(mark) for mark in ("--", "/-", "let rec")):
        return "it loses a comment or a named declaration"
    if _ends_in_simp_only(new) and not re.search(r"\bsimp only\b", old):
        return "it closes with `simp only`"
    if _unlike_fanouts(new) > _unlike_fanouts(old):
        return "it runs `<;>` over unlike goals"
    if any(_is_unwieldy(term) and term not in old for term in _terms(new)):
        return "its term is too long to read"
    return None


def is_useful_name(name: str) -> bool:
    """`h₁`, `hab` and `this` say nothing that the statement does not; `key_bound` does."""
    return name != "this" and len(re.sub(r"^h_?|[\d₀-₉']+$", "", name)) > 3


def _ends_in_simp_only(text: str) -> bool:
    return bool(re.match(r"[\s·]*simp only\b(?!.* at )", text.rpartition("\n")[2]))


def _unlike_fanouts(text: str) -> int:
    heads = re.findall(r"^[\s·]*(?:\|.*?=>\s*)?(\w+).*<;>", text, re.M)
    return sum(head not in SPLITS for head in heads)


def _terms(text: str) -> list[str]:
    return re.findall(r"\bexact (.*)", text)


def _is_unwieldy(term: str) -> bool:
    chain = re.compile(rf"\)(\.[\w']+){{{MAX_CHAINED_DOTS + 1}}}|(\)\.\w.*){{3}}")
    return len(term) > MAX_TERM_CHARACTERS or bool(chain.search(term))


def widens(source: Source, edit: Edit) -> bool:
    """Whether it makes a line too long, or a long line longer."""
    start = source.text.rfind("\n", 0, edit.start) + 1
    rest = source.text[edit.stop : edit.stop + 4 * MAX_COLUMNS].partition("\n")[0]
    old, new = (
        max(map(len, (source.text[start : edit.start] + middle + rest).split("\n")))
        for middle in (source.text[edit.start : edit.stop], edit.text)
    )
    return new > max(old, MAX_COLUMNS)


def in_place_of(first: Syntax, stop: int, tactics: str) -> Edit:
    """Puts tactics from a step to `stop`. Several lines begin on a line of their own."""
    source, column = first.source, first.column
    lead = source[first.start - column : first.start]
    if not lead.endswith((" by ", "=> ")) or "\n" not in wrapped(tactics, column):
        return Edit(first.start, stop, indented(wrapped(tactics, column), column))
    depth = len(lead) - len(lead.lstrip(" ·")) + 2
    return Edit(first.start - 1, stop, indented("\n" + wrapped(tactics, depth), depth))
