"""Prompts, which are the files in `prompts/`, and the reading of replies."""

import json
import re
from functools import cache
from importlib.resources import files
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from leanwright.models.faults import ModelFault

Shape = TypeVar("Shape", bound=BaseModel)

FIELD = re.compile(r"\{\{(\w+)\}\}")
FENCED = re.compile(r"^ *(`{3,})([^`\n]*)\n(.*?)(^ *\1`* *$|(?<=[^`])\1 *$|\Z)", re.M | re.S)
THINKING = re.compile(r"\A\s*<think>.*?(</think>|\Z)", re.S)
SHOWN_ERRORS = 5
LONGEST_CODE = 100_000


def prompt(name: str, /, **fields: object) -> str:
    """`prompts/NAME.md`, with each `{{field}}` filled in. NAME may have a folder."""
    template = _template(name)
    if mismatch := set(FIELD.findall(template)) ^ fields.keys():
        raise TypeError(f"prompt {name!r} and its caller disagree on {sorted(mismatch)}")
    return FIELD.sub(lambda field: str(fields[field[1]]), template)


@cache
def _template(name: str) -> str:
    return (files("leanwright.models") / "prompts" / f"{name}.md").read_text(encoding="utf-8")


def answer_in(reply: str) -> str:
    """Without the reasoning that local models put first, and as text that can be saved."""
    text = reply.encode(errors="replace").decode().replace("\r\n", "\n").replace("\0", "")
    answer = THINKING.sub("", text)
    if not answer.strip():
        cut = "<think>" in text and "</think>" not in text
        raise ModelFault("truncated" if cut else "malformed", "there is no answer in it")
    return answer.strip("\n").rstrip()


def code_in(reply: str) -> str:
    return blocks_in(reply)[-1]


def blocks_in(reply: str) -> list[str]:
    """The fenced blocks of Lean, or else of anything; or all of a reply that has no fence."""
    found = _fenced(reply) or [reply]
    if len(found[-1]) > LONGEST_CODE:
        raise ModelFault("malformed", f"its code has over {LONGEST_CODE:,} characters")
    return found


def _fenced(reply: str) -> list[str]:
    if not (blocks := list(FENCED.finditer(reply))):
        return []
    blocks = [b for b in blocks if b[2].strip().lower().startswith("lean")] or blocks
    if not blocks[-1][4]:
        raise ModelFault("truncated", "its code block does not end")
    if not blocks[-1][3].strip():
        raise ModelFault("malformed", "its code block is empty")
    return [block[3].strip("\n").rstrip() for block in blocks]


def value_in(reply: str, shape: type[Shape]) -> Shape:
    """The reply's last JSON object, whatever prose or fence is around it."""
    found, end = None, 0
    for opening in re.finditer(r'\{\s*["}]', reply):
        if opening.start() < end:
            continue
        try:
            found, end = json.JSONDecoder(strict=False).raw_decode(reply, opening.start())
        except (ValueError, RecursionError) as error:
            # An object inside a broken one, or an example before it, is not the answer.
            raise ModelFault("malformed", f"its JSON does not parse: {error}") from None
    if found is None:
        raise ModelFault("malformed", "it has no JSON object")
    try:
        return shape.model_validate_json(json.dumps(found))
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise ModelFault("malformed", "; ".join(list(faults)[:SHOWN_ERRORS])) from None
