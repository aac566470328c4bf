"""Theory exploration: small terms grouped by their test values, and the equations among them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations, permutations, product

from leanwright.refute.program import Program
from leanwright.rounds.induction import accumulators
from leanwright.rounds.induction.bank import ROWS, Bank
from leanwright.rounds.induction.conjecture import Conjecture, unused_variable
from leanwright.rounds.induction.connectives import formula_for
from leanwright.rounds.induction.ordering import is_greater, rank
from leanwright.rounds.induction.signature import PROP, Signature
from leanwright.rounds.induction.terms import (
    Application,
    Symbol,
    Term,
    Variable,
    applications,
    is_built,
    match,
    replaced,
    sides,
    size,
    subterms,
    symbols,
    variables,
    with_argument,
)
from leanwright.rounds.induction.testing import UNKNOWN, Tests

MOST_SIZE = 7
MOST_SYMBOLS_IN_A_PATTERN = 3
NOT_PREDICATES = ("Eq", "Ne", "Iff", "And", "Or", "Not", "LE.le", "LT.lt", "GE.ge", "GT.gt")


class Explorer:
    def __init__(self, program: Program, signature: Signature, tests: Tests) -> None:
        self._signature, self._tests, self._quick = signature, tests, Tests(program, ROWS)
        self._banks: dict[tuple[frozenset[Variable], frozenset[Symbol]], Bank] = {}
        self.familiar: list[Symbol] = []
        self._found: dict[tuple[Term, frozenset[Symbol]], Conjecture | None] = {}

    def conjectures(self, terms: Sequence[Term], around: Sequence[Symbol]) -> Iterator[Conjecture]:
        """Equations that would rewrite a part of the terms, smallest first."""
        parts = [t for t in applications(*terms) if t.symbol.head not in NOT_PREDICATES]
        parts = [part for part in parts if not part.symbol.is_constructor and part.arguments]
        patterns = dict.fromkeys(pattern for part in parts for pattern in _patterns(part))
        settled: list[Conjecture] = []
        for pattern in sorted(patterns, key=lambda p: (len(applications(p)), size(p))):
            is_covered = any(_rewrites(general, pattern) for general in settled)
            if is_covered or not any(symbol.is_own for symbol in symbols(pattern)):
                continue
            found = self.equation_for(pattern, around)
            if not found or _is_about_the_library(found):
                continue
            if all(
                match(law.conclusion, found.conclusion, law.variables) is None for law in settled
            ):
                settled.append(found)
                yield found if found.is_rule else _at_first_use(found, parts)

    def theory(
        self,
        around: Sequence[Symbol],
        known: Callable[[], Sequence[Conjecture]],
        seconds_left: Callable[[], float],
    ) -> Iterator[Conjecture]:
        """Equations for each function, alone and then applied to another, that are not known."""
        usable = [symbol for symbol in self._usable(around) if symbol.head != "OfNat.ofNat"]
        outer = [_blank(symbol) for symbol in usable if symbol.is_own and symbol.arguments]
        nested = [
            with_argument(term, at, _blank(inner))
            for inner in usable
            for term in outer
            for at, argument in enumerate(term.arguments)
            if inner.result is argument.sort
            and not (inner.is_constructor and at in term.symbol.recursion.inspected)
        ]
        for term in sorted([*outer, *nested], key=size):
            pattern = _abstracted(max(_tops(term, 2), key=lambda top: -top[1])[0], shares=False)
            if seconds_left() > 0 and not any(_rewrites(law, pattern) for law in known()):
                yield from filter(None, [self.equation_for(pattern, around)])

    def widenings(self, term: Term, around: Sequence[Symbol]) -> Iterator[Conjecture]:
        """Equations for `term` with something joined to an argument that recursion changes."""
        usable = self._usable(around)
        for part in applications(term):
            for at in part.symbol.recursion.growing:
                argument = part.arguments[at]
                sort, new = argument.sort, unused_variable(argument.sort, variables(term))
                joins = [s for s in usable if s.arguments == (sort, sort) and s.result is sort]
                units = [s for s in usable if not s.arguments and s.result is sort]
                for join, unit in product(joins, units):
                    joined = Application(join, (argument, new))
                    pattern = replaced(term, {part: with_argument(part, at, joined)})
                    if right := self._equal_term(pattern, usable):
                        equation = self._signature.equation(pattern, right)
                        yield Conjecture.of([], equation, {new: Application(unit)})

    def equation_for(self, pattern: Term, around: Sequence[Symbol]) -> Conjecture | None:
        usable = self._usable(around)
        key = (pattern, frozenset([*usable, *around]))
        if key not in self._found:
            self._found[key] = self._equation(pattern, usable, around)
        return self._found[key]

    def _usable(self, around: Sequence[Symbol]) -> list[Symbol]:
        """With the constructors of their sorts, simplest first."""
        sorts = {sort for symbol in around for sort in (symbol.result, *symbol.arguments)}
        constructors = [
            s for s in self._signature.symbols if s.is_constructor and s.result in sorts
        ]
        usable = (s for s in dict.fromkeys([*around, *constructors]) if s.result is not PROP)
        return sorted((s for s in usable if s.head != "ite"), key=rank)

    def _equation(
        self, pattern: Term, usable: Sequence[Symbol], around: Sequence[Symbol]
    ) -> Conjecture | None:
        equation, holds = self._signature.equation, self._tests.holds
        if 2 * self._quick.column(pattern).count(UNKNOWN) > ROWS:
            return None
        leaves = variables(pattern)
        pairs = [(one, other) for one, other in combinations(leaves, 2) if one.sort is other.sort]
        if pattern.sort.text == "Bool" and pairs and size(pattern) == 3:
            true = next(Application(s) for s in usable if s.head == "Bool.true")
            if holds([], law := equation(equation(pattern, true), equation(*pairs[0]))):
                return Conjecture.of([], law)
        right = (
            self._equal_term(pattern, usable)
            or formula_for(pattern, around, self._signature, self._tests)
            or self._by_accumulator(pattern, usable)
        )
        if right:
            return Conjecture.of([], equation(pattern, right))
        for one, other in pairs:
            swap: dict[Term, Term] = {one: other, other: one}
            laws = [
                equation(part, replaced(part, swap))
                for part in applications(pattern)
                if {one, other} <= set(variables(part))
            ]
            # A law of some part of the pattern is that part's to propose.
            if holds([], laws[0]) and not any(holds([], law) for law in laws[1:]):
                return Conjecture.of([], laws[0])
        return None

    def _bank(self, pattern: Term, among: Sequence[Symbol]) -> Bank:
        key = (frozenset(leaves := variables(pattern)), frozenset(among))
        if key not in self._banks:
            self._banks[key] = Bank(self._quick, leaves, among)
        return self._banks[key]

    def _by_accumulator(self, pattern: Term, usable: Sequence[Symbol]) -> Term | None:
        guesses = chain(
            accumulators.resumed(pattern, lambda: self._bank(pattern, usable)),
            accumulators.restarted(pattern, [*usable, *self.familiar]),
        )
        for right in guesses:
            law = self._signature.equation(pattern, right)
            if self._quick.holds([], law) and self._tests.holds([], law):
                return right
        return None

    def _equal_term(self, pattern: Term, usable: Sequence[Symbol]) -> Term | None:
        if pattern.sort is PROP:
            return None
        top = max(map(rank, symbols(pattern)))
        lower = [symbol for symbol in usable if rank(symbol) <= top]
        own = [symbol for symbol in lower if symbol in symbols(pattern) and symbol.arguments]
        # What an accumulator computes may have a name only in the library.
        is_accumulator = any(symbol.recursion.growing for symbol in symbols(pattern))
        familiar = [s for s in self.familiar if s.result is pattern.sort and is_accumulator]
        wider = list(dict.fromkeys([*lower, *familiar]))
        for among in (lower, own, *[wider] * (len(wider) > len(lower))):
            bank = self._bank(pattern, among)
            for most in range(1, min(MOST_SIZE, size(pattern) + 2) + 1):
                for term in bank.equal_to(pattern, most):
                    is_simpler = size(term) == most and is_greater(pattern, term)
                    is_simpler = is_simpler and not any(map(_unfolds, applications(term)))
                    if is_simpler and self._tests.holds(
                        [], self._signature.equation(pattern, term)
                    ):
                        return term
        return None


def _unfolds(call: Application) -> bool:
    """Whether `simp` would take a step of its definition, and so undo a rule that made it."""
    inspected = [call.arguments[at] for at in call.symbol.recursion.inspected]
    return call.symbol.is_own and bool(inspected) and all(map(is_built, inspected))


def _at_first_use(law: Conjecture, parts: Sequence[Term]) -> Conjecture:
    """A law that would make `simp` loop can still be cited for one term."""
    pair = None if law.is_permutation else sides(law.conclusion)
    for (side, other), part in product(permutations(pair or (), 2), parts):
        found = match(side, part, law.variables) or {}
        if set(found) == set(law.variables) and part not in subterms(replaced(other, found)):
            return replace(law, instance=tuple(found[v] for v in law.variables))
    return law


def _is_about_the_library(law: Conjecture) -> bool:
    """Whether it only moves the same calls of the user's functions about."""
    pair = sides(law.conclusion) or (law.conclusion, law.conclusion)
    left, right = ({t for t in applications(side) if t.symbol.is_own} for side in pair)
    return left == right and not any(isinstance(s, Application) and s.symbol.is_own for s in pair)


def _blank(symbol: Symbol) -> Application:
    return Application(symbol, tuple(Variable("_", sort) for sort in symbol.arguments))


def _rewrites(law: Conjecture, pattern: Term) -> bool:
    pair = sides(law.conclusion)
    return (
        law.is_rule
        and pair is not None
        and any(match(pair[0], part, law.variables) is not None for part in applications(pattern))
    )


def _patterns(term: Application) -> Iterator[Term]:
    """The ways to keep the top of a term, with variables for what is cut off."""
    for kept, _ in _tops(term, MOST_SYMBOLS_IN_A_PATTERN):
        for shares in (False, True):
            pattern = _abstracted(kept, shares)
            functions = sum("→" in v.sort.text for v in variables(pattern))
            if len(variables(pattern)) - functions <= 3 + (size(pattern) <= 6):
                yield pattern


Top = tuple[Term, "tuple[Top, ...] | None"]
"""A term with the tops of its arguments, or None where it is cut off."""


def _tops(term: Application, allowance: int) -> Iterator[tuple[Top, int]]:
    def fillings(parts: Sequence[Term], left: int) -> Iterator[tuple[tuple[Top, ...], int]]:
        if not parts:
            yield (), left
            return
        choices: list[tuple[Top, int]] = [((parts[0], None), left)]
        if isinstance(parts[0], Application) and left and parts[0].symbol.head != "ite":
            choices += _tops(parts[0], left)
        for first, after in choices:
            yield from (((first, *rest), end) for rest, end in fillings(parts[1:], after))

    for arguments, left in fillings(term.arguments, allowance - 1):
        yield (term, arguments), left


def _abstracted(top: Top, shares: bool) -> Term:
    """With `shares`, equal terms that are cut off get the same variable."""
    made: dict[object, Variable] = {}

    def visit(top: Top) -> Term:
        term, parts = top
        if parts is not None and isinstance(term, Application):
            return Application(term.symbol, tuple(map(visit, parts)))
        key = term if shares else len(made)
        if key not in made:
            made[key] = unused_variable(term.sort, made.values())
        return made[key]

    return visit(top)
