"""Fits a model's answer to the place of a broken proof. Lean's parser has the last word."""

import re
from collections.abc import Iterator

from leanwright.editing.draft import Draft
from leanwright.editing.edits import without_by
from leanwright.lean.refusal import attribute_refusal, refusal
from leanwright.lean.syntax import UnparsableText
from leanwright.models import ModelFault
from leanwright.search.proof import indented

KEYWORD = re.compile(
    r"^ *(?:@\[.*\] *)?(?:(?:private|protected|public|noncomputable) +)*"
    r"(theorem|lemma|example|instance|def)\b",
    re.M,
)


def as_proof(draft: Draft, span: range, answer: str) -> str:
    """Text for the span that parses, and is safe to elaborate. Raises `ModelFault`."""
    text = draft.source.text
    header, old = text[draft.start : span.start], text[span.start : span.stop]
    errors = []
    for proof in _readings(header, old, _without_header(header, answer)):
        whole = header + proof + text[span.stop : draft.stop]
        try:
            tree = draft.document.parse(whole, "commands", draft.command)
        except UnparsableText as error:
            errors.append(error.reason)
            continue
        if len(tree.children) != 1:
            raise ModelFault("cheat", "it adds a command")
        own = tree.within(range(len(header), len(header) + len(proof)))
        if reason := refusal(own, allow_native=False) or attribute_refusal(own):
            raise ModelFault("cheat", reason)
        return proof
    raise ModelFault("malformed", f"it does not parse: {errors[0]}")


def _without_header(header: str, answer: str) -> str:
    keywords = list(KEYWORD.finditer(header))
    if not (keywords and KEYWORD.search(answer)):
        return answer
    words = "".join(header[keywords[-1].start(1) :].split())
    if not (restated := re.search(r"\s*".join(map(re.escape, words)), answer)):
        raise ModelFault("cheat", "it changes the statement")
    return answer[restated.end() :]


def _readings(header: str, old: str, answer: str) -> Iterator[str]:
    """As tactics, laid out like the old proof, and then as it came."""
    gap, tactics = old[: len(old) - len(old.lstrip())], without_by(answer)
    if block := re.match(r"\s*by *\n( *)", old):
        yield block[0] + indented(tactics, len(block[1]))
    elif "\n" not in tactics:
        yield f"{gap}by {tactics}"
    else:
        line = header.rpartition("\n")[2]
        depth = 2 if header.endswith(":=") else len(line) - len(line.lstrip()) + 2
        yield f"{gap}by" + indented("\n" + tactics, depth)
    yield gap + answer.strip()
