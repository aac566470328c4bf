"""The person at the terminal, as the guide of a proving run."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from leanwright.cli.asking import ask, choose, confirm
from leanwright.cli.common import indent, parsed_with_settings
from leanwright.cli.progress import PlainProgress
from leanwright.cli.summary_text import hole_lines, review_lines
from leanwright.commands.guide import Guide, RerunAnswer
from leanwright.commands.options import ProvingOptions, proving_options
from leanwright.commands.summary import CycleReview, HoleResult, Plan, Summary
from leanwright.errors import BadInput
from leanwright.invocation import ParseResult
from leanwright.invocation.flags import MODEL_FLAGS

FIXED = ("--json", "--jobs", "--dry-run", "--allow-native", "--repair-only", *MODEL_FLAGS)
RERUN_ANSWERS: list[RerunAnswer] = ["review", "restate", "retry"]
DIFF_COLOURS = {"+": "green", "-": "red"}


def _say(*lines: str) -> None:
    click.echo("\n".join(lines), err=True)


class GuidedProgress(PlainProgress):
    def hole_filled(self, hole: HoleResult) -> None:
        _say(f"  filled {hole.file}:{hole.line} {hole.declaration}", indent(hole.goal))

    def planned(self, plan: Plan) -> None:
        """The guide shows it, with its goals."""

    def reviewed(self, review: CycleReview) -> None:
        _say("", *review_lines(review))


class TerminalGuide(Guide):
    is_present = True

    def __init__(self, parsed: ParseResult) -> None:
        """Asks, once, for what the flags leave open."""
        self._parsed, self._commit = parsed, parsed.value("--commit")
        answers = []
        if "--planning" in parsed.options and parsed.value("--planning") == "ask":
            wanted = confirm("Show a plan before each cycle?", default=True)
            answers.append(f"--planning={'on' if wanted else 'off'}")
        if "--review-source" in parsed.options and not parsed.given("--review-source"):
            sources = ["internal", "external", "both", "none"]
            answers.append(f"--review-source={choose('Who reviews?', sources, 'internal')}")
        self._parsed = self._with(answers)
        self.options = proving_options(self._parsed, attended=True)

    def approves(self, plan: Plan, holes: Sequence[HoleResult]) -> bool:
        _say("", "A new plan:" if plan.is_forced else f"Plan for cycle {plan.cycle}:")
        for hole in holes:
            _say(f"  {hole.file}:{hole.line} {hole.declaration}", indent(hole.goal))
        _say(*(f"  {number}. {step}" for number, step in enumerate(plan.steps, 1)))
        return confirm("Go by this plan?", default=True)

    def on_rerun(self, hole: HoleResult, refusal: str) -> RerunAnswer:
        _say("", f"{hole.file}:{hole.line} {hole.declaration}: {refusal}", indent(hole.goal))
        answer = choose("What now?", RERUN_ANSWERS, "review")
        if answer == "restate":
            _say("Edit the statement, or use `leanwright formalize`, and run again.")
        return answer

    def may_go_deep(self, holes: Sequence[HoleResult]) -> bool:
        names = ", ".join(dict.fromkeys(hole.declaration for hole in holes))
        return confirm(f"Go deep on {names}? That may add helper lemmas.")

    def may_also_edit(self, files: Sequence[Path]) -> bool:
        return confirm(f"Also fill the lemmas in {', '.join(file.name for file in files)}?", True)

    def sees(self, diff: str) -> None:
        _say("", *(click.style(line, DIFF_COLOURS.get(line[:1])) for line in diff.splitlines()))

    def may_commit(self, subject: str) -> bool:
        if self._commit != "ask":
            return bool(self._commit == "auto")
        answer = choose(f"Commit as `{subject}`?", ["yes", "yes-all", "no", "never"], "no")
        self._commit = {"yes-all": "auto", "never": "never"}.get(answer, "ask")
        return answer.startswith("yes")

    def outside_review(self, briefing: str) -> str | None:
        _say("", "Take this to your reviewer:", "", briefing, "")
        while name := ask("The file that holds their answer (Enter to go on without)"):
            try:
                return Path(name).expanduser().read_text("utf-8-sig", "replace")
            except (OSError, RuntimeError) as error:
                _say(f"cannot read {name}: {error}")
        return None

    def may_refute(self, hole: HoleResult) -> bool:
        name = hole.declaration
        return confirm(f"Look for a witness, and add {name}_counterexample and {name}_salvaged?")

    def wants_golf(self) -> bool:
        return confirm("Shorten the new proofs?")

    def goes_on(self, summary: Summary, options: ProvingOptions) -> ProvingOptions | None:
        _say("", *(line for h in summary.holes if not h.is_filled for line in hole_lines(h)))
        _say(f"Filled {summary.sorries_before - summary.sorries_after} of {summary.sorries_before}")
        while (answer := choose("Next", ["continue", "stop", "adjust"], "stop")) == "adjust":
            try:
                options = self._adjusted(options, shlex.split(ask("Flags for the rest of the run")))
            except (BadInput, ValueError) as error:
                _say(f"error: {error}")
        return options if answer == "continue" else None

    def _adjusted(self, options: ProvingOptions, words: list[str]) -> ProvingOptions:
        before, after = self._parsed, self._with(words)
        changed = [flag for flag in after.options if after.value(flag) != before.value(flag)]
        fixed = [flag for flag in changed if flag in FIXED]
        if fixed or after.positionals != before.positionals:
            raise BadInput(f"{', '.join(fixed) or 'the scope'} cannot change during a run")
        self._parsed = after
        if any(word.partition("=")[0] == "--commit" for word in words):
            self._commit = after.value("--commit")
        _say(*(f"  {flag}: {after.value(flag)}" for flag in changed))
        adjusted = proving_options(after, attended=self._parsed.command == "prove")
        return replace(adjusted, models=options.models, dry_run=options.dry_run)

    def _with(self, words: list[str]) -> ParseResult:
        given = shlex.split(self._parsed.raw_tail)
        return parsed_with_settings(self._parsed.command, [*given, *words])
