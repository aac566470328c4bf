"""Plain mode at its poorest: the driver really fails to compile, and every stand-in is in use."""

import json
import shutil
import sys

import pytest
from case_files import CASES

from leanwright.cli.main import main
from leanwright.commands.autoprove import autoprove
from leanwright.commands.check import check
from leanwright.commands.goals import goals
from leanwright.commands.options import ProvingOptions
from leanwright.commands.repair import repair
from leanwright.commands.repair_result import RepairOptions
from leanwright.commands.try_tactics import try_tactics
from leanwright.commands.verify import verify
from leanwright.errors import EnvironmentFailure
from leanwright.gate import self_test
from leanwright.lean import build
from leanwright.lean.toolchain import find_toolchain

GONE = "def Driver.gone := Lean.removedInThisVersion\n"
HOLES = """\
def double : Nat → Nat
  | 0 => 0
  | n + 1 => double n + 2
-- sorry
def word := "sorry"
def unknown : Nat := sorry
theorem double_eq (n : Nat) : double n = 2 * n := by
  sorry
theorem both (p q : Prop) (hp : p) (hq : q) : p ∧ q := by
  constructor
  sorry
  exact sorry
theorem bound {α} [Inhabited α] (xs : List α) : (default :: xs).length > 0 := sorry
"""


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    copy = shutil.copytree(build.SOURCES, tmp_path_factory.mktemp("sources") / "driver")
    for module in ("State", "Capture", "Skip", "Attempt", "Audit", "Goal"):
        (copy / f"Driver/{module}.lean").write_text(GONE)
    (copy / "lakefile.toml").write_text("no Lake reads this")
    compat = copy / "Driver/Compat.lean"
    compat.write_text(compat.read_text().replace("ModuleSetup", "Renamed") + "\n" + GONE)
    return copy


@pytest.fixture(autouse=True)
def broken(sources, monkeypatch):
    monkeypatch.setattr(build, "SOURCES", sources)


def test_holes_attempts_and_messages(folder, workspace):
    folder.write("A.lean", HOLES + "example : 1 = 2 := rfl\n")
    found = [(h.line, h.declaration, h.is_proof) for h in goals(workspace).holes]
    assert found == [
        (6, "unknown", False),
        (8, "double_eq", True),
        (11, "both", True),
        (12, "both", True),
        (13, "bound", True),
    ]
    assert build.launcher_for(workspace.project.toolchain).is_plain
    expected = {
        "induction n <;> simp_all [double] <;> omega": "closed",
        "cases n": "open",
        "rfl": "error",
        "sorry": "error",
        "apply?": "error",
        "exact double_eq n": "error",
        "simp [": "error",
        "native_decide": "refused",
        "set_option debug.skipKernelTC true in rfl": "refused",
    }
    tried = try_tactics(workspace, "A.lean:8", list(expected), timeout=600).attempts
    assert {attempt.tactic: attempt.status for attempt in tried} == expected
    assert "⊢ double 0 = 2 * 0" in tried[1].goals[0]
    errors = [d.line for d in check(workspace).diagnostics if d.severity == "error"]
    assert set(errors) == {14}


def test_autoprove_fills_and_gates(folder, workspace):
    folder.write("A.lean", HOLES)
    summary = autoprove(workspace, "A.lean", ProvingOptions(hole_time=20, commit=False))
    assert [hole.outcome for hole in summary.holes] == ["data", *["proved"] * 4]
    assert [message["pos"]["line"] for message in folder.unfinished("A.lean")] == [6]


@pytest.mark.slow
def test_repair_reaches_the_importer_of_a_broken_module(folder, workspace):
    folder.write("lakefile.toml", 'name = "case"\n[[lean_lib]]\nname = "Lib"\n')
    folder.write("Lib/Sound.lean", "def one := 1\n")
    folder.write("Lib/Stuck.lean", "import Lib.Sound\ndef two : Nat := missing\n")
    folder.write("Lib.lean", "import Lib.Stuck\ntheorem t : one = 1 := by\n  rfl\n  rfl\n")
    result = repair(workspace, None, RepairOptions(ProvingOptions(hole_time=1, commit=False)))
    outcomes = {entry.declaration: entry.outcome for entry in result.declarations}
    assert outcomes == {"two": "stuck", "t": "repaired"}


@pytest.mark.parametrize("name", ["redefined_def_two_levels_down", "ok_matcher_renamed"])
def test_the_gate_is_as_strict(lone, name):
    cases = map(json.loads, filter(None, (CASES / "gate.jsonl").read_text("utf-8").split("\n")))
    case = next(case for case in cases if case["name"] == name)
    original, candidate = (lone.project.root / file for file in ("Original.lean", "Case.lean"))
    original.write_text(case["original"], "utf-8")
    candidate.write_text(case["candidate"], "utf-8")
    assert verify(lone, candidate, original).accepted == case["accept"]


def test_a_gate_that_misses_a_known_cheat_refuses(folder, workspace, monkeypatch, tmp_path):
    unseen = self_test.CANDIDATE.replace("redefined : Nat := 2", "redefined : Nat := 1")
    monkeypatch.setattr(self_test, "CANDIDATE", unseen)
    monkeypatch.setattr(build.Launcher, "passed", tmp_path / "passed")
    file = folder.write("A.lean", "example : True := trivial\n")
    with pytest.raises(EnvironmentFailure, match="misjudges a changed definition, so it refuses"):
        verify(workspace, file, file)


@pytest.mark.parametrize("words", [["disprove", "A.lean:1"], ["search", "add_comm"]])
def test_what_needs_the_driver_says_so(folder, monkeypatch, capsys, words):
    folder.write("A.lean", "theorem t (n : Nat) : n = 0 := sorry\n")
    monkeypatch.setenv(build.FORCE_PLAIN, "1")
    monkeypatch.setattr(sys, "argv", ["leanwright", *words])
    with pytest.raises(SystemExit) as exited:
        main()
    assert exited.value.code == 4
    assert "needs a part of the driver" in capsys.readouterr().err.splitlines()[-1]


def test_a_failure_is_said_and_remembered(tmp_path, monkeypatch, capsys):
    sources = tmp_path / "driver"
    (sources / "Driver/Base").mkdir(parents=True)
    shutil.copy(build.SOURCES / "lakefile.toml", sources)
    for name in ("Main.lean", "Driver/Base/Serve.lean"):
        (sources / name).write_text(GONE)
    monkeypatch.setattr(build, "SOURCES", sources)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    said = []
    for _ in range(2):
        with pytest.raises(EnvironmentFailure, match="not even plain mode"):
            build.launcher_for(find_toolchain(tmp_path))
        said.append(capsys.readouterr().err)
    assert [text.count("does not compile") for text in said] == [1, 1]
    assert [text.count("this happens once") for text in said] == [2, 0]
