"""Lean goals as the subject of a round: a plan is an induction scheme, a subgoal is a lemma."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from leanwright.rounds.induction import invariants
from leanwright.rounds.induction.bench import Bench, Lemma, Spot, Wording
from leanwright.rounds.induction.conjecture import Conjecture
from leanwright.rounds.induction.exploring import Explorer
from leanwright.rounds.induction.generalising import Generaliser
from leanwright.rounds.induction.inductions import inductions
from leanwright.rounds.induction.signature import Clause, View
from leanwright.rounds.induction.terms import Sort, Symbol, Term, sides, symbols
from leanwright.rounds.induction.testing import Tests
from leanwright.rounds.induction.waterfall import Allowance, Waterfall, citations
from leanwright.rounds.subject import (
    Assignment,
    KeyFailures,
    Plan,
    Proved,
    Report,
    Subject,
    Unproved,
)
from leanwright.search.proof import Proof

DIRECT = "rewrite with lemmas, without induction"
WIDEN = "generalise an argument that the recursion changes"
EXPLORE = "explore the theory, then try each induction again"
FAMILIAR = dict.fromkeys(["List", "Array"], "a ++ b = b.reverse") | {"String": 'a ++ b = ""'}
FAMILIAR |= dict.fromkeys(["Nat", "Int"], "a + b = max (a * b) (min a b)")
"""Formulas that show the library's functions on a type to theory exploration."""
EQUATIONS, GENERALISATIONS = 5, 3
"""Tried for one stuck goal."""


@dataclass(eq=False)
class Claim:
    """The hole's goal, or with `guess` a lemma."""

    text: str
    spot: Spot
    guess: Conjecture | None = None
    wording: Wording | None = None
    proof: Proof | None = None
    tactics: dict[str, str] = field(default_factory=dict)
    """The first step of each plan, by its summary."""

    def __str__(self) -> str:
        return self.text


class Planner(Subject[Claim]):
    def __init__(
        self,
        bench: Bench,
        judge: Callable[[Proof], str | None],
        on_lemma: Callable[[Lemma], None],
    ) -> None:
        """`judge` assembles a proof of the root, and says why the gate refuses it, if it does."""
        self._bench, self._judge, self._on_lemma = bench, judge, on_lemma
        tests = self._tests = Tests(bench.program)
        self._generaliser = Generaliser(bench.signature, tests)
        self._explorer = Explorer(bench.program, bench.signature, tests)
        self._failed: dict[Conjecture, tuple[int, int]] = {}
        self._open: list[Conjecture] = []
        self._met: set[Sort] = set()
        self._is_wide, self._lemmas_at_last_plan = False, -1
        self._root_terms: list[Term] = []
        self.stuck_at = ""
        """Where the likeliest induction on the hole's goal last stopped."""

    def plans(self, goal: Claim, failures: Sequence[KeyFailures]) -> Sequence[Plan]:
        generation, depth = len(failures), None
        if goal.guess is None:
            # Shallow trees first: the lemmas that they prove make the deep ones cheaper.
            depth, self._is_wide = generation + 1, generation >= 3
            if generation > 3 and len(self._bench.lemmas) == self._lemmas_at_last_plan:
                return []
            self._lemmas_at_last_plan = len(self._bench.lemmas)
        elif generation:
            return []
        view = self._bench.view(goal.spot)
        tactics = inductions(self._bench, view, self._is_wide)
        goal.tactics = {tactic.partition(" with\n")[0]: tactic for tactic in tactics}
        summaries = [DIRECT, *goal.tactics]
        if goal.guess is None:
            self._root_terms = _terms(view)
            if not generation:
                self._meet_constructors(goal.spot, tactics)
                self._meet_library(_accumulated_sorts(view))
            summaries += [WIDEN] * (generation >= 1) + [EXPLORE] * (generation >= 2)
        motivation = tuple(failures[-1].implications_for_next_plans) if failures else ()
        return [Plan(summary, (goal.text,), motivation, depth) for summary in summaries]

    def _meet_constructors(self, spot: Spot, tactics: Sequence[str]) -> None:
        """Exploration can use only the symbols that some goal has shown."""
        for tactic in tactics:
            for case in self._bench.step(spot, tactic) or []:
                self._bench.view(case)

    def _meet_library(self, sorts: Iterable[Sort]) -> None:
        for sort in (sort for sort in sorts if sort not in self._met):
            self._met.add(sort)
            formula = FAMILIAR.get(sort.text.split()[0])
            if formula and (term := self._bench.read(formula, sort)):
                self._explorer.familiar += symbols(term)

    def screen(self, goal: Claim, plan: Plan) -> Report:
        if plan.summary in (WIDEN, EXPLORE):
            return Report(status="failed", stuck_points=[goal.text])
        return self._run(goal, plan.summary, Waterfall(self._bench))

    def chosen(self, goal: Claim, screened: Mapping[Plan, Report]) -> Sequence[Plan]:
        by_induction = [plan for plan in screened if plan.summary in goal.tactics]
        others = [plan for plan in screened if plan not in by_induction]
        most = 4 if self._is_wide and goal.guess is None else 2
        return [*others[:1], *by_induction[:most], *others[1:]]

    def pursue(self, assignment: Assignment[Claim]) -> Report:
        bench, goal, summary = self._bench, assignment.goal, assignment.plan.summary
        outer, bench.seconds_left = bench.seconds_left, assignment.seconds_left
        try:
            waterfall = Waterfall(bench, lambda view: self._lemmas(assignment, view))
            if summary == WIDEN:
                return self._widen(assignment, waterfall)
            if summary == EXPLORE:
                return self._explore(assignment)
            return self._run(goal, summary, waterfall)
        finally:
            bench.seconds_left = outer

    def verify(self, goal: Claim, report: Report) -> str | None:
        """A lemma is taken on the driver's word; the gate judges it with the proof that uses it."""
        assert goal.proof
        if goal.guess is None:
            return self._judge(goal.proof)
        lemma = Lemma(
            self._bench.unused_name(goal.guess.name()), goal.guess, goal.wording, goal.proof
        )
        self._bench.lemmas.append(lemma)
        self._on_lemma(lemma)
        return None

    def _run(self, goal: Claim, summary: str, waterfall: Waterfall) -> Report:
        tactic = goal.tactics.get(summary)
        allowance = Allowance(unblockings=3 if self._is_wide else 2)
        if tactic:
            proof = waterfall.after(goal.spot, tactic, allowance)
        else:
            # An induction does all that a case split would.
            proof = waterfall.prove(goal.spot, Allowance(unblockings=0 if goal.tactics else 3))
        report = self._report(goal, proof, waterfall)
        if goal.guess is None and report.stuck_points and [summary] == list(goal.tactics)[:1]:
            self.stuck_at = report.stuck_points[0]
        return report

    def _report(self, goal: Claim, proof: Proof | None, waterfall: Waterfall) -> Report:
        if proof:
            goal.proof = proof
            return Report(status="solved", proved=[Proved(subgoal=goal.text, proof=proof.text())])
        stuck = [self._bench.view(spot).text for spot in waterfall.stuck] or [goal.text]
        unproved = [Unproved(subgoal=goal.text, reason="no known lemma closes a case")]
        return Report(status="failed", unproved=unproved, stuck_points=stuck)

    def _widen(self, assignment: Assignment[Claim], waterfall: Waterfall) -> Report:
        goal, view = assignment.goal, self._bench.view(assignment.goal.spot)
        around = self._own_symbols
        for side in (view.target and sides(view.target.conclusion)) or ():
            for guess in islice(self._explorer.widenings(side, around), GENERALISATIONS):
                lemma = self._established(assignment, guess)
                for tactic in citations(self._bench, view, guess, lemma) if lemma else ():
                    if proof := waterfall.after(goal.spot, tactic):
                        return self._report(goal, proof, waterfall)
        return self._report(goal, None, waterfall)

    def _explore(self, assignment: Assignment[Claim]) -> Report:
        around = self._own_symbols
        for guess in self._explorer.theory(around, lambda: self._known, assignment.seconds_left):
            self._established(assignment, guess)
        reports = (
            self._run(assignment.goal, summary, Waterfall(self._bench))
            for summary in [DIRECT, *assignment.goal.tactics]
        )
        failed = Report(status="failed", stuck_points=list(assignment.stuck_points))
        return next((report for report in reports if report.status == "solved"), failed)

    @property
    def _own_symbols(self) -> list[Symbol]:
        return self._bench.lasting(s for s in self._bench.signature.symbols if s.is_own)

    @property
    def _known(self) -> list[Conjecture]:
        return [lemma.conjecture for lemma in self._bench.lemmas]

    def _lemmas(
        self, assignment: Assignment[Claim], view: View
    ) -> Iterator[tuple[Conjecture, Lemma]]:
        if assignment.seconds_left() <= 0:
            return
        laws = [Clause(tuple(c.variables), (), c.conclusion) for c in self._known if not c.premises]
        laws = laws if self._is_wide else []
        general = self._generaliser.conjectures(view, laws)[:GENERALISATIONS]
        self._meet_library(_accumulated_sorts(view))
        if view.target:
            goal, familiar = view.target.conclusion, self._explorer.familiar
            for guess in invariants.conjectures(self._bench, self._tests, goal, familiar):
                if lemma := self._established(assignment, guess):
                    yield guess, lemma
        around = self._bench.lasting(symbols(*_terms(view), *self._root_terms))
        equations = self._explorer.conjectures(_terms(view), around)
        new = (guess for guess in equations if not self._bench.lemma_for(guess))
        for guess in _merged(general, islice(new, EQUATIONS)):
            if assignment.seconds_left() <= 0:
                return
            if lemma := self._established(assignment, guess):
                yield guess, lemma

    def _established(self, assignment: Assignment[Claim], guess: Conjecture) -> Lemma | None:
        bench, effort = self._bench, (assignment.depth_left, len(self._bench.lemmas))
        if known := bench.lemma_for(guess):
            return known
        depth, lemmas = self._failed.get(guess, (-1, -1))
        is_hopeless = depth >= effort[0] and lemmas == effort[1]
        if is_hopeless or guess in self._open or guess in self._root_guesses():
            return None
        if wording := bench.worded(guess):
            self._open.append(guess)
            try:
                claim = Claim(
                    wording.statement, wording.spot, replace(guess, instance=None), wording
                )
                assignment.recurse(claim)
            finally:
                self._open.pop()
        if assignment.seconds_left() > 0:
            self._failed[guess] = effort
        return bench.lemma_for(guess)

    def _root_guesses(self) -> list[Conjecture]:
        view = self._bench.view(self._bench.root)
        target = view.target
        return [Conjecture.of([*view.facts, *target.premises], target.conclusion)] if target else []


def _terms(view: View) -> list[Term]:
    return [*([view.target.conclusion] if view.target else []), *view.facts]


def _accumulated_sorts(view: View) -> Iterable[Sort]:
    return dict.fromkeys(
        sort
        for symbol in symbols(*_terms(view))
        for at in symbol.recursion.growing
        for sort in (symbol.result, symbol.arguments[at])
    )


def _merged(general: list[Conjecture], equations: Iterator[Conjecture]) -> Iterator[Conjecture]:
    """Smallest first, without seeking an equation before it is wanted."""
    for equation in chain(equations, [None]):
        while general and (equation is None or general[0].weight < equation.weight):
            yield general.pop(0)
        if equation:
            yield equation
