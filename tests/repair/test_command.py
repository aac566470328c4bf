import json

import pytest

from leanwright.commands.options import ProvingOptions
from leanwright.commands.repair import repair
from leanwright.commands.repair_result import RepairOptions
from leanwright.repair.advice import Advisers

LIBRARY = 'name = "case"\ndefaultTargets = ["Lib"]\n[[lean_lib]]\nname = "Lib"\n'
BACKWARDS = "theorem {} (a b : Nat) (h : a = b) : b = a := by\n  exact h\n"


def outcomes(result):
    return {entry.declaration: entry.outcome for entry in result.declarations}


@pytest.mark.parametrize("header", ["", "module\n"])
def test_a_failing_module_hides_nothing_downstream(folder, run_repair, header):
    public = "public " * bool(header)
    folder.write("lakefile.toml", LIBRARY)
    first = f"{header}{public}theorem wrong (n : Nat) : n < n := by omega\n"
    folder.write("Lib/A.lean", first)
    folder.write("Lib/B.lean", f"{header}{public}import Lib.A\n{public}" + BACKWARDS.format("b"))
    uses = "theorem c (n : Nat) : n < n := by\n  dsimp only\n  exact wrong n\n"
    folder.write("Lib.lean", f"{header}import Lib.B\n{uses}theorem d : 2 = 2 := b 2 2 rfl rfl\n")
    result = run_repair()
    assert result.failures == []
    assert outcomes(result) == {
        "wrong": "stuck",
        "b": "repaired",
        "c": "conditional",
        "d": "repaired",
    }
    assert [entry.rests_on for entry in result.declarations if entry.declaration == "c"] == [
        ["wrong"]
    ]
    assert result.exit_code == 1 and folder.read("Lib/A.lean") == first
    assert not list(folder.root.rglob("*.olean"))


def test_one_file_is_repaired_though_its_import_fails(folder, run_repair):
    folder.write("lakefile.toml", LIBRARY)
    folder.write("Lib/A.lean", BACKWARDS.format("a"))
    folder.write("Lib.lean", "import Lib.A\n" + BACKWARDS.format("b"))
    assert outcomes(run_repair("Lib.lean")) == {"b": "repaired"}
    assert folder.read("Lib/A.lean") == BACKWARDS.format("a")


def test_line_ends_and_other_bytes_are_kept(folder):
    text = ("-- é 𝔸\n" + BACKWARDS.format("a") + "\n" + BACKWARDS.format("b")).rstrip()
    text = text.replace("\n", "\r\n")
    folder.write("A.lean", text)
    preview = folder.leanwright("repair", "A.lean", "--dry-run")
    assert "+  exact h.symm" in preview.stdout and folder.read("A.lean") == text
    assert not (folder.root / ".leanwright").exists()
    finished = folder.leanwright("repair", "A.lean", "--json")
    assert finished.returncode == 0
    assert folder.read("A.lean") == text.replace("exact h", "exact h.symm")
    assert [entry["line"] for entry in json.loads(finished.stdout)["declarations"]] == [2, 5]
    logged = json.loads(folder.read(".leanwright/repair-attempts.jsonl").splitlines()[0])
    assert logged["signature"].startswith("A.lean:3:") and logged["stage"] == 1


def test_a_line_limits_the_scope(folder, run_repair):
    folder.write("A.lean", BACKWARDS.format("a") + BACKWARDS.format("b"))
    assert outcomes(run_repair("A.lean:4")) == {"b": "repaired"}
    assert folder.read("A.lean").startswith(BACKWARDS.format("a"))


def test_drift_writes_nothing(folder, workspace):
    hard = "opaque P : Nat → Prop\ntheorem t (h : ∀ n, P (n * n * n + 7)) : P 1338 := trivial\n"
    folder.write("A.lean", hard)

    def edits_meanwhile(question):
        folder.write("A.lean", hard + "-- mine\n")
        return " h 11"

    options = RepairOptions(ProvingOptions(hole_time=0.05), advisers=Advisers(edits_meanwhile))
    result = repair(workspace, "A.lean", options)
    assert result.exit_code == 3 and folder.read("A.lean") == hard + "-- mine\n"


def test_autoprove_repairs_and_then_fills_what_that_frees(folder):
    text = "theorem t (a b : Nat) (h : a = b) : b = a ∧ a ≤ b := by\n  refine ⟨h, ?_⟩\n  sorry\n"
    folder.write("A.lean", text)
    only = json.loads(folder.leanwright("autoprove", "--repair-only", "--json").stdout)
    assert folder.read("A.lean") == text.replace("⟨h,", "⟨h.symm,")
    assert [hole["outcome"] for hole in only["holes"]] == ["open"] and only["errors"] == []
    folder.write("A.lean", text)
    assert folder.leanwright("autoprove").returncode == 0
    assert folder.unfinished("A.lean") == []


@pytest.mark.slow
def test_autoprove_goes_on_to_a_file_whose_import_it_repaired(folder):
    folder.write("lakefile.toml", LIBRARY)
    folder.write("Lib/A.lean", BACKWARDS.format("a"))
    folder.write("Lib.lean", "import Lib.A\ntheorem b (n : Nat) : n ≤ n + 1 := sorry\n")
    assert folder.leanwright("autoprove", "--jobs=1").returncode == 0
    assert "sorry" not in folder.read("Lib.lean")


def test_a_broken_initializer_hides_nothing_downstream(folder, run_repair):
    folder.write("lakefile.toml", LIBRARY)
    folder.write("Lib/A.lean", "def greet : IO Unit := IO.println gone\ninitialize greet\n")
    folder.write("Lib.lean", "import Lib.A\n" + BACKWARDS.format("b"))
    assert outcomes(run_repair()) == {"greet": "stuck", "b": "repaired"}


def test_an_attribute_whose_code_is_broken_hides_nothing_downstream(folder, run_repair):
    folder.write("lakefile.toml", LIBRARY)
    attribute = (
        "import Lean.Attributes\n"
        "def note (n : Lean.Name) : IO Unit := IO.println (n.gone : String)\n"
        'initialize Lean.registerBuiltinAttribute { name := `noted, descr := "", '
        "add := fun name _ _ => note name }\n"
    )
    folder.write("Lib/A.lean", attribute)
    folder.write("Lib.lean", "import Lib.A\n@[noted] def one := 1\n" + BACKWARDS.format("b"))
    assert outcomes(run_repair()) == {"note": "stuck", "one": "stuck", "b": "repaired"}


def test_a_lemma_from_a_module_that_is_not_imported_gets_its_import(folder, run_repair):
    folder.write(
        "lakefile.toml", 'name = "case"\n[[require]]\nname = "dep"\npath = ".lake/packages/dep"\n'
    )
    folder.write(".lake/packages/dep/lakefile.toml", 'name = "dep"\n[[lean_lib]]\nname = "Dep"\n')
    folder.write(".lake/packages/dep/Dep/Basic.lean", "opaque P : Prop\naxiom hidden : 1 = 1 → P\n")
    extra = "import Dep.Basic\ntheorem p_holds : P := hidden rfl\n"
    folder.write(".lake/packages/dep/Dep/Extra.lean", extra)
    assert folder.run("lake", "build", "Dep.Extra").returncode == 0
    proofs = "theorem a : P := p_holds\ntheorem b : P ∧ P := ⟨p_holds, p_holds⟩\n"
    folder.write("A.lean", "import Dep.Basic\n" + proofs)
    assert outcomes(run_repair("A.lean", hole_time=0)) == {"a": "repaired", "b": "cleared"}
    assert folder.read("A.lean") == "import Dep.Basic\nimport Dep.Extra\n" + proofs


def test_a_sorry_is_left_alone_and_counts_as_work_that_remains(folder, run_repair):
    folder.write("A.lean", "theorem t : 1 = 1 := sorry\n")
    result = run_repair()
    assert (result.declarations, result.holes_left, result.exit_code) == ([], 1, 1)
