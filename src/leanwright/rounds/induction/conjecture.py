"""A statement that may be worth proving, in one wording for all its renamings."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, filterfalse

from leanwright.rounds.induction.ordering import is_greater
from leanwright.rounds.induction.signature import Entry
from leanwright.rounds.induction.terms import (
    Application,
    Sort,
    Substitution,
    Term,
    Variable,
    arguments_of,
    head_of,
    match,
    replaced,
    sides,
    size,
    symbols,
    variables,
    written,
)
from leanwright.search.words import last_component, roots_in

WORDS = {"HAdd.hAdd": "add", "HMul.hMul": "mul", "HSub.hSub": "sub", "HPow.hPow": "pow"}
WORDS |= {"HAppend.hAppend": "append", "Membership.mem": "mem", "Not": "not"}
UNNAMED = ("", "Eq", "Iff", "Bool.true", "Bool.false", "False", "OfNat.ofNat", "ite")


def names_for(type_text: str) -> Iterator[str]:
    head = last_component(type_text.split()[0]).lower()
    if "→" in type_text:
        usual = "f g"
    elif head in ("list", "array"):
        usual = "xs ys zs ws"
    elif head in ("nat", "ℕ"):
        usual = "n m k l"
    else:
        usual = f"{head[0]} u v w" if re.match("[a-z]", head) else "x y z w"
    return chain(usual.split(), (f"{usual.split()[0]}{number}" for number in count(1)))


def fresh(wanted: Iterable[str], taken: Container[str]) -> str:
    return next(name for name in wanted if name not in taken)


def numbered(stem: str) -> Iterator[str]:
    return chain([stem], (f"{stem}{number}" for number in count(2)))


def unused_variable(sort: Sort, taken: Iterable[Variable]) -> Variable:
    names = filterfalse(sort.is_reserved, names_for(sort.text))
    return Variable(fresh(names, {variable.name for variable in taken}), sort)


@dataclass(frozen=True)
class Conjecture:
    premises: tuple[Term, ...]
    conclusion: Term
    instance: tuple[Term, ...] | None = field(default=None, compare=False)
    """The values of its variables at the goal that it was made for."""

    @classmethod
    def of(
        cls, premises: Sequence[Term], conclusion: Term, origin: Substitution | None = None
    ) -> "Conjecture":
        """`origin` gives the terms that new variables stand for."""
        conclusion = cls.turned(conclusion)
        renaming: dict[Term, Variable] = {}
        for variable in variables(conclusion, *premises):
            renaming[variable] = unused_variable(variable.sort, renaming.values())
        instance = None if origin is None else tuple(replaced(v, origin) for v in renaming)
        return cls(
            tuple(replaced(p, renaming) for p in premises), replaced(conclusion, renaming), instance
        )

    @staticmethod
    def turned(formula: Term) -> Term:
        """An equation with its more complex side on the left."""
        if isinstance(formula, Application) and formula.symbol.head == "Eq":
            left, right = formula.arguments[-2:]
            if is_greater(right, left) or (
                not is_greater(left, right) and size(right) > size(left)
            ):
                return Application(formula.symbol, (right, left))
        return formula

    @property
    def variables(self) -> list[Variable]:
        return variables(self.conclusion, *self.premises)

    @property
    def weight(self) -> float:
        """Premises make a lemma longer, but hardly harder."""
        return size(self.conclusion) + size(*self.premises) / 8

    @property
    def is_rule(self) -> bool:
        """Whether `simp` can be given it at all times."""
        left, right = sides(self.conclusion) or (self.conclusion, None)
        if set(self.variables) != set(variables(left)) or isinstance(left, Variable):
            return False
        return right is None or head_of(self.conclusion) == "Iff" or is_greater(left, right)

    @property
    def is_permutation(self) -> bool:
        """Whether its sides differ only in the order of variables, which `simp` can sort."""
        pair, free = sides(self.conclusion), self.variables
        return pair is not None and all(match(*way, free) for way in (pair, pair[::-1]))

    def binders(self, context: Sequence[Entry], ascribed: bool) -> list[tuple[str, str]]:
        """The names that each binder introduces, and its text."""
        terms = (self.conclusion, *self.premises)
        sorts = [*(v.sort for v in self.variables), *(s.result for s in symbols(*terms))]
        mentioned = roots_in(" ".join(sort.text for sort in sorts))
        types = [entry for entry in context if entry.parameter and not entry.is_instance]
        absent = {entry.name for entry in types} - mentioned
        binders = [(e.name, f"{{{e.name} : {e.parameter}}}") for e in types if e.name in mentioned]
        binders += [
            ("_", f"[{entry.parameter}]")
            for entry in context
            if entry.is_instance and not absent & roots_in(entry.parameter or "")
        ]
        groups: list[list[Variable]] = []
        for variable in self.variables:
            if groups and groups[-1][0].sort is variable.sort:
                groups[-1].append(variable)
            else:
                groups.append([variable])
        for group in groups:
            names = " ".join(variable.name for variable in group)
            binders.append((names, f"({names} : {group[0].sort.text})"))
        for name, premise in zip(numbered("h"), self.premises, strict=False):
            binders.append((name, f"({name} : {written(premise, ascribed)})"))
        return binders

    def text(self, ascribed: bool = False) -> str:
        return written(self.conclusion, ascribed)

    def name(self) -> str:
        left, right = sides(self.conclusion) or (self.conclusion, self.conclusion)
        words = _words(left)
        if left != right and symbols(left) == symbols(right) and size(left) == size(right):
            is_regrouped = variables(left) == variables(right) and len(words) == 1
            if not self.is_rule or is_regrouped:
                words.append("assoc" if is_regrouped else "comm")
        elif len(arguments_of(left)) == 2 and len(set(arguments_of(left))) == 1:
            words.append("self")
        elif len(words) == 1 and not self.premises:
            is_twice = any(head_of(part) == head_of(left) for part in arguments_of(left))
            words += words if is_twice else ["eq", *_words(right)[:2]] if left != right else []
        if self.premises:
            words = [*(words or ["false"]), "of", *_words(*self.premises)[:2]]
        return "_".join(words or ["helper"])


def _words(*terms: Term) -> list[str]:
    heads = (symbol.head for symbol in symbols(*terms) if symbol.head not in UNNAMED)
    words = (re.sub(r"\W", "", WORDS.get(head, last_component(head))) for head in heads)
    return list(dict.fromkeys(filter(None, words)))[:4]
