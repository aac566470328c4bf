"""Proof states, the holes that they stand at, and what a tactic does to one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from leanwright.lean.wire import Enclosing, Message
from leanwright.source.text import Position

TERM_SORRY = "Lean.Parser.Term.sorry"
TACTIC_SORRIES = ("Lean.Parser.Tactic.tacticSorry", "Lean.Parser.Tactic.tacticAdmit")


@dataclass(eq=False, slots=True)
class State:
    """A state in the driver. `replay` makes it again after a crash, from its hole and path."""

    id: int
    generation: int
    replay: Callable[[], int]


@dataclass(frozen=True)
class Hole:
    start: Position
    stop: Position
    declaration: str
    command: int
    is_proof: bool
    open_goals: int
    """How many goals are open at a tactic hole. Its own is the first."""
    path: tuple[Enclosing, ...] = field(repr=False)
    states: tuple[State, ...] = field(repr=False, compare=False)
    """Several where one token stands for several goals, as after `<;>`."""

    @property
    def form(self) -> Literal["term", "tactic", "macro"]:
        """A `macro` hole has no `sorry` of its own to replace."""
        kind = self.path[-1].kind if self.path else ""
        return "term" if kind == TERM_SORRY else "tactic" if kind in TACTIC_SORRIES else "macro"


@dataclass(frozen=True)
class Command:
    index: int
    kind: str
    namespace: str
    begin: Position
    """Where parsing it began. Text given to `Document.elaborate` stands from here."""
    start: Position
    stop: Position
    holes: tuple[Hole, ...]
    messages: tuple[Message, ...]
    heartbeats: int = 0
    """In the unit of `maxHeartbeats`. The kernel's work counts, and the linters' does not."""
    axioms: frozenset[str] = frozenset()
    """Those that it rests on, if it was audited."""
    twins: frozenset[str] = frozenset()
    """The theorems that it cites and that state just what it does, if it was audited."""

    @property
    def errors(self) -> list[Message]:
        return [message for message in self.messages if message.is_error]


@dataclass(frozen=True, slots=True)
class Subgoal:
    """One goal, or several that share a metavariable."""

    state: State
    key: int
    """Equal for equal goals."""
    count: int
    size: int
    tag: str


Status = Literal["closed", "open", "error", "timeout", "crashed", "refused"]


@dataclass(frozen=True, slots=True)
class Attempt:
    tactic: str
    status: Status
    subgoals: tuple[Subgoal, ...] = ()
    goals: tuple[str, ...] = ()
    messages: tuple[str, ...] = ()
    suggestions: tuple[str, ...] = ()
    unfinished: tuple[str, ...] = ()
    """Lemmas that it cites and that rest on a hole or an error."""
    recursive: bool = False
    """It cites the declaration being proved, which is sound only if Lean finds a measure."""
    lean_seconds: float = 0.0
    heartbeats: int = 0

    @property
    def succeeded(self) -> bool:
        return self.status in ("closed", "open")
