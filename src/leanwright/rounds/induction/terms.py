"""First-order terms: matching, replacing and printing."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Union

from leanwright.refute.datatypes import Type
from leanwright.refute.primitives import Value
from leanwright.refute.program import Name
from leanwright.refute.spelling import bracketed

PLACE = re.compile(r"place_(\d+)_")
PREFIX = re.compile(r"(?!(?:if|match|fun|let|have|bif)\b)[\w.'«»?!]*[\w'»?!](?<!^!)( [\w.']+)*")


@dataclass(frozen=True, eq=False)
class Sort:
    text: str
    type: Type | None
    """For building test values, if that can be done."""
    is_reserved: Callable[[str], bool] = field(default=lambda _: False, repr=False)
    """Whether a variable of this name would hide a constant."""


@dataclass(frozen=True)
class Recursion:
    """How a function treats its arguments, by position."""

    inspected: frozenset[int] = frozenset()
    shrinking: frozenset[int] = frozenset()
    growing: frozenset[int] = frozenset()
    opened: frozenset[Name] = frozenset()
    """The types that its own patterns take apart."""
    height: int = 0
    """Above that of every function that it calls."""
    is_structural: bool = True
    """Whether some one argument gets smaller in every recursive call."""


@dataclass(frozen=True, eq=False)
class Symbol:
    head: str
    template: str
    arguments: tuple[Sort, ...] = field(repr=False)
    result: Sort = field(repr=False)
    run: Callable[..., Value] = field(repr=False)
    is_constructor: bool = False
    is_generic: bool = False
    """Written alone, it may not say what type it has."""
    is_own: bool = False
    """Defined by the user, so that no library has lemmas about it."""
    recursion: Recursion = Recursion()


class Variable(NamedTuple):
    name: str
    sort: Sort


class Application(NamedTuple):
    symbol: Symbol
    arguments: tuple["Term", ...] = ()

    @property
    def sort(self) -> Sort:
        return self.symbol.result


Term = Union[Variable, Application]  # noqa: UP007 - a forward reference needs it
Substitution = Mapping[Term, Term]


def head_of(term: Term) -> str:
    return term.symbol.head if isinstance(term, Application) else ""


def arguments_of(term: Term) -> tuple[Term, ...]:
    return term.arguments if isinstance(term, Application) else ()


def is_built(term: Term) -> bool:
    """Whether a pattern could match it."""
    if head_of(term) == "HAdd.hAdd":
        return head_of(arguments_of(term)[-1]) == "OfNat.ofNat"
    return isinstance(term, Application) and term.symbol.is_constructor


def subterms(*terms: Term) -> Iterator[Term]:
    """Every occurrence, outermost first."""
    for term in terms:
        yield term
        yield from subterms(*arguments_of(term))


def size(*terms: Term) -> int:
    return sum(1 for _ in subterms(*terms))


def variables(*terms: Term) -> list[Variable]:
    return list(dict.fromkeys(t for t in subterms(*terms) if isinstance(t, Variable)))


def applications(*terms: Term) -> list[Application]:
    return list(dict.fromkeys(t for t in subterms(*terms) if isinstance(t, Application)))


def symbols(*terms: Term) -> list[Symbol]:
    return list(dict.fromkeys(term.symbol for term in applications(*terms)))


def replaced(term: Term, changes: Substitution) -> Term:
    if term in changes:
        return changes[term]
    if isinstance(term, Variable):
        return term
    return Application(term.symbol, tuple(replaced(part, changes) for part in term.arguments))


def with_argument(call: Term, at: int, argument: Term) -> Application:
    assert isinstance(call, Application)
    return Application(call.symbol, (*call.arguments[:at], argument, *call.arguments[at + 1 :]))


def replaced_at(terms: Iterable[Term], old: Term, new: Term, chosen: Iterable[int]) -> list[Term]:
    """Replaces only these occurrences, counted from 0 across all the terms."""
    numbers, wanted = iter(range(1 << 30)), set(chosen)

    def visit(term: Term) -> Term:
        if term == old:
            return new if next(numbers) in wanted else old
        if isinstance(term, Variable):
            return term
        return Application(term.symbol, tuple(map(visit, term.arguments)))

    return list(map(visit, terms))


def match(pattern: Term, term: Term, free: Iterable[Variable]) -> dict[Term, Term] | None:
    found: dict[Term, Term] = {}
    unknowns = set(free)

    def visit(pattern: Term, term: Term) -> bool:
        if isinstance(pattern, Application):
            return (
                isinstance(term, Application)
                and pattern.symbol is term.symbol
                and all(map(visit, pattern.arguments, term.arguments))
            )
        if pattern not in unknowns:
            return pattern == term
        return pattern.sort is term.sort and found.setdefault(pattern, term) == term

    return found if visit(pattern, term) else None


def sides(formula: Term) -> tuple[Term, Term] | None:
    parts = arguments_of(formula)
    return (parts[0], parts[1]) if head_of(formula) in ("Eq", "Iff") and len(parts) == 2 else None


def written(term: Term, ascribed: bool = False) -> str:
    """With `ascribed`, constants such as `[]` carry their types."""
    if isinstance(term, Variable):
        return term.name
    symbol, template = term.symbol, term.symbol.template
    if ascribed and symbol.is_generic and not term.arguments:
        return f"({template} : {symbol.result.text})"

    def fill(place: re.Match[str]) -> str:
        argument = term.arguments[int(place[1])]
        text = written(argument, ascribed)
        if isinstance(argument, Variable):
            return text
        is_operand = not PREFIX.fullmatch(template) and _stands_alone(template, place)
        if symbol.head == "Iff" and argument.symbol.head == "Eq":
            return text
        is_tight = PREFIX.fullmatch(argument.symbol.template) or (
            symbol.head == "Eq"
            and argument.sort.text not in ("Bool", "Prop")
            and argument.symbol.template.startswith("place_")
        )
        return text if is_operand and is_tight else bracketed(text)

    return PLACE.sub(fill, template)


def _stands_alone(template: str, place: re.Match[str]) -> bool:
    """Whether only operators are next to this place, so that an application needs no brackets."""
    before, after = template[: place.start()].rstrip(), template[place.end() :]
    return not re.search(r"[\w)\]']$", before) and not re.match(r"[.\[]|\s*[\w(]", after)
