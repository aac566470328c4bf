"""Checks the tools, the plugin and the project, and gives a fix for each fault."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from leanwright.commands.check import check_snippet
from leanwright.commands.goals import goals
from leanwright.errors import LeanwrightError
from leanwright.lean.build import launcher_for
from leanwright.lean.lake import errors_in
from leanwright.lean.plain_build import ERRORS
from leanwright.lean.process import run
from leanwright.lean.workspace import Workspace
from leanwright.state.settings import flag_defaults

PLUGIN_FILES = (".claude-plugin/plugin.json", ".mcp.json", "hooks/hooks.json")
OPTIONAL_TOOLS = {"git": "nothing can be committed", "rg": "a coding agent searches more slowly"}


class Check(BaseModel):
    name: str
    status: Literal["ok", "warning", "fault"] = "ok"
    detail: str
    fix: str | None = None


def environment_checks(workspace: Workspace) -> Iterator[Check]:
    project = workspace.project
    yield (
        lean := _tried(
            "lean", lambda: f"{project.toolchain.description}, in {project.toolchain.prefix}"
        )
    )
    if lean.status == "ok":
        yield _tried("lake", lambda: _lake_version(workspace))
        yield _tried("driver", lambda: _driver_answer(workspace))
    yield Check(name="python3", detail=f"{sys.version.split()[0]}, at {sys.executable}")
    for tool, loss in OPTIONAL_TOOLS.items():
        yield _on_path(tool, loss, "install it with your system's package manager")


def plugin_checks() -> Iterator[Check]:
    loss = "the plugin's hooks and server cannot start"
    yield _on_path("leanwright", loss, f"add {Path(sys.executable).parent} to PATH")
    if root := os.environ.get("CLAUDE_PLUGIN_ROOT"):
        damaged = [name for name in PLUGIN_FILES if not _is_json(Path(root, name))]
        yield Check(
            name="plugin",
            status="fault" if damaged else "ok",
            detail=f"{', '.join(damaged)} missing or damaged in {root}" if damaged else root,
            fix="install the plugin again" if damaged else None,
        )


def project_checks(workspace: Workspace, has_lean: bool) -> Iterator[Check]:
    project = workspace.project
    if project.uses_lake:
        yield Check(name="lakefile", detail=f"in {project.root}")
    else:
        detail, fix = "none here or above", "lone files work; `lake init NAME` starts a project"
        yield Check(name="lakefile", status="warning", detail=detail, fix=fix)
    pin = project.root / "lean-toolchain"
    if pin.is_file() and (pinned := pin.read_text("utf-8-sig", "replace").strip()):
        yield Check(name="toolchain", detail=pinned)
    elif project.uses_lake:
        detail, fix = "none is pinned, so the Lean on PATH is used", "name one in lean-toolchain"
        yield Check(name="toolchain", status="warning", detail=detail, fix=fix)
    yield _tried("settings", lambda: " ".join(flag_defaults(project.root)) or "none are set")
    if has_lean and project.uses_lake:
        yield _tried("build", lambda: _build(workspace))
    if has_lean:
        yield _tried("sorries", lambda: _sorries(workspace), "warning")


def _tried(
    name: str, look: Callable[[], str | Check], status: Literal["warning", "fault"] = "fault"
) -> Check:
    """Our own errors give their cause, and after a semicolon the next step."""
    try:
        found = look()
    except (LeanwrightError, OSError) as error:
        cause, _, fix = str(error).partition("; ")
        return Check(name=name, status=status, detail=cause, fix=fix or "reinstall Lean")
    return found if isinstance(found, Check) else Check(name=name, detail=found)


def _on_path(tool: str, loss: str, fix: str) -> Check:
    if found := shutil.which(tool):
        return Check(name=tool, detail=found)
    return Check(name=tool, status="warning", detail=f"not on PATH, so {loss}", fix=fix)


def _is_json(path: Path) -> bool:
    try:
        return isinstance(json.loads(path.read_bytes()), dict)
    except (OSError, ValueError):
        return False


def _lake_version(workspace: Workspace) -> str | Check:
    project, toolchain = workspace.project, workspace.project.toolchain
    ran = run([toolchain.program("lake"), "--version"], project.root, toolchain.environment())
    if ran.code:
        return Check(name="lake", status="fault", detail=ran.stderr.strip(), fix="reinstall Lean")
    return ran.stdout.strip()


def _driver_answer(workspace: Workspace) -> str | Check:
    checked = check_snippet(workspace, b"example : 1 + 1 = 2 := rfl\n")
    if checked.has_errors:
        detail, fix = checked.diagnostics[0].message, "check the options in the lakefile"
        return Check(name="driver", status="fault", detail=detail, fix=fix)
    if (launcher := launcher_for(workspace.project.toolchain)).is_plain:
        detail = "plain `lean` does its work, more slowly"
        fix = f"{launcher.built / ERRORS} lists what does not compile"
        return Check(name="driver", status="warning", detail=detail, fix=fix)
    return "it starts, and checks a proof"


def _build(workspace: Workspace) -> str | Check:
    if (built := workspace.project.lake.run("build")).code:
        fix = "run `leanwright repair`; after a version bump, add --upgrade"
        return Check(name="build", status="fault", detail=errors_in(built).strip(), fix=fix)
    return "`lake build` passes"


def _sorries(workspace: Workspace) -> str | Check:
    listed = goals(workspace)
    if not (listed.holes or listed.errors or listed.failures):
        return "none"
    files = {hole.file for hole in listed.holes}
    detail = f"{len(listed.holes)}, in {len(files)} file{'s' * (len(files) != 1)}"
    if listed.errors or listed.failures:
        detail += "; errors may hide more"
    fix = "run `leanwright autoprove`" if listed.holes else "run `leanwright check`"
    return Check(name="sorries", status="warning", detail=detail, fix=fix)
