"""Real Lake projects: imports, options, toolchains, and what a warm driver must not miss."""

import json

import pytest

from leanwright.commands.check import check
from leanwright.commands.goals import goals
from leanwright.commands.try_tactics import try_tactics
from leanwright.commands.verify import verify
from leanwright.errors import BadInput, EnvironmentFailure
from leanwright.lean.process import run
from leanwright.lean.toolchain_cache import identity
from leanwright.lean.workspace import Workspace
from leanwright.source.text import Source

LIBRARY = 'name = "case"\n[[lean_lib]]\nname = "L"\nglobs = ["L.+"]\n'
HOLE = "theorem t (n : Nat) : n ≤ n + 1 := sorry\n"


def status(workspace, place, tactic):
    return try_tactics(workspace, place, [tactic]).attempts[0].status


def test_a_warm_driver_follows_its_file_its_imports_and_the_lakefile(folder, workspace):
    folder.write("lakefile.toml", LIBRARY)
    folder.write("L/A.lean", "def k := 1\n")
    folder.write("L/B.lean", "import L.A\n")
    folder.write("L/C.lean", "import L.B\ntheorem t : k = 1 := sorry\n")
    assert status(workspace, "L/C.lean:2", "rfl") == "closed"
    folder.write("L/A.lean", "def k := 2\n")
    assert status(workspace, "L/C.lean:2", "rfl") == "error"
    folder.write("L/C.lean", "import L.B\ntheorem t : k + n = 2 + n := sorry\n")
    assert status(workspace, "L/C.lean:2", "rfl") == "closed"
    folder.write("lakefile.toml", LIBRARY + "leanOptions = {autoImplicit = false}\n")
    assert check(workspace, "L/C.lean").has_errors


def test_a_broken_import_costs_only_its_importers(folder, workspace):
    folder.write("lakefile.toml", LIBRARY)
    folder.write("L/A.lean", "def k : Nat := true\n")
    folder.write("L/B.lean", "import L.A\n" + HOLE)
    folder.write("L/C.lean", HOLE)
    found = goals(workspace)
    assert [hole.file for hole in found.holes] == ["L/C.lean"]
    (failure,) = found.failures
    assert (failure.file, failure.exit_code) == ("L/B.lean", 4)
    assert "L/A.lean:1" in failure.message
    with pytest.raises(EnvironmentFailure, match="do not build"):
        folder.write("L/B.lean", "import L.A\ntheorem only_here : True := sorry\n")
        goals(workspace, "only_here")


@pytest.mark.parametrize(
    "setting",
    ["leanOptions := #[⟨`autoImplicit, false⟩]", 'moreLeanArgs := #["-DautoImplicit=false"]'],
)
def test_options_from_lakefile_lean_bind_the_driver_and_the_gate(folder, setting):
    (folder.root / "lakefile.toml").unlink()
    lakefile = f"import Lake\nopen Lake DSL\npackage case\nlean_lib L where\n  {setting}\n"
    folder.write("lakefile.lean", lakefile)
    file = folder.write("L.lean", "theorem t : n + 0 = n := Nat.add_zero n\n")
    with Workspace(folder.root, jobs=1) as workspace:
        assert {d.category for d in check(workspace).diagnostics} >= {"unknown_ident"}
        assert not verify(workspace, file, file).accepted


def test_a_precompiled_tactic_runs(folder, workspace):
    folder.write("lakefile.toml", LIBRARY + "precompileModules = true\n")
    folder.write("L/A.lean", 'macro "finish" : tactic => `(tactic| omega)\n')
    folder.write("L/B.lean", "import L.A\n" + HOLE)
    assert status(workspace, "L/B.lean:2", "finish") == "closed"


def test_a_prelude_file(folder, workspace):
    folder.write("P.lean", "prelude\nimport Init.Core\ntheorem t (p : Prop) (h : p) : p := sorry\n")
    assert status(workspace, "P.lean:3", "assumption") == "closed"


def test_a_theorem_cannot_be_moved_to_an_import(folder, workspace):
    folder.write("lakefile.toml", LIBRARY)
    original = folder.write("L/A.lean", "theorem t : 2 = 3 := sorry\n")
    verdict = verify(workspace, folder.write("L/B.lean", "import L.A\n"), original)
    assert "moved to an import" in verdict.reasons[0]


def test_a_pin_is_never_replaced_by_another_toolchain(folder, workspace):
    folder.write("A.lean", HOLE)
    folder.write("lean-toolchain", "leanprover/lean4:v4.9.0\n")
    with pytest.raises(EnvironmentFailure, match=r"elan toolchain install .*v4\.9\.0"):
        goals(workspace)
    folder.write("lean-toolchain", "leanprover/lean4:v4.33.0\r\n")
    assert len(goals(workspace).holes) == 1


def test_dependencies_are_never_fetched(folder, workspace):
    folder.write("lakefile.toml", 'name = "case"\n[[require]]\nname = "dep"\ngit = "../dep"\n')
    folder.write("A.lean", HOLE)
    with pytest.raises(EnvironmentFailure, match="not downloaded"):
        goals(workspace)


def test_nested_projects_keep_to_themselves(folder, workspace):
    folder.write("A.lean", HOLE)
    folder.write("in ner/lakefile.toml", 'name = "inner"\n')
    folder.write("in ner/B c.lean", HOLE)
    found = goals(workspace)
    assert [hole.file for hole in found.holes] == ["A.lean"]
    assert "in ner" in found.notes[0]
    with pytest.raises(BadInput, match="not part of the project"):
        goals(workspace, "in ner")

    (folder.root / "lakefile.toml").unlink()
    (folder.root / "A.lean").unlink()
    assert "B c.lean:1" in folder.leanwright("goals", ".").stdout
    folder.write("other/lakefile.toml", 'name = "other"\n')
    refused = folder.leanwright("goals")
    assert refused.returncode == 2 and "in ner, other" in refused.stderr


def test_states_outlive_their_driver(folder, workspace):
    text = "theorem t (n : Nat) : n ≤ n + 1 ∧ 0 < 1 <<< 100000000000 := sorry\n"
    with workspace.open(Source.read(folder.write("A.lean", text))) as document:
        split = document.attempt(document.holes[0].states[0], "constructor", 30, keep=True)
        easy, fatal = (goal.state for goal in split.subgoals)
        assert document.attempt(fatal, "decide", 30).status == "crashed"
        assert document.show(easy).endswith("⊢ n ≤ n + 1")
        assert document.attempt(easy, "omega", 30).status == "closed"


def test_a_slow_reader_gets_all_of_a_long_input(tmp_path):
    assert run(["sh", "-c", "sleep 0.3; wc -c"], tmp_path, {}, "x" * 10**6).stdout.split() == [
        "1000000"
    ]


def test_a_toolchain_is_asked_about_itself_again_only_once_it_has_changed(folder, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder.root / "cache"))
    lean, wrapper, asked = folder.write("lean/bin/lean", "old"), folder.write("wrapper", ""), []

    def ask(flag):
        asked.append(flag)
        return lean.read_text() if flag == "--version" else str(folder.root / "lean")

    assert identity(lean, [], ask) == identity(lean, [], ask) == (folder.root / "lean", "old")
    assert len(asked) == 2
    lean.write_text("newer")
    assert identity(lean, [], ask)[1] == "newer"
    assert identity(wrapper, [], ask) == identity(wrapper, [], ask) and len(asked) == 8


def test_the_driver_may_be_the_first_process_that_a_command_starts(folder):
    (folder.root / "lakefile.toml").unlink()
    folder.write("A.lean", "prelude\n")
    for _ in range(2):  # the second knows the toolchain, so its lowest descriptors are still free
        assert folder.leanwright("check", "A.lean", timeout=300).returncode == 0


def test_a_module_is_gated_on_what_its_imports_keep_private(folder):
    folder.write("lakefile.toml", 'name = "case"\n[[lean_lib]]\nname = "Lib"\n')
    folder.write("Lib/Hidden.lean", "module\npublic theorem hidden (p : Prop) : p := sorry\n")
    folder.write(
        "Lib/Shown.lean",
        "module\nimport Lib.Hidden\n@[expose] public def one := 1\npublic opaque P : Prop\n"
        "public theorem shown : P := hidden P\n",
    )
    holes = "public theorem a : one = 1 := sorry\npublic theorem b : P ∧ P := sorry\n"
    folder.write("Lib.lean", "module\npublic import Lib.Shown\n" + holes)
    finished = folder.leanwright("autoprove", "Lib.lean", "--json", "--hole-time=4s")
    outcomes = [hole["outcome"] for hole in json.loads(finished.stdout)["holes"]]
    assert outcomes == ["proved", "conditional"]
