"""Lemmas that need no search: the file's own theorems, and those that an earlier run proved."""

from itertools import islice

from leanwright.lean.holes import State
from leanwright.lean.refusal import refusal
from leanwright.lean.syntax import UnparsableText
from leanwright.rounds.induction.bench import Bench, Lemma, Wording
from leanwright.rounds.induction.conjecture import Conjecture
from leanwright.rounds.induction.terms import symbols
from leanwright.rounds.journal import Journal
from leanwright.search.proof import Proof
from leanwright.search.words import IDENTIFIER

MOST_ADOPTED = 30


def remember(journal: Journal, lemma: Lemma) -> None:
    assert lemma.wording and lemma.proof
    journal.write(
        "immediate_conclusions",
        statement=lemma.wording.statement,
        justification_type="calculation",
        confidence=1,
        scope="global",
        is_fragile=False,
        fragility_reason="",
        suggested_followup="none",
        lemma={
            "name": lemma.name,
            "binders": lemma.wording.binders,
            "conclusion": lemma.wording.conclusion,
            "introduces": lemma.wording.introduces,
            "proof": lemma.proof.text(tidy=False),
        },
    )


def recall(bench: Bench, journal: Journal) -> None:
    """Memory is only a file, so each proof is screened like a stranger's and then run again."""
    for record in journal.memory.records(journal.problem_id, "immediate_conclusions"):
        match record.get("lemma"):
            case {
                "name": str(name),
                "binders": str(binders),
                "conclusion": str(conclusion),
                "introduces": str(introduces),
                "proof": str(proof),
            } if IDENTIFIER.fullmatch(name) and bench.unused_name(name) == name:
                statement = f"∀ {binders}, {conclusion}" if binders else conclusion
                whole = f"have : {statement} := sorry\nintro {introduces}\n{proof}"
                if not _is_harmless(bench, whole, bench.root.state):
                    continue
                spot = bench.stated(statement, introduces)
                if spot and bench.step(spot, proof) == [] and (target := bench.view(spot).target):
                    guess = Conjecture.of(bench.view(spot).facts, target.conclusion)
                    wording = Wording(binders, conclusion, introduces, spot)
                    bench.lemmas.append(Lemma(name, guess, wording, Proof(proof)))


def _is_harmless(bench: Bench, tactics: str, state: State) -> bool:
    try:
        return not refusal(bench.document.parse(tactics, "tactics", state), allow_native=False)
    except UnparsableText:
        return False


def adopt(bench: Bench) -> None:
    """Takes in the finished theorems above the hole that speak only of the goal's functions."""
    names = {constant.name for constant in bench.unfolded}
    table = bench.document.request("theorems")
    about = [row[0] for row in table["theorems"] if names & {table["symbols"][at] for at in row[4]}]
    for theorem in islice(bench.scope.constants(about), MOST_ADOPTED):
        spot = bench.stated(f"type_of% @{theorem.spelling}")
        if not spot or bench.step(spot, f"exact @{theorem.spelling}") != []:
            continue
        opened = bench.step(spot, "intros\nexpose_names")
        view = bench.view(opened[0]) if opened else None
        if view is None or view.target is None or len(view.facts) != len(view.clauses):
            continue
        guess = Conjecture.of(view.facts, view.target.conclusion)
        if all(s.head in names or not s.is_own for s in symbols(guess.conclusion, *guess.premises)):
            is_reversed = Conjecture.turned(view.target.conclusion) != view.target.conclusion
            bench.lemmas.append(Lemma(theorem.spelling, guess, is_reversed=is_reversed))
