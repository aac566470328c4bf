"""Automation that may finish a goal, as far as the file's imports offer it."""

from collections.abc import Iterator
from itertools import combinations

from leanwright.search.moves import Move
from leanwright.search.view import View

ORDER = frozenset({"LE.le", "LT.lt", "GE.ge", "GT.gt"})
RING = frozenset({"HAdd.hAdd", "HMul.hMul", "HSub.hSub", "HPow.hPow", "Neg.neg", "HSMul.hSMul"})
DIVISION = frozenset({"HDiv.hDiv", "Inv.inv"})
NUMBERS = frozenset({"Real", "Rat", "Int", "Nat", "NNReal"})
CASTS = frozenset({"Nat.cast", "Int.cast", "Rat.cast"})


def blind_closers() -> Iterator[Move]:
    """Those worth trying before the goal has been looked at."""
    yield Move("trivial", "rfl")
    yield Move("trivial", "assumption")
    yield Move("trivial", "contradiction", 0.5)
    yield Move("simp", "simp")
    yield Move("grind", "grind")


def closers(view: View) -> Iterator[Move]:
    symbols, head = view.symbols.keys(), view.goal.target.head
    if view.facts:
        yield Move("simp_all", "simp_all")
    if symbols & {"Nat", "Int", "Fin"}:
        yield Move("omega", "omega")
        yield Move("normalize", "simp_all +arith" if view.facts else "simp +arith", 0.5)
    if "BitVec" in symbols:
        yield Move("slow closer", "bv_omega")
        if view.site.allow_native:
            yield Move("slow closer", "bv_decide")
    used = [h.name for h in view.values if h.in_target]
    if not used:
        yield Move("decide", "decide", 4)
        yield Move("slow closer", "decide +kernel")
        if view.site.allow_native:
            yield Move("slow closer", "native_decide", 0.5)
    elif all(
        h.reduced in ("Bool", "Fin", "BitVec", "Ordering") for h in view.values if h.in_target
    ):
        yield Move("decide", "decide +revert", 4)
    if head == "Eq" and symbols & RING | symbols & {"HAppend.hAppend", "Max.max", "Min.min"}:
        yield Move("arithmetic", "ac_rfl", 0.2)
    if symbols & CASTS:
        yield Move("normalize", "norm_cast", 2)
        yield Move("normalize", "push_cast", 2)
    yield Move("trivial", "infer_instance", 0.3)
    yield Move("normalize", "solve_by_elim", 0.5)
    yield from _library_tactics(view)


def _library_tactics(view: View) -> Iterator[Move]:
    """Mathlib's and Aesop's. The search drops a tactic that Lean's parser does not know."""
    symbols, head = view.symbols.keys(), view.goal.target.head
    yield Move("aesop", "aesop")
    yield Move("arithmetic", "tauto", 0.2)
    if symbols & ORDER:
        yield Move("arithmetic", "order", 0.3)
    if not symbols & (RING | DIVISION | ORDER):
        return
    is_numeric = bool(symbols & NUMBERS)
    yield Move("normalize", "norm_num", 3)
    yield Move("arithmetic", "linarith", 2 if is_numeric else 1)
    if head == "Eq":
        yield Move("arithmetic", "ring", 2)
        yield Move("arithmetic", "abel", 0.3)
        yield Move("arithmetic", "group", 0.2)
        for fact in view.facts:
            if fact.head == "Eq":
                yield Move("arithmetic", view.exposing(f"linear_combination {fact.name}"), 0.2)
    if head in ORDER or head == "Ne":
        yield Move("arithmetic", "positivity", 2)
        yield Move("congr", "gcongr", 6)
    yield Move("normalize", "ring_nf", 2)
    if symbols & DIVISION:
        yield Move("clear denominators", "field_simp")
    if symbols & {"HMul.hMul", "HPow.hPow"}:
        promise = (1 if head in ORDER or head == "False" else 0.2) * (1 if is_numeric else 0.4)
        yield Move("nonlinear", "nlinarith", promise * 0.7)
        for hints, share in zip(_square_hints(view), (1, 0.6), strict=True):
            if hints:
                yield Move(
                    "nonlinear", view.exposing(f"nlinarith [{', '.join(hints)}]"), promise * share
                )


def _square_hints(view: View) -> tuple[list[str], list[str]]:
    """The likeliest few, and then the rest."""
    numbers = [h for h in view.values if h.head in ("Real", "Int", "Rat", "")][:4]
    pairs = [(a.name, b.name) for a, b in combinations(numbers, 2) if a.type == b.type]
    differences = [f"sq_nonneg ({a} - {b})" for a, b in pairs]
    from_one = [f"sq_nonneg ({h.name} - 1)" for h in numbers[:2]]
    sums = [f"sq_nonneg ({a} + {b})" for a, b in [*pairs, *((h.name, "1") for h in numbers[:2])]]
    return differences or from_one, differences + from_one + sums
