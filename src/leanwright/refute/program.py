"""Runs Lean definitions, translated from the code of `driver/Driver/Code.lean` into Python.

A definition is fetched when it is first called. Nothing of the user's runs but pure functions, on
a budget of steps, and no result is trusted: Lean certifies whatever is found here.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any

from leanwright.lean.document import Document
from leanwright.lean.driver_process import Reply, RequestFailed
from leanwright.lean.holes import State
from leanwright.refute.primitives import BUILT, OPENED, OPERATIONS, TooCostly, Unevaluable, Value

if TYPE_CHECKING:
    from leanwright.refute.values import Values

Code = list[Any]
Name = tuple[str | int, ...]
STEPS = 20_000
"""Recursive calls that one evaluation may make."""
COSTLY = (TooCostly, RecursionError, OverflowError)
_OPERATORS = {"and": "({} and {})", "or": "({} or {})", "implies": "(not {} or {})"}
_OPERATORS |= {"equal": "({} == {})", "not": "(not {})", "apply": "{}({})"}


def dotted(name: Sequence[str | int]) -> str:
    return ".".join(map(str, name))


def nodes_of(code: Any, tag: str) -> Iterator[Code]:
    if isinstance(code, list):
        if code and code[0] == tag:
            yield code
        for part in code:
            yield from nodes_of(part, tag)


def _fail(reason: str) -> Value:
    raise Unevaluable(reason)


class Program:
    def __init__(self, document: Document, state: State) -> None:
        self.document, self.state = document, state
        self.fetched: dict[Name, Reply] = {}
        self.guessed = False
        """A quantifier over too many values was judged by some of them."""
        self._names: dict[Name, str] = {}
        self._fresh = count()
        self._globals: dict[str, Any] = {
            "fail": _fail,
            "erased": None,
            "built": BUILT,
            "opened": OPENED,
            "TooCostly": TooCostly,
            "quantify": lambda *arguments: self.values.quantify(*arguments),
            "steps": STEPS,
        }

    @cached_property
    def values(self) -> "Values":
        from leanwright.refute.values import Values

        return Values(self)

    def refuel(self, steps: int = STEPS) -> None:
        self._globals["steps"], self.guessed = steps, False

    def spend(self) -> None:
        self._globals["steps"] -= 1
        if self._globals["steps"] < 0:
            raise TooCostly

    @staticmethod
    def is_primitive(name: Name) -> bool:
        return dotted(name) in OPERATIONS

    def constant(self, name: Name) -> Reply:
        if name not in self.fetched:
            try:
                self.fetched[name] = self.document.request("code", self.state, name=name)
            except RequestFailed:
                self.fetched[name] = {}
        return self.fetched[name]

    def function(self, parameters: Sequence[str], body: Code) -> Callable[..., Value]:
        """`parameters` are the ids that the code knows its free variables by."""
        compiled = self._compiled(parameters, body, counts_steps=False)

        def run(*arguments: Value) -> Value:
            try:
                return compiled(*arguments)
            except (TypeError, LookupError, ValueError) as error:
                # The code is untyped, and may come to use a type or a proof that was erased.
                raise Unevaluable("it computes with a type or a proof") from error

        return run

    def _compiled(
        self, parameters: Sequence[str], body: Code, counts_steps: bool
    ) -> Callable[..., Value]:
        scope = {parameter: self._variable() for parameter in parameters}
        meter = " global steps\n steps -= 1\n if steps < 0: raise TooCostly\n" * counts_steps
        made: dict[str, Callable[..., Value]] = {}
        try:
            source = (
                f"def f({', '.join(scope.values())}):\n{meter} return {self._text(body, scope)}"
            )
            exec(source, self._globals, made)
        except (SyntaxError, MemoryError):
            return lambda *_: _fail("a term is nested too deeply")
        return made["f"]

    def _variable(self) -> str:
        return f"v{next(self._fresh)}"

    def _global(self, name: Name) -> str:
        if name not in self._names:
            slot = self._names[name] = self._variable()

            def link(*arguments: Value) -> Value:
                self._globals[slot] = self._definition(name)
                return self._globals[slot](*arguments)

            self._globals[slot] = OPERATIONS.get(dotted(name), link)
        return self._names[name]

    def _definition(self, name: Name) -> Callable[..., Value]:
        found = self.constant(name)
        if "body" not in found:
            return lambda *_: _fail(f"`{dotted(name)}` has no definition to run")
        return self._compiled(found["parameters"], found["body"], found["recursive"])

    def _text(self, code: Code, scope: Mapping[str, str]) -> str:
        def listed(codes: list[Code]) -> str:
            return "".join(self._text(part, scope) + "," for part in codes)

        def closure(bound: str, body: Code) -> str:
            variable = self._variable()
            return f"(lambda {variable}: {self._text(body, {**scope, bound: variable})})"

        match code:
            case ["erased"]:
                return "erased"
            case ["variable", bound]:
                return scope.get(bound, "fail('a variable has no value')")
            case ["number", digits]:
                return f"({int(digits)})"
            case ["text", text]:
                return repr(text)
            case ["function", bound, body]:
                return closure(bound, body)
            case ["all" | "any" as kind, bound, domain, body]:
                return f"quantify({kind == 'all'},{listed([domain])}{closure(bound, body)})"
            case ["let", bound, value, body]:
                variable = self._variable()
                inner = self._text(body, {**scope, bound: variable})
                return f"(({variable}:={self._text(value, scope)}),{inner})[1]"
            case ["call", name, arguments]:
                return f"{self._global(tuple(name))}({listed(arguments)})"
            case ["type", name, arguments]:
                return f"({tuple(name)!r},({listed(arguments)}))"
            case ["construct", ["Bool" | "Decidable"], tag, _]:
                return str(bool(tag))
            case ["construct", name, tag, fields]:
                maker = f"built[{dotted(name)!r}]" if dotted(name) in BUILT else ""
                return f"{maker}({int(tag)},{listed(fields)})"
            case ["field", name, index, inner]:
                return f"{self._opened(name, inner, scope)}[{index + 1}]"
            case ["case", name, subject, arms] if arms:
                return self._case(name, subject, arms, scope)
            case [tag, *operands] if tag in _OPERATORS:
                return _OPERATORS[tag].format(*(self._text(part, scope) for part in operands))
        return f"fail({str(code[1])!r})"

    def _opened(self, name: list[str | int], code: Code, scope: Mapping[str, str]) -> str:
        text = self._text(code, scope)
        return f"opened[{dotted(name)!r}]({text})" if dotted(name) in OPENED else text

    def _case(
        self, name: list[str | int], subject: Code, arms: list[Code], scope: Mapping[str, str]
    ) -> str:
        held = self._variable()
        texts = [
            self._text(body, {**scope, **{f: f"{held}[{i + 1}]" for i, f in enumerate(fields)}})
            for fields, body in arms
        ]
        if name in (["Bool"], ["Decidable"]):
            return f"({texts[1]} if {self._text(subject, scope)} else {texts[0]})"
        binding = f"({held}:={self._opened(name, subject, scope)})"
        if len(arms) == 1:
            return f"({binding},{texts[0]})[1]"
        tests = [
            f"{text} if {held if tag else binding}[0]=={tag} else "
            for tag, text in enumerate(texts[:-1])
        ]
        return f"({''.join(tests)}{texts[-1]})"
