"""`leanwright solve`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from leanwright.cli.common import Duration, finish, json_option
from leanwright.cli.model_options import one_model_options
from leanwright.cli.prose_options import arxiv_option, verifier_option
from leanwright.rounds.budget import Budget

if TYPE_CHECKING:
    from leanwright.commands.solve_result import Solution
    from leanwright.literature.arxiv import Arxiv
    from leanwright.models import ModelChoice
    from leanwright.rounds.prose.verifier import Verifier


@click.command("solve", context_settings={"show_default": True})
@click.argument("problem", type=click.Path(path_type=Path))
@click.option("--problem-id", help="Names its memory and results. Default: from the path.")
@click.option(
    "--max-iterations",
    type=click.IntRange(1),
    default=Budget.generations,
    help="Rounds of planning in this run.",
)
@click.option(
    "--depth", type=click.IntRange(0), default=Budget.depth, help="Levels of sub-provers."
)
@click.option(
    "--provers", type=click.IntRange(1), default=Budget.slots, help="Sub-provers at work at once."
)
@click.option(
    "--prover-time",
    type=Duration(),
    default=f"{Budget.prover_seconds:.0f}s",
    help="A sub-prover starts no new step after this long; 0 lifts it.",
)
@arxiv_option
@verifier_option
@json_option
@one_model_options
def command(
    problem: Path,
    problem_id: str | None,
    max_iterations: int,
    depth: int,
    provers: int,
    prover_time: float,
    arxiv: "Arxiv | None",
    verifier: "Verifier | None",
    as_json: bool,
    choice: "ModelChoice",
) -> None:
    """Prove the PROBLEM of a Markdown file in prose. A model judges the proof; Lean does not."""
    from leanwright.commands.solve import SolveOptions, solve
    from leanwright.models import Models

    budget = Budget(depth, provers, prover_time or float("inf"), max_iterations)
    options, root = SolveOptions(problem_id, budget, arxiv, verifier), Path.cwd()
    models = Models(root, choice)
    solution = solve(root, problem, models, options, lambda line: click.echo(line, err=True))
    finish(solution, as_json, list(_lines(solution)), solution.exit_code)


def _lines(solution: "Solution") -> Iterator[str]:
    from leanwright.commands.solve_result import MEANINGS

    yield f"\n{solution.outcome} {solution.problem}: {MEANINGS[solution.outcome]}"
    if solution.blueprint:
        yield f"Blueprint: {solution.blueprint}"
    yield from (f"Finding: {finding}" for finding in solution.findings)
    yield from (f"Stuck: {point}" for point in solution.stuck_points)
    yield from (f"Fault in {fault}" for fault in dict.fromkeys(solution.faults))
    yield f"Stopped: {solution.stop_reason}"
    yield f"Iterations: {solution.iterations} in {solution.seconds:.1f} s"
    yield from solution.usage.lines()[:1] if solution.usage else ()
    yield from (f"Note: {note}" for note in solution.notes)
    yield f"Next: {solution.next_step}"
