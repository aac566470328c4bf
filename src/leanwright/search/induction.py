"""Case splits, induction and unfolding: the moves that open up data and definitions."""

from collections.abc import Iterator
from itertools import permutations

from leanwright.lean.goal import Binder, Constant, Constructor, Hypothesis
from leanwright.search.moves import Move
from leanwright.search.view import LOGIC, Namer, View
from leanwright.search.words import last_component

MAX_CONSTRUCTORS = 12
COUNTING = frozenset({"Finset.range", "List.range", "Nat.factorial", "Nat.iterate"})
"""With one of these, a number is likely to be what the statement recurses on."""


def splitting_moves(view: View) -> Iterator[Move]:
    yield from _open_all(view)
    for subject in [*view.values[-8:], *view.facts[-8:]]:
        type = view.constants.get(subject.reduced)
        if not type or type.kind != "inductive" or type.name in LOGIC:
            continue
        if len(type.constructors) > MAX_CONSTRUCTORS:
            continue
        promise = (
            3.0 if subject.is_proof else 1.0 if subject.in_target else 0.4 if view.facts else 0.1
        )
        if type.name in ("Nat", "Int"):
            promise *= 1.5 if view.symbols.keys() & COUNTING else 0.5
        yield Move("cases", view.exposing(_split("cases", view, subject, type)), promise)
        if any(field.type == type.name for c in type.constructors for field in c.fields):
            promise *= 0.2 if any("ih" in fact.name for fact in view.facts) else 1
            others = [
                h.name for h in view.values if h is not subject and h.in_target and h.head != "∀"
            ]
            yield Move(
                "induction", view.exposing(_split("induction", view, subject, type)), promise
            )
            for varied in [others, *([other] for other in others[:3] if len(others) > 1)]:
                if varied and not subject.is_proof:
                    tactic = _split(
                        "induction", view, subject, type, " generalizing " + " ".join(varied)
                    )
                    yield Move(
                        "induction",
                        view.exposing(tactic),
                        promise * (0.7 if varied is others else 0.2),
                    )


def _open_all(view: View) -> Iterator[Move]:
    """Values of one wrapper type, such as arrays, are best unwrapped together."""
    by_type: dict[str, list[Hypothesis]] = {}
    for value in view.values:
        by_type.setdefault(value.reduced, []).append(value)
    for name, values in by_type.items():
        type = view.constants.get(name)
        if type and type.kind == "inductive" and len(values) > 1:
            if len(type.constructors) == 1:
                steps = [_split("cases", view, value, type) for value in values]
                yield Move("cases", view.exposing("\n".join(steps)), 2.5)
            elif len(values) <= 3 and len(type.constructors) <= 3:
                yield Move("cases", view.exposing(" <;> ".join(f"cases {v.name}" for v in values)))


def _split(verb: str, view: View, subject: Hypothesis, type: Constant, extra: str = "") -> str:
    if subject.is_proof or not any(c.fields for c in type.constructors):
        return f"{verb} {subject.name}{extra}"
    if verb == "cases" and len(type.constructors) == 1:
        names = _field_names(view, subject, type, type.constructors[0])
        return f"obtain ⟨{', '.join(names)}⟩ := {subject.name}"
    arms = []
    for constructor in type.constructors:
        names = _field_names(view, subject, type, constructor)
        if verb == "induction":
            namer = Namer(view.names | set(names))
            names += [namer.fresh("ih") for field in constructor.fields if field.type == type.name]
        arms.append(f"| {' '.join([constructor.name, *names])} => ?_")
    return "\n".join([f"{verb} {subject.name}{extra} with", *arms])


def _field_names(
    view: View, subject: Hypothesis, type: Constant, constructor: Constructor
) -> list[str]:
    namer = Namer(view.names - {subject.name})

    def name(field: Binder) -> str:
        if field.type == type.name or (
            len(constructor.fields) <= 2 and len(type.constructors) == 1
        ):
            return namer.fresh("" if field.is_proof else subject.name, field.is_proof)
        return namer.fresh(field.name if len(field.name) < 4 else "", field.is_proof, field.type)

    return [name(field) for field in constructor.fields if field.explicit]


def unfolding_moves(view: View) -> Iterator[Move]:
    definitions = view.definitions[:6]
    in_target = view.goal.target.symbols
    simp = "simp_all" if view.facts else "simp"
    for definition, promise in definitions:
        name = definition.spelling
        if definition.name in in_target:
            yield Move("unfold", f"unfold {name}", promise)
            yield Move("simp definitions", f"simp [{name}]", promise * 0.7)
            yield Move("unfold", f"rw [{name}]", promise * 0.5)
        if view.facts:
            yield Move("simp definitions", f"simp_all [{name}]", promise * 0.5)
        for fact in view.facts[-4:]:
            if definition.name in fact.symbols:
                yield Move("unfold", view.exposing(f"unfold {name} at {fact.name}"), promise * 0.4)
        if definition.recursive:
            yield Move("fun_induction", f"fun_induction {name}", promise)
        elif any(s in ("ite", "dite") or ".match_" in s for s in definition.body):
            yield Move("fun_induction", f"fun_cases {name}", promise * 0.5)
    likely = [
        definition for definition, promise in definitions if promise >= 0.45 * definitions[0][1]
    ]
    for group, share in ((likely, 1.0), (_with_helpers(view, likely), 0.7)):
        if group:
            listed = ", ".join(definition.spelling for definition in group)
            promise = share * definitions[0][1]
            yield Move("simp definitions", f"{simp} [{listed}]", promise)
            yield Move("simp definitions", f"simp only [{listed}]", promise * 0.3)
            yield Move("grind definitions", f"grind [{listed}]", promise**0.5)


def _with_helpers(view: View, definitions: list[Constant]) -> list[Constant]:
    """Adds the little-known definitions that these are made of."""
    found = {definition.name: definition for definition in definitions}
    for _ in range(2):
        inner = view.site.scope.constants(name for d in found.values() for name in d.body)
        found |= {
            c.name: c
            for c in inner
            if c.kind == "definition" and view.promise_of(c) > 0.6 and not _is_generated(c.name)
        }
    return list(found.values())[:10]


def _is_generated(name: str) -> bool:
    last = last_component(name)
    return last.startswith("_") or last in ("casesOn", "brecOn", "below", "recOn", "ctorIdx")


def recursion_moves(view: View) -> Iterator[Move]:
    """In an arm of a recursive theorem, the theorem itself is the induction hypothesis."""
    hole = view.site.hole
    if not view.site.command_text or not any(node.kind.endswith(".matchAlt") for node in hole.path):
        return
    values = [h.name for h in view.values if not h.hidden][-4:]
    name = view.namer().fresh("ih")
    for size in range(1, min(3, len(values)) + 1):
        for arguments in permutations(values, size):
            call = " ".join([last_component(hole.declaration), *arguments])
            yield Move("recursion", f"have {name} := {call}")
