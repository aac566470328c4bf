"""The sorts and symbols met so far, and goals read as terms over them."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from leanwright.lean.driver_process import Reply
from leanwright.lean.holes import State
from leanwright.refute.primitives import Unevaluable
from leanwright.refute.program import COSTLY, Code, Program
from leanwright.rounds.induction.definitions import Definitions
from leanwright.rounds.induction.terms import (
    Application,
    Sort,
    Symbol,
    Term,
    Variable,
    arguments_of,
    head_of,
    written,
)

PROP = Sort("Prop", (("Prop",), ()))
NOT = Symbol("Not", "¬place_0_", (PROP,), PROP, operator.not_)
FALSE = Application(Symbol("False", "False", (), PROP, lambda: False, is_constructor=True))
CONNECTIVES: dict[str, tuple[Callable[..., bool], tuple[str, str], tuple[str, str]]] = {
    "not": (operator.not_, ("Not", NOT.template), ("Bool.not", "!place_0_")),
    "and": (operator.and_, ("And", "place_0_ ∧ place_1_"), ("Bool.and", "place_0_ && place_1_")),
    "or": (operator.or_, ("Or", "place_0_ ∨ place_1_"), ("Bool.or", "place_0_ || place_1_")),
    "iff": (operator.eq, ("Iff", "place_0_ ↔ place_1_"), ("BEq.beq", "place_0_ == place_1_")),
}
"""How each is computed, and its head and template for propositions and for `Bool`s."""


@dataclass(frozen=True)
class Clause:
    """`∀ variables, premises → conclusion`."""

    variables: tuple[Variable, ...]
    premises: tuple[Term, ...]
    conclusion: Term
    binders: tuple[str, ...] = ()
    """In the order of `intro`: each variable's name, and an empty one for each premise."""


@dataclass(frozen=True)
class Entry:
    name: str
    is_hidden: bool
    variable: Variable | None
    clauses: tuple[Clause, ...]
    parameter: str | None
    """The type of a type variable or an instance."""
    is_instance: bool


@dataclass(frozen=True)
class View:
    context: tuple[Entry, ...]
    target: Clause | None
    """None if it cannot be read as a term."""
    branches: tuple[Term, ...]
    """What the `if`s and `match`es of the goal test."""

    @property
    def text(self) -> str:
        target = written(self.target.conclusion) if self.target else "…"
        return f"{', '.join(map(written, self.facts))} ⊢ {target}".lstrip()

    @property
    def names(self) -> set[str]:
        return {entry.name for entry in self.context if not entry.is_hidden}

    @property
    def clauses(self) -> list[Clause]:
        return [clause for entry in self.context for clause in entry.clauses]

    @property
    def facts(self) -> list[Term]:
        return [c.conclusion for c in self.clauses if not c.variables and not c.premises]


class _Unreadable(Exception):
    pass


class Signature:
    def __init__(self, program: Program, definitions: Definitions) -> None:
        self._program, self._definitions = program, definitions
        self._described: dict[int, Reply] = {}
        self._by_key: dict[int, Symbol] = {}
        self._sorts = {"Prop": PROP}
        self._symbols: dict[tuple[str, tuple[Sort, ...], Sort], Symbol] = {
            (symbol.template, symbol.arguments, PROP): symbol for symbol in (NOT, FALSE.symbol)
        }

    @property
    def symbols(self) -> list[Symbol]:
        return list(self._symbols.values())

    def equation(self, left: Term, right: Term) -> Application:
        if left.sort is PROP:
            return self.connected("iff", left, right)
        symbol = Symbol("Eq", "place_0_ = place_1_", (left.sort, left.sort), PROP, operator.eq)
        return self._applied(symbol, left, right)

    def connected(self, word: str, *operands: Term) -> Application:
        """By `not`, `and`, `or` or `iff`. The operands are all propositions, or all `Bool`s."""
        sort = operands[0].sort
        run, *wordings = CONNECTIVES[word]
        head, template = wordings[sort is not PROP]
        return self._applied(Symbol(head, template, (sort,) * len(operands), sort, run), *operands)

    def as_sort(self, sort: Sort, test: Term) -> Term:
        """A `Bool` as a proposition, or the reverse."""
        if test.sort is sort:
            return test
        if sort is PROP:
            true = next(symbol for symbol in self.symbols if symbol.head == "Bool.true")
            return self.equation(test, Application(true))
        return self._applied(
            Symbol("Decidable.decide", "decide place_0_", (PROP,), sort, bool), test
        )

    def _applied(self, symbol: Symbol, *arguments: Term) -> Application:
        key = (symbol.template, symbol.arguments, symbol.result)
        return Application(self._symbols.setdefault(key, symbol), arguments)

    def view(self, state: State) -> View:
        reply = self._program.document.request(
            "terms", state, type="_root_.Nat", known=list(self._described)
        )
        self._described |= dict(reply["described"])
        context = tuple(map(self._entry, reply["context"]))
        tested = [*reply["branches"], *(t for terms in reply["context_branches"] for t in terms)]
        branches = tuple(dict.fromkeys(filter(None, map(self._readable, tested))))
        return View(context, self._clause(reply["target"]), branches)

    def _entry(self, data: Reply) -> Entry:
        variable, clause = self._readable(data.get("variable")), self._clause(data.get("states"))
        return Entry(
            data["name"],
            data["hidden"],
            variable if isinstance(variable, Variable) else None,
            tuple(replace(clause, conclusion=part) for part in conjuncts(clause.conclusion))
            if clause
            else (),
            data.get("parameter"),
            data.get("is_instance", False),
        )

    def _clause(self, data: Any) -> Clause | None:
        bound: list[Variable] = []
        premises: list[Term] = []
        binders: list[str] = []
        while data and data[0] in ("all", "implies"):
            part = self._readable(data[1])
            if part is None:
                return None
            if isinstance(part, Variable) and data[0] == "all":
                bound.append(part)
            else:
                premises += conjuncts(part)
            binders.append(bound[-1].name if data[0] == "all" else "")
            data = data[2]
        conclusion = self._readable(data)
        if conclusion is None:
            return None
        return Clause(tuple(bound), tuple(premises), conclusion, tuple(binders))

    def _readable(self, data: Any) -> Term | None:
        try:
            return self._term(data)
        except _Unreadable:
            return None

    def _term(self, data: Any) -> Term:
        match data:
            case ["variable", name, sort]:
                return Variable(name, self._sort(sort))
            case ["apply", key, arguments]:
                if key not in self._by_key:
                    self._by_key[key] = self._symbol(self._described[key])
                return Application(self._by_key[key], tuple(map(self._term, arguments)))
        raise _Unreadable

    def _sort(self, key: int) -> Sort:
        data = self._described[key]
        if data["text"] not in self._sorts:
            try:
                type = self._program.function([], data["code"])()
            except (Unevaluable, *COSTLY):
                type = None
            self._sorts[data["text"]] = Sort(data["text"], type, self._definitions.exists)
        return self._sorts[data["text"]]

    def _symbol(self, data: Reply) -> Symbol:
        arguments, result = tuple(map(self._sort, data["arguments"])), self._sort(data["result"])
        key = (data["template"], arguments, result)
        if key not in self._symbols:
            places, body = _opened(data["code"], len(arguments))
            self._symbols[key] = Symbol(
                data["head"],
                data["template"],
                arguments,
                result,
                self._program.function(places, body),
                data["is_constructor"],
                data["is_generic"],
                self._definitions.is_own(data["head"]) or data["template"].startswith("fun "),
                self._definitions.recursion(places, body),
            )
        return self._symbols[key]


def _opened(code: Code, arity: int) -> tuple[list[str], Code]:
    places: list[str] = []
    for number in range(arity):
        if code[0] == "function":
            places.append(code[1])
            code = code[2]
        else:
            places.append(f"place {number}")
            code = ["apply", code, ["variable", places[-1]]]
    return places, code


def conjuncts(formula: Term) -> Iterator[Term]:
    if head_of(formula) == "And":
        for part in arguments_of(formula):
            yield from conjuncts(part)
    else:
        yield formula
