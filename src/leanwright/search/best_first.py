"""Spends a hole's time on the move with the best chance for its cost."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count

from leanwright.lean.driver_process import NeedsDriver, RequestFailed, Stopped
from leanwright.lean.goal import describe
from leanwright.lean.holes import Attempt, Subgoal
from leanwright.search.closers import blind_closers, closers
from leanwright.search.imitation import Imitator
from leanwright.search.induction import recursion_moves, splitting_moves, unfolding_moves
from leanwright.search.moves import Guide, Move, Supply
from leanwright.search.odds import ODDS, Ledger, after
from leanwright.search.premises import premise_moves
from leanwright.search.printed_goal import printed_goal_moves
from leanwright.search.proof import Proof
from leanwright.search.site import Site
from leanwright.search.structure import comparison_moves, hypothesis_moves, target_moves
from leanwright.search.tree import Edge, Entry, Node
from leanwright.search.view import View

MAX_DEPTH = 30
STEP_SECONDS, CLOSER_SECONDS = 0.1, 0.25
"""A move that outruns its limit comes round again, later, with four times as long."""


@dataclass
class Experience:
    """What outlasts one search of a hole, so that the next does not repeat it."""

    failures: set[tuple[int, str]] = field(default_factory=set)
    outran: dict[tuple[int, str], float] = field(default_factory=dict)
    """The longest limit that each step has passed."""
    unknown_tactics: set[str] = field(default_factory=set)
    ledger: Ledger = field(default_factory=Ledger)


class Search:
    def __init__(
        self, site: Site, root: Subgoal, experience: Experience, objects: Callable[[Attempt], bool]
    ) -> None:
        self._site, self._experience, self._objects = site, experience, objects
        self._ledger = experience.ledger
        self._imitator = Imitator(site)
        self._order = count()
        self._queue: list[tuple[float, int, Node]] = []
        self._queued: dict[Node, int] = {}
        self._root = Node(root.state, root.key, root.size, root.count, depth=0)
        self.nodes = {root.key: self._root}
        self._deadline = 0.0
        self._clock = site.document.clock()
        look = partial(self._view, self._root)
        opening: list[Move | Supply] = [
            Supply("examples", partial(self._imitator.read, look)),
            Move("exact?", "exact?"),
        ]
        self._activate(self._root, 1.0, [])
        self._offer(self._root, opening)

    def run(self, seconds: float) -> Proof | None:
        deadline = self._deadline = self._clock() + seconds
        while self._queue and self._root.proof is None and self._clock() < deadline:
            _, ticket, node = heapq.heappop(self._queue)
            if self._queued.get(node) == ticket:
                del self._queued[node]
                if node.is_needed():
                    entry = heapq.heappop(node.agenda)
                    # Its kind may have proved dearer since it was ranked.
                    if self._rank(node, entry.move, entry.patience) > 0.8 * entry.rank:
                        self._push(node, entry.move, entry.patience)
                    else:
                        self._work(node, entry)
                    self._schedule(node)
        return self._root.proof

    @property
    def is_exhausted(self) -> bool:
        return not self._queued

    def _schedule(self, node: Node) -> None:
        if node.agenda and node.proof is None:
            ticket = self._queued[node] = next(self._order)
            heapq.heappush(self._queue, (node.agenda[0].rank * node.weight, ticket, node))

    def _offer(self, node: Node, moves: Iterable[Move | Supply]) -> None:
        for move in moves:
            self._push(node, move)
        self._schedule(node)

    def _push(self, node: Node, move: Move | Supply, patience: int = 1) -> None:
        entry = Entry(self._rank(node, move, patience), next(self._order), move, patience)
        heapq.heappush(node.agenda, entry)

    def _rank(self, node: Node, move: Move | Supply, patience: int) -> float:
        worth = move.promise * self._ledger.worth(move.kind) * after(node.origin, move.kind)
        return float(-worth / patience**1.5)

    def _work(self, node: Node, entry: Entry) -> None:
        move, started = entry.move, self._clock()
        try:
            if isinstance(move, Supply):
                self._offer(node, move.moves())
                self._charge(move, started)
            elif edge := self._edge(node, move, entry):
                self._advance(edge, move)
            elif move.fallback:
                self._offer(node, move.fallback())
        except (Stopped, RequestFailed, NeedsDriver):
            return  # Lean could not describe or replay this goal, which costs only this move

    def _charge(self, move: Move | Supply, started: float) -> None:
        tally = self._ledger.tallies[move.kind]
        tally.tried += 1
        tally.seconds += self._clock() - started

    def _edge(self, node: Node, move: Move, entry: Entry) -> Edge | None:
        tactic, experience = move.tactic, self._experience
        if tactic in node.outcomes:
            return node.outcomes[tactic]
        word = tactic.partition(" ")[0]
        if (node.key, tactic) in experience.failures or word in experience.unknown_tactics:
            return None
        odds, started = ODDS[move.kind], self._clock()
        limit = entry.patience * max(
            STEP_SECONDS if odds.carries else CLOSER_SECONDS, odds.milliseconds / 200
        )
        if limit <= experience.outran.get((node.key, tactic), 0):
            self._postpone(node, move, entry)
            return None
        limit = min(limit, max(0.05, self._deadline - started))
        attempt = self._site.document.attempt(
            node.state,
            tactic,
            limit,
            keep=odds.carries > 0 or node.count > 1,
            audit=True,
            suggest=tactic.endswith("?"),
        )
        self._charge(move, started)
        if attempt.status == "timeout":
            experience.outran[node.key, tactic] = limit
            self._postpone(node, move, entry)
            return None
        node.outcomes[tactic] = None
        if not attempt.succeeded or (attempt.status == "open" and not attempt.subgoals):
            experience.failures.add((node.key, tactic))
            if word == tactic and any("unknown tactic" in message for message in attempt.messages):
                experience.unknown_tactics.add(word)
            return None
        if self._objects(attempt) or any(goal.key == node.key for goal in attempt.subgoals):
            return None
        if attempt.recursive and move.kind != "recursion":
            return None
        if attempt.suggestions:
            move = replace(move, tactic=attempt.suggestions[0])
        elif tactic.endswith("?"):
            return None  # or the search itself would be written into the file
        edge = node.outcomes[tactic] = Edge(
            node, move, [self._node(g, node, move) for g in attempt.subgoals]
        )
        for child in edge.children:
            child.parents.append(edge)
        return edge

    def _postpone(self, node: Node, move: Move, entry: Entry) -> None:
        self._push(node, replace(move, fallback=None), entry.patience * 4)

    def _node(self, goal: Subgoal, parent: Node, move: Move) -> Node:
        if goal.key not in self.nodes:
            self.nodes[goal.key] = Node(
                goal.state, goal.key, goal.size, goal.count, parent.depth + 1, move.kind
            )
        return self.nodes[goal.key]

    def _advance(self, edge: Edge, move: Move) -> None:
        """`move` may be a second way of thinking of the edge's tactic, with guides of its own."""
        parent, children = edge.parent, edge.children
        odds = (
            (ODDS[move.kind].carries or 0.8) * move.promise**0.8 * after(parent.origin, move.kind)
        )
        weight = parent.weight * min(0.95, odds)
        if children:
            growth = max(child.size for child in children) / (parent.size + 8)
            weight *= min(1.0, 1 / max(growth, 0.1) ** 0.5) / (1 + max(0, len(children) - 2) / 6)
            weight *= 0.5 if children[0].count > 1 and not move.guides else 1
        edge.weight = max(edge.weight, weight)
        for position in range(len(children)):
            if move.guides:
                trust = max(0.6, min(1.0, move.promise) ** 0.15)
                guides = [
                    Guide(g.script, g.trust * trust) for g in move.guides(position, len(children))
                ]
            else:
                guides = [Guide(g.script, g.trust * 0.4) for g in parent.guides[:3]]
            share = weight / edge.weight
            edge.guides.setdefault(position, []).extend(
                Guide(g.script, g.trust * share) for g in guides
            )
        self._resume(edge)

    def _resume(self, edge: Edge) -> None:
        if edge.parent.proof is not None:
            return
        position = edge.first_open()
        if position is None:
            edge.parent.proof = edge.proof()
            for above in edge.parent.parents:
                above.weight = min(1.0, above.weight * 1.25)
                self._resume(above)
        elif edge.children[position].depth <= MAX_DEPTH:
            self._activate(edge.children[position], edge.weight, edge.guides.pop(position, []))

    def _activate(self, node: Node, weight: float, guides: list[Guide]) -> None:
        is_new = node.weight == 0
        node.weight = max(node.weight, weight)
        moves: list[Move | Supply] = []
        if is_new:
            moves += [*blind_closers(), Supply("look", partial(self._moves, node))]
        for guide in guides:
            guide = Guide(guide.script, guide.trust * weight / node.weight)
            if guide.script and all(known.script != guide.script for known in node.guides):
                node.guides.append(guide)
                moves += self._imitator.follow(guide, partial(self._view, node))
        node.guides.sort(key=lambda guide: -guide.trust)
        self._offer(node, moves)

    def _view(self, node: Node) -> View:
        if node.view is None:
            node.view = View(self._site, node.state, describe(self._site.document, node.state))
        return node.view

    def _moves(self, node: Node) -> Iterator[Move | Supply]:
        try:
            view = self._view(node)
        except NeedsDriver:
            yield from printed_goal_moves(self._site.document.show(node.state))
            return
        yield Supply("premises", partial(premise_moves, view))
        for maker in (target_moves, closers, hypothesis_moves, splitting_moves, unfolding_moves):
            yield from maker(view)
        yield from comparison_moves(view)
        yield from self._imitator.borrow(view)
        if node.depth == 0:
            yield from recursion_moves(view)
