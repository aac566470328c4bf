"""`diagnose`: finds out why Lean, a project or the plugin does not work. It edits no source."""

from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel

from leanwright.commands.diagnosing import health, leftovers
from leanwright.commands.diagnosing.errors import Explanation, explain
from leanwright.commands.diagnosing.health import Check
from leanwright.commands.diagnosing.leftovers import Leftover
from leanwright.commands.options import ProvingOptions
from leanwright.commands.repair import repair
from leanwright.commands.repair_result import RepairOptions, RepairResult
from leanwright.errors import BadInput, EnvironmentFailure
from leanwright.lean.workspace import Workspace
from leanwright.models import ModelFault, Models, prompt

MODES = ("env", "migrate", "cleanup")
Consent = Callable[[Leftover], bool]


class Diagnosis(BaseModel):
    mode: Literal["all", "env", "migrate", "cleanup", "error"]
    checks: list[Check] = []
    upgrade: RepairResult | None = None
    """What `repair --upgrade` would do."""
    leftovers: list[Leftover] = []
    explanation: Explanation | None = None
    explained_by: Literal["pattern", "model"] | None = None
    notes: list[str] = []

    @property
    def exit_code(self) -> int:
        if self.upgrade:
            return (
                self.upgrade.exit_code if self.upgrade.failures else bool(self.upgrade.declarations)
            )
        faults = {check.name for check in self.checks if check.status == "fault"}
        if faults & {"lean", "lake", "driver", "plugin"}:
            return EnvironmentFailure.exit_code
        return int(bool(faults) or (self.mode == "error" and not self.explanation))


def diagnose(
    workspace: Workspace,
    what: str = "",
    everywhere: bool = False,
    may_delete: Consent | None = None,
    models: Models | None = None,
) -> Diagnosis:
    """`what` is empty, one of `MODES`, or an error's text. `everywhere` adds the user's cache."""
    what = what.strip()
    first, *rest = what.split() or [""]
    if first in MODES and rest:
        raise BadInput(f"`diagnose {first}` takes no more words; remove them")
    if everywhere and what not in ("migrate", "cleanup"):
        raise BadInput("--global is for `migrate` and `cleanup`; remove it")
    if may_delete and what != "cleanup":
        raise BadInput(
            "--apply is for `cleanup`; `leanwright repair --upgrade` applies a migration"
        )
    if what == "migrate":
        return _migrate(workspace, everywhere)
    if what == "cleanup":
        return _cleanup(workspace, everywhere, may_delete)
    if what not in ("", "env"):
        return _explained(what, models)
    checks = list(health.environment_checks(workspace))
    if not what:
        has_lean = all(check.status != "fault" for check in checks)
        checks += [*health.plugin_checks(), *health.project_checks(workspace, has_lean)]
    return Diagnosis(mode="env" if what else "all", checks=checks)


def _migrate(workspace: Workspace, everywhere: bool) -> Diagnosis:
    checks = [
        Check(name=name, status="warning", detail=f"nothing reads it{guess}", fix="unset it")
        for name, guess in leftovers.stale_variables()
    ]
    return Diagnosis(
        mode="migrate",
        checks=checks,
        leftovers=list(leftovers.old_installs()) if everywhere else [],
        upgrade=repair(workspace, None, RepairOptions(ProvingOptions(dry_run=True), upgrade=True)),
    )


def _cleanup(workspace: Workspace, everywhere: bool, may_delete: Consent | None) -> Diagnosis:
    found = list(leftovers.project_leftovers(workspace.project.root))
    result = Diagnosis(mode="cleanup", leftovers=found)
    result.leftovers += leftovers.cache_leftovers() if everywhere else ()
    for leftover in filter(may_delete, result.leftovers) if may_delete else ():
        try:
            leftover.delete()
        except OSError as error:
            fix = "check its permissions"
            result.checks.append(
                Check(name=leftover.path, status="fault", detail=str(error), fix=fix)
            )
    return result


def _explained(text: str, models: Models | None) -> Diagnosis:
    if known := explain(text):
        return Diagnosis(mode="error", explanation=known, explained_by="pattern")
    reason = "name a model with --model to ask it"
    if models and models.strong:
        try:
            guess = models.strong.ask_for(Explanation, prompt("diagnose", error=text))
            return Diagnosis(mode="error", explanation=guess, explained_by="model")
        except ModelFault as fault:
            reason = str(fault)
    advice = (
        "read Lean's first error, which `leanwright check` shows, and run `leanwright diagnose`"
    )
    return Diagnosis(mode="error", notes=[f"this matches no known error; {advice}", reason])
