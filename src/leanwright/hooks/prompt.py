"""UserPromptSubmit: checks a slash command's arguments before the model sees them."""

import os
import re
from contextlib import suppress
from pathlib import Path

from leanwright.hooks.event import Event, text_field

MAX_OUTPUT = 10_000
"""UTF-16 units. The host cuts what is longer, and half a block cannot be read."""


def answer_prompt(event: Event) -> dict[str, object] | None:
    """What to tell the host, or None for a prompt that is not ours."""
    match = re.fullmatch(r"\s*/lean4:(\S+)\s*(.*)", text_field(event, "prompt"), re.DOTALL)
    if not match:
        return None
    try:
        return _judge(match[1], match[2], event)
    except Exception as error:  # a fault of ours must not cost the user their prompt
        return _context(
            f"leanwright could not check these arguments ({type(error).__name__}); "
            "validate them with `leanwright parse` before starting."
        )


def _judge(command: str, tail: str, event: Event) -> dict[str, object] | None:
    from leanwright.invocation import COMMANDS, parse
    from leanwright.invocation.block import to_json_text, write_block

    if command not in COMMANDS:
        return None
    result = parse(command, tail, text_field(event, "cwd") or ".")
    if result.errors:
        lines = [f"/lean4:{command} did not start:", *(f"- {error}" for error in result.errors)]
        return {"decision": "block", "reason": "\n".join(lines)}
    session = text_field(event, "session_id")
    if re.fullmatch(r"[^/\\\0]+", session) and session not in (".", ".."):
        with suppress(OSError, ValueError):
            _save(f"lean4_invocation_{session}.json", to_json_text(result))
    if len((block := write_block(result)).encode("utf-16-le", "replace")) > 2 * MAX_OUTPUT:
        return _context("The arguments are valid, but too long to repeat; see `leanwright parse`.")
    return _context(block)


def _context(text: str) -> dict[str, object]:
    return {"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": text}}


def _save(name: str, text: str) -> None:
    import tempfile

    folder = Path(os.environ.get("CLAUDE_SESSION_DIR") or tempfile.gettempdir())
    # Renamed into place: the folder may be shared, and a link left at this name is not followed.
    with tempfile.TemporaryDirectory(dir=folder) as staging:
        draft = Path(staging, name)
        draft.touch(mode=0o600)
        draft.write_text(text, encoding="utf-8", errors="backslashreplace")
        draft.replace(folder / name)
