"""Which way to rewrite: the lexicographic path order, under which rewriting always ends."""

from leanwright.rounds.induction.terms import Symbol, Term, Variable, variables


def rank(symbol: Symbol) -> tuple[object, ...]:
    """Accumulating functions are best got rid of, and constructors best brought outside."""
    changes_sort = symbol.result not in symbol.arguments
    return (
        not symbol.is_constructor,
        symbol.is_own,
        bool(symbol.recursion.growing),
        symbol.recursion.height,
        changes_sort,
        len(symbol.arguments) if symbol.is_constructor else -len(symbol.arguments),
        symbol.template,
    )


def is_greater(left: Term, right: Term) -> bool:
    if isinstance(left, Variable) or left == right:
        return False
    if isinstance(right, Variable):
        return right in variables(left)
    if any(part == right or is_greater(part, right) for part in left.arguments):
        return True
    if not all(is_greater(left, part) for part in right.arguments):
        return False
    if left.symbol is not right.symbol:
        return rank(left.symbol) > rank(right.symbol)
    pairs = zip(left.arguments, right.arguments, strict=True)
    return next(is_greater(one, other) for one, other in pairs if one != other)
