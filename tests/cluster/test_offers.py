"""What needs no cluster: a node's patches as a stranger's text, and bad settings."""

import socket
import sys
from types import SimpleNamespace

import pytest

from leanwright.commands.cycle import Run
from leanwright.commands.options import DeepOptions, ProvingOptions
from leanwright.commands.scope import resolve
from leanwright.commands.spreading.node import _lack
from leanwright.commands.spreading.offers import Offers, replacement_diff
from leanwright.commands.spreading.order import Claims, capabilities
from leanwright.commands.summary import HoleResult, Progress

MARK = 'IO.FS.writeFile "ran" ""'
# What a node sends for `theorem NAME : P := sorry`, and why it is turned down.
PATCHES = {
    "runs": (f"theorem runs : P := by run_tac ({MARK})", "runs code"),
    "after": (f"theorem after : P := sorry\n#eval {MARK}", "more than the proof"),
    "before": (f"#eval {MARK}\ntheorem before : P := x", "runs code"),
    "assumes": ("private axiom x : P\ntheorem assumes : P := x", "bypasses the kernel"),
    "opens": ("open Nat\ntheorem opens : P := x", "other than a private theorem"),
    "marks": ("@[simp] private theorem y : 1 = 1 := rfl\ntheorem marks : P := x", "other than"),
    "weakens": ("theorem weakens : True := trivial", "more than the proof"),
    "comments": ("theorem comments : P := x /-", "does not parse"),
    "wrong": ("theorem wrong : P := trivial", "the gate refused it"),
    "admits": ("theorem admits : P := (sorryAx _ false : P)", "the gate refused it"),
    "keeps": ("theorem keeps : P := id sorry", "it fills no hole"),
}
GOOD = "/-- Kept. -/\ntheorem good : 1 = 1 ∧ P := ⟨sorry, sorry⟩"
BROKEN = "theorem broken : P := trivial"


def test_a_patch_is_screened_and_gated(lone, monkeypatch):
    monkeypatch.chdir(lone.project.root)
    file, lines = lone.project.root / "A.lean", [f"theorem {n} : P := sorry" for n in PATCHES]
    file.write_text(
        "\n".join(["import Lean.Elab.Tactic.ElabTerm", "opaque P : Prop", *lines, BROKEN, GOOD])
    )
    before, lemma = file.read_text(), "private theorem one : 1 = 1 := rfl\n\n"
    texts = [(old, new) for old, (new, _) in zip(lines, PATCHES.values(), strict=True)]
    texts.append((GOOD, mended := lemma + GOOD.replace("sorry", "one", 1)))
    texts.append((BROKEN, f"theorem broken : P := by run_tac ({MARK})"))
    place = {"file": "A.lean", "line": 1}
    claims = Claims(
        holes=[
            HoleResult(**place, column=0, declaration=name, goal="⊢ P")
            for name in [*PATCHES, "good"]
        ],
        repairs=[
            place | {"declaration": "broken", "outcome": "repaired", "error": "Type mismatch"}
        ],
    )
    options = ProvingOptions(0.1, deep=DeepOptions("never"), cluster="127.0.0.1:1")
    run = Run("autoprove", lone, resolve(lone, file), options, Progress())
    [work] = run.state.works.values()
    work.offers = Offers(work.notes, [replacement_diff("A.lean", 1, *t) for t in texts], claims)
    summary = run.run()
    assert file.read_text() == before.replace(GOOD, mended) and not file.with_name("ran").exists()
    assert [(h.proof, h.outcome) for h in summary.holes if h.is_filled] == [("one", "conditional")]
    for name, (_, reason) in (PATCHES | {"broken": (None, "runs code")}).items():
        assert any(f"for {name} was turned down" in n and reason in n for n in summary.notes), name


def test_a_node_with_another_lean_is_unfit_but_one_on_another_platform_is_not(lone):
    version, lean = capabilities(lone.project)
    assert "commit" in lean and "linux" not in lean and "darwin" not in lean
    for wanted, lack in ((lean, None), ("Lean 4.1", f"it has {lean}, not Lean 4.1")):
        assert _lack(SimpleNamespace(capabilities=(version, wanted)), lone.project.root) == lack


def test_a_cluster_must_be_the_users_and_must_answer(folder):
    folder.write("A.lean", "example : True := sorry\n")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        refused = folder.leanwright("repair", f"--cluster={address}")
        assert refused.returncode == 4 and "no Ray cluster answers" in refused.stderr
        folder.write("leanwright.toml", f'cluster = "{address}"')
        refused = folder.leanwright("autoprove")
        assert refused.returncode == 2 and "cannot set cluster" in refused.stderr


@pytest.mark.parametrize("command", ["autoprove", "repair"])
def test_ray_is_not_asked_to_start_a_cluster(folder, command):
    folder.write("A.lean", "example : True := sorry\n")
    refused = folder.leanwright(command, "--cluster=local")
    assert refused.returncode == 2 and "use HOST:PORT" in refused.stderr


def test_one_machine_never_imports_ray(folder):
    code = "import sys, leanwright.commands.spreading.node; print(*sys.modules)"
    modules = folder.run(sys.executable, "-c", code).stdout.split()
    assert "leanwright.cluster.connection" in modules and "ray" not in modules
