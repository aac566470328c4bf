"""`leanwright disprove`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from leanwright.cli.asking import choose, confirm, has_terminal
from leanwright.cli.common import finish, indent, table_command, workspace_for
from leanwright.commands.disprove import Disproof, DisproveOptions, Guide, disprove
from leanwright.invocation import ParseResult, duration_seconds
from leanwright.models import ModelChoice, Models
from leanwright.refute.methods import Method
from leanwright.refute.scripts import Script
from leanwright.state.counters import Limits

MEANINGS = {
    "REFUTED": "Lean's kernel has checked its negation",
    "WITNESS_UNCERTIFIED": "testing found a counterexample, but Lean did not certify it",
    "INCONCLUSIVE": "no counterexample was found, which is no evidence that it is true",
}


def _approves(script: Script) -> bool:
    shown = indent(script.text)
    return confirm(f"The model wrote:\n{shown}\nRun it in {script.language}, with your rights?")


class TerminalGuide(Guide):
    def __init__(self, asks_to_commit: bool) -> None:
        self._asks_to_commit = asks_to_commit
        self.may_run = _approves if has_terminal() else None

    def choose(self, cycle: int, menu: Sequence[Method]) -> Method | None:
        answer: str = choose(f"Cycle {cycle}: method", [*menu, "stop"], unattended=menu[0])
        return next((method for method in menu if method == answer), None)

    def may_commit(self, diff: str) -> bool:
        return not self._asks_to_commit or confirm(f"{diff}Commit?")


@table_command("disprove")
def command(parsed: ParseResult) -> None:
    commit = parsed.value("--commit")
    options = DisproveOptions(
        hole_time=duration_seconds(parsed.value("--hole-time")),
        commit=commit == "auto" or (commit == "ask" and has_terminal()),
        dry_run=parsed.value("--dry-run"),
        allow_native=parsed.value("--allow-native"),
        knowledge_searches=parsed.value("--knowledge-search-budget"),
        limits=Limits(
            max_cycles=parsed.value("--max-cycles"),
            max_stuck_cycles=parsed.value("--max-stuck-cycles"),
            runtime_seconds=duration_seconds(parsed.value("--max-runtime")),
        ),
    )
    target = parsed.positionals["target"]
    guide = TerminalGuide(commit == "ask")
    with workspace_for(target, parsed.value("--jobs")) as workspace:
        models = Models(workspace.project.root, ModelChoice.from_flags(parsed.value))
        result = disprove(workspace, target, replace(options, models=models), guide)
    finish(result, parsed.value("--json"), list(_lines(result)), result.exit_code)


def _lines(result: Disproof) -> Iterator[str]:
    yield f"\n{result.outcome} {result.target}: {MEANINGS[result.outcome]}"
    yield indent(result.statement)
    if result.witness:
        yield "Witness: " + ", ".join(f"{name} := {text}" for name, text in result.witness.items())
    if result.diff:
        yield "\n" + result.diff
    for row in result.cycles:
        settings = ", ".join(f"{name}={value}" for name, value in row.settings.items())
        said = row.outcome + (f" in {row.instances} instances" if row.instances else "")
        yield f"Cycle {row.cycle}, {row.seconds} s: {row.method} ({settings}), {said}"
        if row.error:
            yield indent(row.error)
    yield from (f"Gate, {gate.replace('_', ' ')}: {said}" for gate, said in result.gates.items())
    if result.certificate and result.certificate.native:
        yield "It rests on compiled code"
    yield from result.usage.lines() if result.usage else ()
    yield f"Stopped: {result.stop_reason} after {result.seconds:.1f} s"
    yield f"Files touched: {', '.join(result.files_touched) or 'none'}"
    yield from (f"Commit: {commit}" for commit in result.commits)
    yield from (f"Note: {note}" for note in result.notes)
