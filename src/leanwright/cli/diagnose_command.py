"""`leanwright diagnose`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from leanwright.cli.asking import choose, has_terminal
from leanwright.cli.common import finish, indent, jobs_option, json_option
from leanwright.cli.model_options import one_call_options
from leanwright.cli.repair_command import declaration_lines

if TYPE_CHECKING:
    from leanwright.commands.diagnose import Diagnosis
    from leanwright.commands.diagnosing.leftovers import Leftover
    from leanwright.models import ModelChoice

COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}


class Consent:
    def __init__(self) -> None:
        self._answer = ""

    def __call__(self, leftover: "Leftover") -> bool:
        if self._answer not in ("a", "q"):
            question = f"{_described(leftover)}\nDelete? y yes, n no, a all, q quit"
            self._answer = choose(question, ["n", "y", "a", "q"], "q")
        return self._answer in ("y", "a")


@click.command("diagnose")
@click.argument("what", nargs=-1)
@click.option("--global", "everywhere", is_flag=True, help="Also look in your home folder's cache.")
@click.option("--apply", is_flag=True, help="With cleanup: delete, asking for each item.")
@one_call_options
@jobs_option
@json_option
def command(
    what: tuple[str, ...],
    everywhere: bool,
    apply: bool,
    choice: "ModelChoice",
    jobs: int | None,
    as_json: bool,
) -> None:
    """Check the tools, the plugin and the project, and give a fix for each fault.

    \b
    WHAT may be:
      env       only the tools
      migrate   what `repair --upgrade` would do, and stale variables
      cleanup   leanwright's own caches and state
      any other text: an error to explain; a model is asked only if it is unknown
    """
    from leanwright.commands.diagnose import diagnose
    from leanwright.commands.scope import anchor
    from leanwright.lean.workspace import Workspace
    from leanwright.models import Models

    # Faulty settings are among the things to report, so they must not stop the start.
    with Workspace(anchor(None), jobs) as workspace:
        models = Models(workspace.project.root, choice)
        consent = Consent() if apply else None
        result = diagnose(workspace, " ".join(what), everywhere, consent, models)
    if apply and result.leftovers and not has_terminal():
        result.notes.append("nothing was deleted: --apply asks for each item, at a terminal")
    failures = result.upgrade.failures if result.upgrade else []
    finish(result, as_json, list(_lines(result, apply)), result.exit_code, failures)


def _described(leftover: "Leftover") -> str:
    return f"{leftover.path} ({leftover.bytes / 1e6:.1f} MB): {leftover.holds}"


def _lines(result: "Diagnosis", apply: bool) -> Iterator[str]:
    for check in result.checks:
        status = click.style(f"{check.status:<8}", fg=COLOURS[check.status])
        yield f"{status}{check.name}: {indent(check.detail, 8).lstrip()}"
        if check.fix:
            yield indent(f"fix: {check.fix}", 8)
    yield from ("deleted " * item.deleted + _described(item) for item in result.leftovers)
    if result.mode == "cleanup" and not (apply and result.leftovers):
        yield "Add --apply to delete these." if result.leftovers else "Nothing to clean up."
    if upgrade := result.upgrade:
        yield from (line for found in upgrade.declarations for line in declaration_lines(found))
        if upgrade.diff:
            yield "Nothing was written; `leanwright repair --upgrade` makes these changes."
        elif not (upgrade.declarations or upgrade.failures):
            yield "The Lean files need no change."
    if result.explanation:
        if result.explained_by == "model":
            yield "A model's guess, which nothing has checked:"
        yield f"Cause: {result.explanation.cause}\nFix: {result.explanation.fix}"
    yield from (f"Note: {note}" for note in result.notes)
