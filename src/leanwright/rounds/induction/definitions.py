"""What the code of a definition says about how to reason with it."""

from collections.abc import Iterable, Sequence

from leanwright.lean.goal import Constant, Scope
from leanwright.refute.program import Code, Name, Program, dotted, nodes_of
from leanwright.refute.refuter import is_own_definition, is_users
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

    def exists(self, identifier: str) -> bool:
        return self._scope.resolve([identifier])[0] is not None

    def reached_from(self, names: Iterable[str]) -> list[Constant]:
        """The user's definitions and predicates among these, and those that they are made of."""
        found: dict[str, Constant] = {}
        pending = list(names)
        while pending and len(found) < MOST_DEFINITIONS:
            new = [c for c in self._scope.constants(pending) if c.name not in found]
            found |= {c.name: c for c in new if is_own_definition(c) or _is_own_predicate(c)}
            pending = [name for c in new if c.name in found for name in c.body]
        return [constant for constant in found.values() if not constant.is_generated]

    def patterns(self, shown: str) -> int:
        """How often a definition takes apart its arguments, or their parts."""
        private = (n for n in self._recursions if dotted(n).endswith(f".0.{shown}"))
        found = self._program.constant(next(private, tuple(shown.split("."))))
        cases = list(nodes_of(found.get("body"), "case"))
        fields = {field for case in cases for arm in case[3] for field in arm[0]}
        given = {*found.get("parameters", []), *fields}
        return sum(_compares_with_a_numeral(case[2], fields) for case in cases) + sum(
            case[2][0] == "variable" and case[2][1] in given and case[1] != ["Bool"]
            for case in cases
        )

    def recursion(self, parameters: Sequence[str], body: Code, name: Name = ()) -> Recursion:
        """Of a function with this code. `name` is what it calls itself."""

        def positions(code: Code) -> set[int]:
            return {at for at, id in enumerate(parameters) if code == ["variable", id]}

        cases, calls = list(nodes_of(body, "case")), list(nodes_of(body, "call"))
        inspected = {at for case in cases for at in positions(case[2])}
        opened = {tuple(case[1]) for case in cases if case[2][0] == "variable"}
        own_calls = [arguments for _, callee, arguments in calls if tuple(callee) == name]
        shrinking, growing, always_smaller = set[int](), set[int](), set(inspected)
        for at, argument in (pair for arguments in own_calls for pair in enumerate(arguments)):
            if argument[0] != "variable" or at in positions(argument):
                always_smaller.discard(at)
            if argument != ["erased"] and at not in positions(argument):
                made_by = {dotted(call[1]) for call in nodes_of(argument, "call")}
                is_part = at in inspected and made_by <= {"Nat.add", "Nat.sub"}
                (shrinking if is_part else growing).add(at)
        is_recursive = bool(name) and self._program.constant(name)["recursive"]
        if is_recursive and not own_calls:
            shrinking |= inspected  # It recurses through another function.
        height, is_structural = 0, not own_calls or bool(always_smaller)
        for _, callee, arguments in (call for call in calls if tuple(call[1]) != name):
            inner = self._of(tuple(callee))
            height = max(height, inner.height + bool(name))
            if is_recursive and self._calls(tuple(callee), name):
                growing.update(at for their in inner.growing for at in positions(arguments[their]))
            if not is_recursive:
                opened |= inner.opened
                is_structural &= inner.is_structural
                pairs = (inspected, inner.inspected), (shrinking, inner.shrinking)
                for own, theirs in (*pairs, (growing, inner.growing)):
                    own.update(at for their in theirs for at in positions(arguments[their]))
        places = frozenset(inspected), frozenset(shrinking), frozenset(growing)
        return Recursion(*places, frozenset(opened), height, is_structural)

    def _calls(self, caller: Name, callee: Name) -> bool:
        if self._program.is_primitive(caller):
            return False
        calls = nodes_of(self._program.constant(caller).get("body"), "call")
        return any(tuple(call[1]) == callee for call in calls)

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


def _is_own_predicate(constant: Constant) -> bool:
    return constant.kind == "inductive" and constant.is_predicate and is_users(constant)


def _compares_with_a_numeral(test: Code, fields: set[str]) -> bool:
    """As the pattern `.num 0` does."""
    match test:
        case ["apply", ["apply", _, ["variable", field]], ["number", _]]:
            return field in fields
    return False
