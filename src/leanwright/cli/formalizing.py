"""What the fronts of `draft`, `formalize`, `autoformalize` and `learn` share."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NoReturn

import click

from leanwright.cli import asking
from leanwright.cli.common import finish, indent
from leanwright.commands.formalizing.drafter import Style
from leanwright.commands.formalizing.results import ClaimResult, Formalized
from leanwright.commands.formalizing.sheet import Output
from leanwright.commands.formalizing.sourcing import Request
from leanwright.commands.formalizing.user import Answer, User
from leanwright.commands.learning.profile import Presentation, inferred_intent, presentation_for
from leanwright.commands.options import proving_options
from leanwright.errors import BadInput
from leanwright.invocation import ParseResult
from leanwright.source.mathlib_intent import mathlib_intent

COLOURS = {"proved": "green", "stated": "yellow", "conditional": "yellow"}


class Terminal(User):
    def __init__(self, parsed: ParseResult) -> None:
        self._parsed = parsed

    def choose(self, question: str, answers: Sequence[Answer], unattended: Answer) -> Answer:
        return asking.choose(question, answers, unattended)

    def ask(self, question: str) -> str:
        return asking.ask(question)

    def tell(self, text: str) -> None:
        click.echo(f"\n{text}", err=self._parsed.value("--json"))

    def sees(self, result: ClaimResult) -> None:
        if asking.has_terminal():
            self.tell("\n".join(_claim_lines(result, "supporting")))


def _value(parsed: ParseResult, *flags: str, default: Any = None) -> Any:
    """Of whichever of these flags the command has."""
    return next((parsed.value(flag) for flag in flags if flag in parsed.options), default)


def request_of(parsed: ParseResult) -> Request:
    topic = parsed.positionals.get("topic", "").strip()
    return Request(topic, parsed.value("--source"), _value(parsed, "--claim-select"))


def output_of(parsed: ParseResult, root: Path) -> Output:
    """Adds the choice of header to Resolved Inputs."""
    kind, out, header = parsed.value("--output"), parsed.value("--out"), False
    if kind == "file" and "--mathlib-template" in parsed.options:
        flags = [f for f in ("--mathlib-template", "--no-mathlib-template") if parsed.value(f)]
        answer, reason = (
            ("no" if "-no-" in flags[0] else "yes", flags[0]) if flags else mathlib_intent(root)
        )
        header, hint = answer == "yes", "; --mathlib-template adds it" * (answer == "unknown")
        said = f"  Mathlib's header: {'on' if header else 'off'} ({reason}){hint}"
        click.echo(said, err=parsed.value("--json"))
    return Output(kind, Path(out) if out else None, parsed.value("--overwrite"), header)


def _intent(parsed: ParseResult) -> str:
    intent, request = _value(parsed, "--intent", default="math"), request_of(parsed)
    if intent == "auto":
        return inferred_intent(request.topic or "", bool(request.source)) or "math"
    return str(intent)


def drafting_settings(parsed: ParseResult) -> dict[str, Any]:
    """The fields of `DraftOptions`."""
    style = Style(
        _value(parsed, "--level", default=Style.level),
        "math" if _intent(parsed) == "math" else "usage",
        _value(parsed, "--elab-check", "--draft-elab-check") == "strict",
    )
    attempt = _value(parsed, "--mode", "--draft-mode") == "attempt"
    return {"proving": proving_options(parsed), "style": style, "attempt": attempt}


def finish_report(parsed: ParseResult, report: Formalized) -> NoReturn:
    finish(report, parsed.value("--json"), list(_lines(parsed, report)), report.exit_code)


def _lines(parsed: ParseResult, report: Formalized) -> Iterator[str]:
    is_loop = "--presentation" not in parsed.options
    shown = (
        "supporting"
        if is_loop
        else presentation_for(parsed.value("--presentation"), _intent(parsed))
    )
    is_dry = _value(parsed, "--dry-run")
    if shown == "formal" and report.code:
        yield f"\n{report.code.rstrip()}"
    yield ""
    for result in report.claims:
        yield from _claim_lines(result, shown)
    if report.exit_code == BadInput.exit_code:  # nothing could be started
        yield f"\nNext: {report.next_step}"
        return
    if is_dry and report.diff:
        yield f"\n{report.diff.rstrip()}"
    elif report.code and shown != "formal" and not (report.files_touched or is_loop):
        yield f"\n{report.code.rstrip()}"  # it is saved nowhere
    yield ""
    if report.code:
        yield report.caveat
    if report.verdict:
        yield f"Rigor {_value(parsed, '--rigor', '--formalize-rigor')}: {report.verdict}"
    if report.stop_reason:
        yield f"Stopped: {report.stop_reason}"
    if is_loop:
        yield f"Claims: {report.claims_attempted} attempted of {len(report.claims)}"
        yield f"Drafts: {report.drafts}, and {report.redrafts} redrafts"
        yield f"Sorries: {report.sorries_before} before, {report.sorries_after} after"
        counts = f"{report.stuck_cycles} stuck, {report.deep_runs} deep runs"
        yield f"Cycles: {report.cycles} ({counts}) in {report.seconds:.1f} s"
    yield f"Files touched: {', '.join(report.files_touched) or 'none'}"
    yield from (f"Commit: {commit}" for commit in report.commits)
    yield from report.usage.lines() if report.usage else ()
    yield from (f"Note: {note}" for note in report.notes)
    if report.next_step:
        yield f"Next: {report.next_step}"


def _claim_lines(result: ClaimResult, shown: Presentation) -> Iterator[str]:
    outcome = click.style(result.outcome, fg=COLOURS.get(result.outcome, "red"))
    yield (
        f"{outcome} {result.name} for {result.claim.line}"
        if result.name
        else f"{outcome} {result.claim.line}"
    )
    if statement := result.statement:
        if shown == "supporting" or not statement.elaborates:
            yield indent(statement.code.removesuffix(" := by\n  sorry"))
        if statement.reading:
            yield indent(f"The model reads it as: {statement.reading}", 2)
        yield from (indent(f"mind: {text}", 2) for text in statement.caveats)
        yield from (indent(f"warning: {text}", 2) for text in statement.warnings)
    for earlier in result.earlier:
        yield f"  it replaces an earlier draft ({'; '.join(earlier.problems) or earlier.status})"
    if result.note:
        yield indent(result.note, 2)
    if result.outcome == "conditional":
        yield f"  rests on the unfinished {', '.join(result.rests_on)}"
    if result.axioms:
        yield f"  uses the axioms {', '.join(result.axioms)}"
    if result.salvaged:
        yield "  a weaker statement was added:"
        yield from _claim_lines(result.salvaged, "supporting")
