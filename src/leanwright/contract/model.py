"""What all records share: they are frozen, convert no value, and need every key present."""

import json
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictStr, ValidationInfo, field_validator

Strings = tuple[StrictStr, ...]
NonEmpty = Annotated[StrictStr, Field(min_length=1)]
Scope = Literal["sorry", "deps", "file", "changed", "project"]
Mode = Literal["prove", "autoprove", "golf"]

# Holds if any of the named fields has one of its listed values.
Condition = Mapping[str, tuple[str | bool, ...]]


def _add_null_rules(schema: dict[str, Any], model: type["Model"]) -> None:
    def holds(condition: Condition) -> dict[str, Any]:
        cases = [{"properties": {name: {"enum": list(condition[name])}}} for name in condition]
        return {"anyOf": cases}

    def rule(field: str, condition: Condition, then: Any, otherwise: Any) -> dict[str, Any]:
        return {
            "if": holds(condition),
            "then": {"properties": {field: then}},
            "else": {"properties": {field: otherwise}},
        }

    null = {"type": "null"}
    rules = [rule(*item, {"not": null}, null) for item in model.set_exactly_when.items()]
    rules += [rule(*item, True, {"not": null}) for item in model.null_only_when.items()]
    if rules:
        schema["allOf"] = rules


class Model(BaseModel):
    """Ignores unknown keys. The two tables drive both validation and the JSON Schema.

    A condition may name only fields that are declared above the field it governs.
    """

    model_config = ConfigDict(frozen=True, json_schema_extra=_add_null_rules)

    set_exactly_when: ClassVar[Mapping[str, Condition]] = {}
    null_only_when: ClassVar[Mapping[str, Condition]] = {}

    @field_validator("*")
    @classmethod
    def _apply_null_rules(cls, value: object, info: ValidationInfo) -> object:
        field = str(info.field_name)
        condition = cls.set_exactly_when.get(field) or cls.null_only_when.get(field)
        if not condition or not condition.keys() <= info.data.keys():
            return value
        holds = any(info.data[name] in values for name, values in condition.items())
        when = ", or ".join(
            f"{name} is {' or '.join(map(json.dumps, values))}"
            for name, values in condition.items()
        )
        if field in cls.null_only_when:
            if value is None and not holds:
                raise ValueError(f"may be null only when {when}")
        elif holds and value is None:
            raise ValueError(f"must not be null when {when}")
        elif not holds and value is not None:
            raise ValueError(f"must be null unless {when}")
        return value

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True)


class Closed(Model):
    model_config = ConfigDict(extra="forbid")


class Attempt(Closed):
    snippet: StrictStr
    result: StrictStr
