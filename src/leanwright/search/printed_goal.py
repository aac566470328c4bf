"""Moves from a goal's text alone, for a toolchain with which Lean cannot describe its parts."""

from collections.abc import Iterator

from leanwright.search.moves import Move
from leanwright.search.words import IDENTIFIER

MOST = 6
ANYWHERE = (
    Move("simp_all", "simp_all"),
    Move("omega", "omega"),
    Move("decide", "decide"),
    Move("aesop", "aesop"),
    Move("normalize", "norm_num", 3),
    Move("arithmetic", "linarith"),
    Move("arithmetic", "ring"),
    Move("arithmetic", "positivity"),
    Move("nonlinear", "nlinarith", 0.3),
    Move("intro", "intro _", 0.5),
    Move("constructor", "constructor", 3),
    Move("split", "split"),
    Move("ext", "ext"),
)


def printed_goal_moves(goal: str) -> Iterator[Move]:
    """Guesses: Lean turns down those that name no variable or no definition."""
    context, _, target = goal.partition("⊢")
    entries = (line.partition(" : ") for line in context.split("\n") if not line.startswith(" "))
    names = [name for written, colon, _ in entries if colon for name in written.split()]
    words = list(dict.fromkeys(IDENTIFIER.findall(target + context)))
    yield from ANYWHERE
    for name in [name for name in names if IDENTIFIER.fullmatch(name)][-MOST:]:
        yield Move("induction", f"induction {name}")
        yield Move("cases", f"cases {name}")
    for word in [word for word in words if word.partition(".")[0] not in names][:MOST]:
        yield Move("simp definitions", f"simp_all [{word}]")
        yield Move("grind definitions", f"grind [{word}]")
        yield Move("fun_induction", f"fun_induction {word}", 0.5)
