"""Where an error is: its term, its tactic step, and the goals that reach that step."""

from collections.abc import Sequence
from functools import cached_property

from leanwright.editing.draft import Draft, Problem
from leanwright.editing.edits import as_run, deleted
from leanwright.editing.tree import BY, Tree, kind_of
from leanwright.lean.driver_process import Stopped
from leanwright.lean.goal import Goal, Scope, describe
from leanwright.lean.holes import Hole, State
from leanwright.lean.syntax import TACTIC_SEQUENCE, Syntax
from leanwright.source.text import Edit, landing_spans

ALTERNATIVES = ("inductionAlt", "vcAlt")


class Site:
    def __init__(self, draft: Draft, tree: Tree, problem: Problem, proof: range, timeout: float):
        self.draft, self.tree, self.problem, self.proof = draft, tree, problem, proof
        self.document, self.text = draft.document, draft.source.text
        self._timeout = timeout
        self._holes: dict[tuple[Syntax | Edit, ...], Hole | None] = {}
        self._hardest: State | None = None
        self.node = tree.covering(problem.start, problem.stop)
        if problem.start < proof.start - len(":="):
            blank = len(self.text[proof.start : proof.stop]) - len(self.proof_text)
            self.node = tree.covering(proof.start + blank, proof.stop)
        self.is_unfinished = problem.text.startswith("unsolved goals")
        inner = self._last_step() if self.is_unfinished else None
        self.steps = [s for s in tree.steps_around(inner or self.node) if s.start >= proof.start]
        self.step = self.steps[0] if self.steps else None

    @property
    def proof_text(self) -> str:
        return self.text[self.proof.start : self.proof.stop].lstrip()

    def _last_step(self) -> Syntax | None:
        """Of the block whose goals are unsolved."""
        blocks = (node for node in self.tree.root.walk() if node.kind == TACTIC_SEQUENCE)
        block = next((b for b in blocks if self.problem.start <= b.start < self.problem.stop), None)
        if (
            self.node.kind == "atom"
            and kind_of(owner := self.tree.parent(self.node)) != "tacticSeq"
        ):
            block = block or next(owner.outermost(TACTIC_SEQUENCE), None)
        step = block.steps()[-1] if block and block.steps() else None
        return step and self._tail(step)

    def _tail(self, step: Syntax) -> Syntax:
        """The part of a step that runs last."""
        if kind_of(step) in ("tactic_<;>_", "choice"):
            return self._tail(step.children[-1 if step.kind != "choice" else 0])
        if kind_of(step) in ("allGoals", "paren", "tacticTry_"):
            return self._tail(next(step.outermost(TACTIC_SEQUENCE)).steps()[-1])
        return step

    def within_proof(self, *kinds: str) -> list[Syntax]:
        return [node for node in self.tree.find(*kinds) if node.start in self.proof]

    @property
    def earlier(self) -> list[Syntax]:
        """The steps that lead to this one, nearest first."""
        found: list[Syntax] = []
        for step in self.steps:
            parent, siblings = self.tree.parent(step), self.tree.siblings(step)
            found += reversed(siblings[: siblings.index(step)])
            if kind_of(parent) == "tactic_<;>_" and step.start > parent.start:
                found.append(self._tail(parent.children[0]))
        return found

    def hole_at(self, node: Syntax, also: Sequence[Edit] = ()) -> Hole | None:
        """What `sorry` in the place of this step or term would have to prove."""
        key: tuple[Syntax | Edit, ...] = (node, *also)
        if key not in self._holes:
            opening = Edit(node.start, node.stop, "sorry")
            edits = [*also, opening, *self._cuts_after(node)]
            at = landing_spans(edits)[opening]
            try:
                holes = self.draft.edited(edits, self._timeout).holes_in(at.start, at.stop)
            except Stopped:
                holes = []
            self._holes[key] = holes[0] if holes else None
        return self._holes[key]

    def _cuts_after(self, node: Syntax) -> list[Edit]:
        """What comes later cannot change the goal here, so Lean is spared it."""
        cuts = []
        for step in self.tree.steps_around(node):
            later = [s for s in self.tree.siblings(step) if s.start > step.start]
            if later and (cut := deleted(self.tree, later[0], later[-1])):
                cuts.append(cut)
            cuts += [
                Edit(block.start, block.stop, "sorry")
                for block in step.outermost(TACTIC_SEQUENCE)
                if block.start >= node.stop
                and kind_of(self.tree.parent(block)) in (*ALTERNATIVES, *BY)
            ]
        return cuts

    @cached_property
    def hole(self) -> Hole | None:
        if self.step:
            return self.hole_at(self.step)
        around = (self.node, *self.tree.ancestors(self.node))
        terms = [node for node in around if node.start in self.proof and ".Term." in node.kind]
        terms = [t for t in terms if kind_of(t) in ("app", "proj", "anonymousCtor")] or [self.node]
        return self.hole_at(terms[-1])

    @cached_property
    def state(self) -> State | None:
        """Of several goals that reach the step, one on which it fails."""
        states = self.hole.states if self.hole else ()
        if len(states) > 1 and self.step:
            self.runs(states, as_run(self.step, self.step.text), self.tree.is_final(self.step))
        return self._hardest or next(iter(states), None)

    @cached_property
    def scope(self) -> Scope | None:
        return Scope(self.document, self.state) if self.state else None

    @cached_property
    def goals(self) -> list[Goal]:
        """The goals that the step leaves, if it runs, and then the one that it starts from."""
        return [describe(self.document, state) for state in self.states]

    @cached_property
    def states(self) -> list[State]:
        if self.state is None:
            return []
        if not (self.step and self.is_unfinished):
            return [self.state]
        tactic = as_run(self.step, self.step.text)
        left = self.document.attempt(self.state, tactic, self._timeout, keep=True).subgoals
        return [*(subgoal.state for subgoal in left[:2]), self.state]

    def runs(
        self, states: Sequence[State], tactics: str, must_close: bool, timeout: float | None = None
    ) -> bool:
        for state in sorted(states, key=lambda state: state is not self._hardest):
            result = self.document.attempt(state, tactics, timeout or self._timeout)
            if not result.succeeded or (must_close and result.status != "closed"):
                self._hardest = state
                return False
        return True
