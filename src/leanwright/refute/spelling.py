"""A value as Lean source, for a place where its type is known."""

import json
import re

from leanwright.refute.datatypes import Type
from leanwright.refute.primitives import Value, items_of, number_in
from leanwright.refute.values import Values

ATOM = re.compile(r"[\w.#'«»?]+|'.'|\"[^\"]*\"")
GROUP = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|⟨[^⟨⟩]*⟩")
WORDS = ("UInt8", "UInt16", "UInt32", "UInt64")


def bracketed(text: str) -> str:
    outline, groups = text, 1
    while groups:
        outline, groups = GROUP.subn("_", outline)
    return text if ATOM.fullmatch(outline) else f"({text})"


def spell(values: Values, type: Type, value: Value, depth: int = 0) -> str:
    match type:
        case (("Nat" | "Int",), _):
            return str(value)
        case (("Bool",), _):
            return str(value).lower()
        case (("Prop",), _):
            return str(value)
        case (("String",), _):
            return json.dumps(value, ensure_ascii=False)
        case (("Char",), _):
            inside = json.dumps(chr(number_in(value)), ensure_ascii=False)[1:-1]
            return "'" + inside.replace("'", "\\'") + "'"
        case (("BitVec",), (width,)):
            return f"{number_in(value)}#{width}"
        case ((name,), _) if name in WORDS:
            return str(number_in(value))
        case (("List",), (element,)):
            return "[" + ", ".join(spell(values, element, v, depth) for v in items_of(value)) + "]"
        case (("Array",), arguments):
            return "#" + spell(values, (("List",), arguments), value[1], depth)
        case (("Rat",), _):
            return f"{value[1]} / {value[2]}".removesuffix(" / 1")
        case (("Finset",), (element,)):
            members = spell(values, (("List",), (element,)), value[1], depth)[1:-1]
            return f"{{{members}}}" if members else "∅"
        case (("Quot",), (carrier,)):
            return f"Quot.mk _ {bracketed(spell(values, carrier, value, depth))}"
        case (("Function",), (domain, results)):
            bound = "xyzuvw"[depth % 6] if value.points else "_"
            arms = "".join(
                f"if {bound} = {bracketed(spell(values, domain, point, depth + 1))} "
                f"then {spell(values, results, result, depth + 1)} else "
                for point, result in value.points
            )
            return f"fun {bound} => {arms}{spell(values, results, value.default, depth + 1)}"
    return _constructed(values, type, value, depth)


def _constructed(values: Values, type: Type, value: Value, depth: int) -> str:
    constructor = values.constructors(type)[value[0]]
    filled = (*constructor.parameters(type), *value[1:])
    fields = [
        spell(values, slot.compute(*filled[:at]), filled[at], depth)
        if slot.kind == "value"
        else "by decide"
        for at, slot in enumerate(constructor.slots, constructor.parameter_count)
        if slot.is_explicit
    ]
    if type[0] in (("Prod",), ("PUnit",)):
        return f"({', '.join(fields)})"
    if values.program.constant(type[0])["is_structure"]:
        return f"⟨{', '.join(fields)}⟩"
    dot = "" if type[0] == ("Option",) else "."
    return " ".join([dot + constructor.name, *map(bracketed, fields)])
