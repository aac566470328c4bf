import json
import os

import pytest

from leanwright.commands.diagnose import diagnose
from leanwright.errors import BadInput
from leanwright.models import ModelChoice, Models

LIBRARY = 'name = "case"\ndefaultTargets = ["L"]\n[[lean_lib]]\nname = "L"\n'


def test_each_fault_of_a_project_comes_with_a_fix(folder, workspace, monkeypatch):
    folder.write("lakefile.toml", LIBRARY)
    folder.write("L.lean", "theorem t : 1 = 1 := sorry\ndef n : Nat := true\n")
    folder.write("leanwright.toml", "hole-tim = 1\n")
    monkeypatch.setenv("CLAUDE_PLUGIN_ROOT", str(folder.root))
    checks = {check.name: check for check in diagnose(workspace).checks}
    faults = [name for name, check in checks.items() if check.status == "fault"]
    assert faults == ["plugin", "settings", "build"] and checks["driver"].status == "ok"
    assert checks["sorries"].detail.startswith("1, in 1 file")
    assert all(check.fix for check in checks.values() if check.status != "ok")


def test_env_reports_a_missing_lean(folder):
    bare = {"PATH": str(folder.root), "HOME": str(folder.root)}
    finished = folder.leanwright("diagnose", "env", "--json", env=bare)
    checks = {check["name"]: check for check in json.loads(finished.stdout)["checks"]}
    assert finished.returncode == 4 and "leanwright setup" in checks["lean"]["fix"]
    assert "build" not in checks


def test_migrate_previews_an_upgrade_and_names_stale_variables(lone, monkeypatch):
    text = 'theorem new : True := ⟨⟩\n@[deprecated new (since := "1")] theorem old : True := new\n'
    text += "theorem user : True := old\n"
    (file := lone.project.root / "A.lean").write_text(text)
    monkeypatch.setenv("LEANWRIGHT_HOLE_TIM", "1s")
    result = diagnose(lone, "migrate")
    assert "+theorem user : True := new" in result.upgrade.diff and file.read_text() == text
    assert "LEANWRIGHT_HOLE_TIME" in result.checks[0].detail and result.exit_code == 1


def test_cleanup_leaves_the_project_only_with_global_and_follows_no_link(folder):
    old = folder.write("home/cache/leanwright/lean-4.0.0/bin/lean", "")
    folder.write("home/cache/leanwright/locks/held", "")
    folder.write("elsewhere/precious", "")
    (folder.root / ".leanwright").symlink_to("elsewhere")
    env = {**os.environ, "XDG_CACHE_HOME": str(folder.root / "home/cache")}

    def listed(*flags):
        finished = folder.leanwright("diagnose", "cleanup", "--json", *flags, env=env)
        return [item["path"] for item in json.loads(finished.stdout)["leftovers"]]

    assert (listed(), listed("--global")) == ([], [str(old.parents[1])])


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("error: unknown module prefix 'Mathlib'", "lakefile"),
        ("Tactic `rewrite` failed: motive is not type correct\ntype mismatch", "subst"),
        ("Application type mismatch: The argument", "order"),
        ("Unknown identifier `foo`", "leanwright search"),
    ],
)
def test_the_most_specific_pattern_explains_an_error(lone, text, fix):
    assert fix in diagnose(lone, text).explanation.fix


def test_a_model_is_asked_only_about_an_unknown_error(lone, scripted):
    model = scripted({"cause": "gremlins", "fix": "wait"}, via="cmd")
    models = Models(lone.project.root, ModelChoice(model.name, cache=False))
    assert diagnose(lone, "unsolved goals", models=models).explained_by == "pattern"
    assert diagnose(lone, "it hums", models=models).explanation.cause == "gremlins"
    assert len(model.prompts) == 1 and diagnose(lone, "it hums").exit_code == 1


@pytest.mark.parametrize("asked", [("env", True), ("migrate", False, bool), ("env now",)])
def test_a_flag_that_would_do_nothing_is_refused(lone, asked):
    with pytest.raises(BadInput):
        diagnose(lone, *asked)
