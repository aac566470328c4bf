"""`solve`: recursive proving of a problem in prose."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from leanwright.commands.solve_result import Solution
from leanwright.literature.arxiv import Arxiv
from leanwright.models import Models
from leanwright.rounds.journal import Journal
from leanwright.rounds.memory import Memory
from leanwright.rounds.prose.exploration import Explorer
from leanwright.rounds.prose.notebook import Notebook
from leanwright.rounds.prose.problem import Problem
from leanwright.rounds.prose.proving import Statement
from leanwright.rounds.prose.results import Results
from leanwright.rounds.prose.subject import ProseSubject
from leanwright.rounds.prose.submission import NoVerdict, Submitter
from leanwright.rounds.prose.verifier import ModelVerifier, Verifier
from leanwright.rounds.tree import Budget, Tree
from leanwright.state.counters import Counters
from leanwright.state.phases import timed
from leanwright.state.run_record import TreeLink, save_run

NEXT_STEPS = {
    "completion": "read the proof; to take it on to Lean, run `leanwright autoformalize "
    "--source={} --claim-select=regex:. --out=Proof.lean` with a --model",
    "fault": "mend the last fault, then run again to go on from memory",
}


@dataclass(frozen=True)
class SolveOptions:
    problem_id: str | None = None
    budget: Budget = field(default_factory=Budget)
    arxiv: Arxiv | None = None
    """Without it, no search is made."""
    verifier: Verifier | None = None
    """By default the model itself, in a call that is told nothing else."""


@timed()
def solve(
    root: Path,
    path: Path,
    models: Models,
    options: SolveOptions | None = None,
    tell: Callable[[str], None] = lambda line: None,
) -> Solution:
    """`memory/`, `results/`, `logs/` and `downloads/` are made in `root`."""
    options, counters = options or SolveOptions(), Counters()
    problem, memory = Problem.read(root, path, options.problem_id), Memory(root / "memory")
    results = Results(root, memory, problem.id, problem.text)
    solution = Solution(problem=problem.name, problem_id=problem.id, memory=f"memory/{problem.id}")
    model = None if results.is_solved else models.require("solve")
    problem.claim(memory)
    if model:
        journal = Journal(memory, problem.id, model.label)
        references = problem.references(solution.notes.append)
        notebook = Notebook(model, journal, references, root / "logs" / problem.id / "iter", tell)
        verifier = options.verifier or ModelVerifier(model, root, options.arxiv)
        subject = ProseSubject(
            notebook,
            Explorer(notebook, options.arxiv, root / "downloads"),
            Submitter(problem.text, notebook, results, verifier),
        )
        with TreeLink.around(problem.id) as solution.tree:
            _prove(subject, options.budget, solution)
    else:
        solution.notes.append("an earlier run solved it, so no model was called")
    if results.is_solved:
        solution.outcome, solution.stop_reason = "model-verified", "completion"
        solution.blueprint, solution.stuck_points = str(results.accepted.relative_to(root)), []
    elif results.draft.is_file():
        solution.outcome = "unverified" if results.pending else "unsolved"
        solution.blueprint = str(results.draft.relative_to(root))
    next_step = NEXT_STEPS.get(solution.stop_reason or "", "run again to go on from memory")
    solution.next_step = next_step.format(shlex.quote(solution.blueprint or ""))
    solution.seconds, solution.usage = round(counters.elapsed, 2), models.usage()
    # A later run may replace the file, so the record keeps the text.
    text = (root / solution.blueprint).read_text("utf-8", "replace") if solution.blueprint else ""
    record = solution.model_dump() | {"blueprint_text": text}
    solution.notes += save_run(root, "solve", counters, record)
    return solution


def _prove(subject: ProseSubject, budget: Budget, solution: Solution) -> None:
    notebook, submitter = subject.notebook, subject.submitter
    try:
        draft = submitter.results.pending
        if draft is None or submitter.rejection(draft):
            Tree(subject, notebook.journal, budget).solve(Statement(submitter.problem, True))
        solution.stop_reason = "fault" if subject.gave_up else "max-iterations"
    except NoVerdict:
        solution.stop_reason = "fault"
    except KeyboardInterrupt:
        solution.stop_reason = "user-stop"
    solution.iterations, solution.faults = notebook.iterations, notebook.faults
    solution.findings, solution.stuck_points = submitter.findings, subject.stuck_points
