"""What the code of a definition says about how to reason with it."""

from collections.abc import Iterable, Sequence

from leanwright.lean.goal import Constant, Scope
from leanwright.refute.program import Code, Name, Program, dotted, nodes_of
from leanwright.refute.refuter import is_own_definition
from leanwright.rounds.induction.terms import Recursion

MOST_DEFINITIONS = 40
MOST_CALL_DEPTH = 6


class Definitions:
    def __init__(self, program: Program, scope: Scope) -> None:
        self._program, self._scope = program, scope
        self._recursions: dict[Name, Recursion] = {}
        self._depth = 0

    def is_own(self, name: str) -> bool:
        return any(map(is_own_definition, self._scope.constants(filter(None, [name]))))

    def reached_from(self, names: Iterable[str]) -> list[Constant]:
        """The user's definitions among these names, and those that they are made of."""
        found: dict[str, Constant] = {}
        pending = list(names)
        while pending and len(found) < MOST_DEFINITIONS:
            new = [c for c in self._scope.constants(pending) if c.name not in found]
            found |= {c.name: c for c in new if is_own_definition(c)}
            pending = [name for c in new if c.name in found for name in c.body]
        return [constant for constant in found.values() if not _is_generated(constant.name)]

    def patterns(self, shown: str) -> int:
        """How often a definition takes apart its arguments, or their parts."""
        private = (n for n in self._recursions if dotted(n).endswith(f".0.{shown}"))
        found = self._program.constant(next(private, tuple(shown.split("."))))
        cases = list(nodes_of(found.get("body"), "case"))
        given = {*found.get("parameters", []), *(f for c in cases for arm in c[3] for f in arm[0])}
        return sum(
            case[2][0] == "variable" and case[2][1] in given and case[1] != ["Bool"]
            for case in cases
        )

    def recursion(self, parameters: Sequence[str], body: Code, name: Name = ()) -> Recursion:
        """Of a function with this code. `name` is what it calls itself."""

        def positions(code: Code) -> set[int]:
            return {at for at, id in enumerate(parameters) if code == ["variable", id]}

        inspected = {at for case in nodes_of(body, "case") for at in positions(case[2])}
        opened = {tuple(case[1]) for case in nodes_of(body, "case") if case[2][0] == "variable"}
        shrinking, growing, height = set[int](), set[int](), 0
        for _, callee, arguments in nodes_of(body, "call"):
            if tuple(callee) == name:
                for at, argument in enumerate(arguments):
                    if argument != ["erased"] and at not in positions(argument):
                        calls = {dotted(call[1]) for call in nodes_of(argument, "call")}
                        is_part = at in inspected and calls <= {"Nat.add", "Nat.sub"}
                        (shrinking if is_part else growing).add(at)
                continue
            inner = self._of(tuple(callee))
            height = max(height, inner.height + bool(name))
            if not name or not self._program.constant(name)["recursive"]:
                opened |= inner.opened
                pairs = (inspected, inner.inspected), (shrinking, inner.shrinking)
                for own, theirs in (*pairs, (growing, inner.growing)):
                    own.update(at for their in theirs for at in positions(arguments[their]))
        return Recursion(
            frozenset(inspected),
            frozenset(shrinking),
            frozenset(growing),
            frozenset(opened),
            height,
        )

    def _of(self, name: Name) -> Recursion:
        if name not in self._recursions and self._depth < MOST_CALL_DEPTH:
            self._recursions[name] = Recursion()
            if not self._program.is_primitive(name) and "body" in (
                c := self._program.constant(name)
            ):
                self._depth += 1
                try:
                    self._recursions[name] = self.recursion(c["parameters"], c["body"], name)
                finally:
                    self._depth -= 1
        return self._recursions.get(name, Recursion())


def _is_generated(name: str) -> bool:
    parts = name.split(".")
    return any(p.startswith("_") or p in ("casesOn", "brecOn", "below", "ctorIdx") for p in parts)
