"""Judges the form of a record, and publishes that form as JSON Schema. Reads no files."""

import json
from typing import Any, NoReturn

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from leanwright.contract.baseline import ABSOLUTE, SHA256
from leanwright.contract.dispatch import PARAMETERS, Dispatch
from leanwright.contract.handoff import Handoff
from leanwright.errors import BadInput

RECORDS: dict[str, type[Dispatch | Handoff]] = {"dispatch": Dispatch, "handoff": Handoff}

# Pydantic words these in Python's terms, and the reader wrote JSON.
_PLAIN_WORDS = {
    "missing": "is missing; every key must be present, even if null or empty",
    "extra_forbidden": "is not a key of this object; remove it",
    "tuple_type": "should be an array",
    "model_type": "should be an object",
}
_PATTERN_WORDS = {
    ABSOLUTE: "should be an absolute path",
    SHA256: "should be 64 lower-case hex digits",
}


def load_json(text: str | bytes) -> object:
    def refuse(constant: str) -> NoReturn:
        raise ValueError(f"{constant} is not a JSON value")

    try:
        return json.loads(text, parse_constant=refuse)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"the input is not JSON ({error}); send one JSON object") from error


def validate(value: object) -> list[str]:
    """Why any JSON value is not a dispatch or a handoff. An empty list means that it is one."""
    if not isinstance(value, dict):
        return ["record: the input should be a JSON object"]
    name = value.get("record")
    if not isinstance(name, str) or name not in RECORDS:
        return ["record: should be 'dispatch' or 'handoff'"]
    try:
        RECORDS[name].model_validate(value)
    except ValidationError as error:
        return describe(error)
    return []


def describe(error: ValidationError) -> list[str]:
    """One `field: problem` line for each problem."""
    return [f"{_field(detail)}: {_problem(detail)}" for detail in error.errors()]


def json_schema(name: str) -> dict[str, Any]:
    """Every rule but those that compare paths, which JSON Schema cannot state."""
    schema = RECORDS[name].model_json_schema()
    if name == "dispatch":
        schema["allOf"] = [
            {
                "if": {"properties": {"worker": {"const": worker}}},
                "then": {"properties": {"parameters": {"$ref": f"#/$defs/{model.__name__}"}}},
            }
            for worker, model in PARAMETERS.items()
        ]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _field(detail: ErrorDetails) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in detail["loc"])
    return "".join(steps).removeprefix(".") or "input"


def _problem(detail: ErrorDetails) -> str:
    if detail["type"] == "string_pattern_mismatch":
        return _PATTERN_WORDS[detail["ctx"]["pattern"]]
    message = detail["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return _PLAIN_WORDS.get(detail["type"], message)
