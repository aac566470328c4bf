"""Typed results, with their text kept short for the model that reads it."""

import json
from collections.abc import Sequence
from typing import Any

from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import BaseModel

from leanwright.commands.each_file import FileFailure
from leanwright.commands.scope import Scope
from leanwright.errors import BadInput, EnvironmentFailure, LeanwrightError

READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
WRITES = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
MAX_RECORD_CHARACTERS = 200_000


def reply(result: BaseModel | dict[str, Any]) -> CallToolResult:
    if isinstance(result, BaseModel):
        data, text = result.model_dump(mode="json"), result.model_dump_json(exclude_none=True)
    else:
        data, text = result, _compact(result)
    return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=data)


def require_answer(scope: Scope, failures: Sequence[FileFailure]) -> None:
    """When every file failed, empty lists must not pass for a clean result."""
    if failures and len(failures) >= len(scope.files):
        messages = [failure.message for failure in failures[:5]]
        if any(failure.exit_code == EnvironmentFailure.exit_code for failure in failures):
            messages.append("Lean gave no answer; call again, and a new Lean process will try")
        raise LeanwrightError("\n".join(messages))


def require_small(record: object) -> None:
    if len(_compact(record)) > MAX_RECORD_CHARACTERS:
        raise BadInput(f"the limit is {MAX_RECORD_CHARACTERS:,} characters; send less")


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
