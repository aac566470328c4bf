"""The validated-invocation block: a ParseResult that travels inside a prompt."""

import json

from leanwright.errors import BadInput
from leanwright.invocation.result import ParseResult

_OPENING = "```validated-invocation"
_CLOSING = "```"


def to_json_text(result: ParseResult) -> str:
    return json.dumps(result.to_json(), indent=2, ensure_ascii=False)


def write_block(result: ParseResult) -> str:
    return f"{_OPENING}\n{to_json_text(result)}\n{_CLOSING}"


def read_block(text: str) -> ParseResult | None:
    """The first block in the text, or None if it has none."""
    # Not splitlines: JSON leaves U+2028 and its kin unescaped inside strings.
    lines = [line.strip() for line in text.split("\n")]
    if _OPENING not in lines:
        return None
    start = lines.index(_OPENING) + 1
    try:
        body = "\n".join(lines[start : lines.index(_CLOSING, start)])
        return ParseResult.from_json(json.loads(body))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise BadInput(
            f"the validated-invocation block is damaged ({error}); run the command again"
        ) from error
