"""PreToolUse: stops git commands that would lose work in a Lean project by accident."""

import os
import shlex
from collections.abc import Mapping
from pathlib import Path

from leanwright.hooks.calls import find_calls
from leanwright.hooks.event import Event, text_field
from leanwright.hooks.git_risks import Risk, assess

PREFIX = "LEAN4_GUARDRAILS_"
BYPASS = f"{PREFIX}BYPASS=1"
_PROJECT_FILES = ("lakefile.lean", "lakefile.toml", "lean-toolchain")


def refusal(event: Event, environment: Mapping[str, str]) -> str | None:
    """Why the event's shell command must not run, or None if there is no objection."""
    if environment.get(f"{PREFIX}DISABLE") == "1":
        return None
    text = text_field(event.get("tool_input"), "command")
    cwd = Path(text_field(event, "cwd"))
    everywhere = environment.get(f"{PREFIX}FORCE") == "1"
    all_approved = text.split(maxsplit=1)[:1] == [BYPASS]
    reasons = []
    for call in find_calls(text, cwd):
        risk, folder = assess(call)
        if risk and (everywhere or _in_lean_project(cwd) or _in_lean_project(folder)):
            approved = all_approved or BYPASS in call.assignments
            if objection := _objection(risk, approved, environment):
                reasons.append(f"Blocked: `{shlex.join(call.words)}` {risk.harm}. {objection}")
    return "\n".join(reasons) or None


def _objection(risk: Risk, approved: bool, environment: Mapping[str, str]) -> str | None:
    if risk.policy is None:
        return f"No policy or bypass allows it. {risk.advice}"
    sharing = risk.policy != "DESTRUCTIVE"
    variable = f"{PREFIX}{risk.policy}_POLICY"
    if sharing and not environment.get(variable):
        variable = f"{PREFIX}COLLAB_POLICY"
    policy = environment.get(variable) or "host"
    if policy == "block":
        return f"{variable} is set to block. {risk.advice}"
    if approved or policy == "allow" or (sharing and policy == "host"):
        return None
    return f"Ask the user. If they agree, run it again with {BYPASS} in front."


def _in_lean_project(folder: Path) -> bool:
    real = Path(os.path.realpath(folder))
    return any(
        os.path.lexists(parent / name)
        for parent in (real, *real.parents)
        for name in _PROJECT_FILES
    )
