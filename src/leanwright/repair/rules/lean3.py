"""Rules for a proof that does not parse: Lean 3 syntax, and tactics that are not imported.

They work on text, since there is no tree. Lean's parser then judges each result."""

import re
from collections.abc import Iterator

from leanwright.editing.draft import Draft, Problem
from leanwright.search.words import split_top_level
from leanwright.source.text import Edit

_END = r"(?=\s*(?:$|;|<;>|\}|--))"
_TACTICS = (
    (r"\b(rw|rwa|erw|rewrite) (?![\[(+-])(.+?)(?= at |\s*(?:$|;|<;>|\}|--))", r"\1 [\2]"),
    (r"\b(?:assume|intros) ((?:[\w'₀-₉]+ ?)+)" + _END, r"intro \1"),
    (r"\bassume ([\w'₀-₉]+) : (.+?)" + _END, r"intro (\1 : \2)"),
    (r"(?<![.\w])(?:refl|reflexivity)" + _END, "rfl"),
    (r"(?<![.\w])(?:dec_trivial)\b", "decide"),
    (r"(?<![.\w])symmetry\b", "symm"),
    (r"\bexistsi (.+?)" + _END, r"refine ⟨\1, ?_⟩"),
    (r"\bshow (.+), from\b", r"show \1 from"),
    (r"\b(have .+), from\b", r"\1 :="),
    (r"(?:λ|\bfun) ?((?:[^,=↦⟨⟩]|⟨[^⟨⟩]*⟩)+), ", r"fun \1 => "),
    (r"\bby \{ ?(.+?) ?\}", r"by \1"),
    (r"^(\s*)\.\.\. ", r"\1_ "),
)
_LEAN3_CASES = re.compile(r"\b(cases|induction) (.+?) with ((?:[\w'₀-₉]+ ?)+)" + _END)


def translations(draft: Draft, problem: Problem, proof: range) -> Iterator[Edit]:
    text = draft.source.text[proof.start : proof.stop]
    is_block = bool(re.search(r"\bbegin\b", text))
    block = _tactic_block(text) if is_block else text
    for has_commas in (True,) if is_block else (False, True):
        lines = _without_commas(block) if has_commas else block
        lines = "\n".join(map(_line, lines.split("\n")))
        for splitter in ("constructor", "split") if is_block else ("split",):
            version = re.sub(r"\bsplit(?=\s*(?:$|;))", splitter, lines, flags=re.M)
            for translated in _with_cases(version):
                yield Edit(proof.start, proof.stop, translated)
    yield from _other_tactics(draft, problem)


def _tactic_block(text: str) -> str:
    text = re.sub(r"\s*\n *begin\b", " by", text, count=1 if re.match(r"\s*begin", text) else 0)
    text = re.sub(r"\bbegin\b", "by", text)
    text = re.sub(r",?\s*\bend\b(?=\s*(?:,|\)|$))", "", text, flags=re.M)
    return re.sub(r"; ", " <;> ", text)


def _without_commas(text: str) -> str:
    text = re.sub(r"^( *)\{ ", r"\1· ", text, flags=re.M)
    lines, depth = [], 0
    for line in text.split("\n"):
        code, comment = _code_and_comment(line)
        depth += sum(map(code.count, "([{⟨")) - sum(map(code.count, ")]}⟩"))
        while depth < 0 and code.rstrip(", ").endswith("}"):
            code, depth = code.rstrip(", ").removesuffix("}").rstrip(), depth + 1
        if depth == 0:
            code = code.rstrip().removesuffix(",")
            if not re.search(r"[∀∃λ]|\b(fun|use|exists|from)\b", code):
                code = "; ".join(split_top_level(code, ", "))
        if code.strip() or comment or not line.strip():
            lines.append(code + comment)
    return "\n".join(lines)


def _code_and_comment(line: str) -> tuple[str, str]:
    found = re.search(r"\s*(--|/-)", line)
    return (line[: found.start()], line[found.start() :]) if found else (line, "")


def _line(line: str) -> str:
    code, comment = _code_and_comment(line)
    for pattern, replacement in _TACTICS:
        code = re.sub(pattern, replacement, code)
    return code + comment


def _with_cases(text: str) -> Iterator[str]:
    """The names of Lean 3's `cases h with a b` may be one constructor's fields, or several's."""
    found = next(filter(None, map(_LEAN3_CASES.search, text.split("\n"))), None)
    if not found:
        yield text
        return
    tactic, subject, names = found[1], found[2], found[3].split()
    forms = [
        f"obtain ⟨{', '.join(names)}⟩ := {subject}",
        f"rcases {subject} with {' | '.join(names)}",
        f"rcases {subject} with _ | ⟨{', '.join(names)}⟩",
        f"rcases {subject} with _ | {names[0]}",
    ]
    if tactic == "induction":
        forms = [f"(induction {subject}; rotate_left; rename_i {' '.join(names)}; rotate_right)"]
    for form in forms:
        yield from list(_with_cases(text.replace(found[0], form, 1)))[:4]


def _other_tactics(draft: Draft, problem: Problem) -> Iterator[Edit]:
    """For a tactic that this file does not import. The last leaves a hole."""
    text = draft.source.text
    if not problem.says("unknown tactic"):
        return
    start = problem.start - len(
        re.findall(r"[\w']*$", text[: problem.start].rpartition("\n")[2])[0]
    )
    line = text[start:].partition("\n")[0]
    step = split_top_level(split_top_level(line, " <;>")[0], ";")[0]
    while sum(map(step.count, ")⟩")) > sum(map(step.count, "(⟨")):
        step = step[: max(step.rfind(")"), step.rfind("⟩"))]
    name, _, rest = step.partition(" ")
    renamed = {
        "use": [f"exact ⟨{rest}, rfl⟩", f"exists {rest}", f"refine ⟨{rest}, ?_⟩"],
        "by_contra": [f"refine Classical.byContradiction fun {rest or 'this'} => ?_"],
        "simp_rw": [f"simp only {rest}"],
        "norm_num": [f"simp {rest}".strip()],
        "push_neg": [f"simp {rest}".strip()],
    }
    for tactic in (*renamed.get(name, ()), "omega", "grind", "simp_all", "sorry"):
        yield Edit(start, start + len(step), tactic)
