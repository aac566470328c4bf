"""Work is counted, in Lean processes and calls of Lake, and must not grow with what is clean."""

import json
import weakref
from collections import Counter
from pathlib import Path

import pytest

from leanwright.commands.autoprove import autoprove
from leanwright.commands.check import check
from leanwright.commands.each_file import each_file
from leanwright.commands.goals import goals
from leanwright.commands.options import ProvingOptions
from leanwright.commands.repair import repair
from leanwright.commands.search import search
from leanwright.commands.summary import Progress
from leanwright.errors import BadInput
from leanwright.lean import workspace as pool
from leanwright.lean.driver_process import Driver
from leanwright.lean.import_graph import ImportGraph
from leanwright.lean.lake import Lake
from leanwright.lean.workspace import Workspace
from leanwright.search.library import Library
from leanwright.source import scan, text

LIBRARY = 'name = "case"\ndefaultTargets = ["L"]\n[[lean_lib]]\nname = "L"\nglobs = ["L.+"]\n'
CORE = "prelude\nimport Init.Core\n"
HOLE = "theorem {} (p : Prop) (h : p) : p := sorry\n"


@pytest.fixture
def work(monkeypatch):
    counts = Counter()
    for kind, owner, name in (("drivers", Driver, "__init__"), ("lakes", Lake, "run")):

        def counted(*arguments, kind=kind, real=getattr(owner, name), **options):  # noqa: B008
            counts[kind] += 1
            return real(*arguments, **options)

        monkeypatch.setattr(owner, name, counted)
    return counts


def build(folder, count):
    folder.write("lakefile.toml", LIBRARY)
    for n in range(count):
        above = f"import L.M{n // 4}\n" * bool(n)
        folder.write(
            f"L/M{n}.lean", f"prelude\n{above}theorem keep{n} (p : Prop) (h : p) : p := h\n"
        )
    folder.run("lake", "build", check=True)


@pytest.mark.slow
def test_clean_files_cost_no_process(folder, work):
    folder.write("L/Hole.lean", CORE + HOLE.format("t"))
    commands = {
        "goals": lambda w: len(goals(w).holes),
        "check": lambda w: len(check(w).diagnostics),
        "repair": lambda w: repair(w).holes_left,
        "search": lambda w: len(search(w, "keep1", limit=1).results),
        "autoprove": lambda w: len(autoprove(w, options=ProvingOptions(dry_run=True)).holes),
    }
    spent = []
    for count in (12, 24):
        build(folder, count)
        spent.append({})
        for name, command in commands.items():
            work.clear()
            with Workspace(folder.root, jobs=1) as workspace:
                assert command(workspace) == 1, name
            spent[-1][name] = dict(work)
    assert spent[0] == spent[1]
    assert all(0 < counts["drivers"] <= 5 for counts in spent[1].values()), spent


def test_a_build_hides_no_hole_and_no_error(folder, workspace):
    macro = 'macro "later" : tactic => `(tactic| sorry)\n'
    muted = "set_option warn.sorry false in\n" + HOLE.format("muted")
    files = {
        "Base": CORE + "def k := 1\n",
        "Macro": macro,
        "Hidden": "import L.Macro\ntheorem hidden : True := by later\n",
        "Cached": "import L.Macro\ntheorem cached : True := by later\n",
        "Muted": CORE + muted,
        "Warned": CORE + "def unused (n : Nat) := 1\n",
        "Edited": CORE,
        "Importer": "prelude\nimport L.Base\ntheorem one : k = 1 := rfl\n",
        "Dropped": CORE,
        "Good": CORE,
    }
    paths = {name: folder.write(f"L/{name}.lean", body) for name, body in files.items()}
    folder.write("lakefile.toml", LIBRARY)
    folder.run("lake", "build", check=True)
    folder.write("L/Edited.lean", CORE + "theorem wrong : False := rfl\n")
    folder.write("L/Base.lean", CORE + "def k := 2\n")
    listed = [f"L.{name}" for name in files if name != "Dropped"]
    folder.write(
        "lakefile.toml",
        LIBRARY.replace('["L.+"]', json.dumps(listed)).replace(
            'name = "L"', 'name = "L"\nroots = []'
        ),
    )
    trace = folder.root / ".lake/build/lib/lean/L/Cached.trace"
    trace.write_text(json.dumps(json.loads(trace.read_text()) | {"log": [], "synthetic": True}))

    def clean(**how):
        return {path.stem for path in workspace.clean_files(list(paths.values()), **how)}

    assert clean() == {"Good", "Warned", "Base"}  # Base has been built again, for its importer
    assert clean(silent=True) == {"Good", "Base"}


def test_many_holes_share_one_search_process_and_one_gate(folder, workspace, work):
    folder.write("A.lean", CORE + "".join(HOLE.format(f"t{n}") for n in range(30)))
    assert autoprove(workspace).sorries_after == 0
    assert work["drivers"] == 3


def test_only_open_files_keep_their_tables_of_theorems(folder, workspace, monkeypatch):
    monkeypatch.setattr(pool, "MAX_IDLE", 1)
    for n in range(5):
        folder.write(f"A{n}.lean", CORE + HOLE.format("t"))
    tables, make = weakref.WeakSet(), Library.__init__
    monkeypatch.setattr(Library, "__init__", lambda new, *on: tables.add(new) or make(new, *on))
    counts = []

    class Counting(Progress):
        def file_ended(self, file):
            counts.append(len(tables))

    assert autoprove(workspace, progress=Counting()).sorries_after == 0
    assert 0 < max(counts) <= 2


def test_a_name_is_looked_for_where_it_is_declared(folder, workspace, work):
    folder.write("A.lean", CORE + HOLE.format("Deep.wanted"))
    for n in range(3):
        folder.write(f"B{n}.lean", CORE + "-- see Deep.wanted\n")
    assert len(goals(workspace, "wanted").holes) == work["drivers"] == 1


def test_files_that_clash_are_searched_apart(folder, workspace):
    for name in "AB":
        folder.write(
            f"L/{name}.lean", f"{CORE}def same := '{name}'\ntheorem only{name} : True := ⟨⟩\n"
        )
    build(folder, 12)
    found = {lemma.name for lemma in search(workspace, "only", limit=100).results}
    assert found >= {"onlyA", "onlyB"}


def test_a_long_chain_of_imports_is_walked_in_order(workspace):
    files = [Path(f"{n}.lean") for n in range(5000)]
    graph = ImportGraph(files, {file: {files[n]} for n, file in enumerate(files[1:])})
    order = []
    each_file(workspace, files[::-2], order.append, graph)
    assert order == files[1::2]
    assert graph.importers_of(files[:1]) == set(files[1:])


def test_what_is_over_a_limit_is_refused_before_lean_starts(folder, workspace, work, monkeypatch):
    folder.write("Holes.lean", "example : True := sorry\n" * (text.MAX_SORRIES + 1))
    folder.write("Long.lean", " " * (text.MAX_BYTES + 1))
    for name, limit in (("Holes", "20,000 sorries"), ("Long", "20,000,000 bytes")):
        (failure,) = goals(workspace, f"{name}.lean").failures
        assert failure.exit_code == 2 and limit in failure.message
    monkeypatch.setattr(scan, "MAX_FILES", 1)
    with pytest.raises(BadInput, match="name a smaller folder"):
        goals(workspace)
    assert not work


def test_memory_caps_the_jobs_asked_for(folder, monkeypatch):
    assert "Memory allows" in folder.leanwright("check", "--jobs=100000").stderr
    limit = folder.write("memory.max", str(pool.LEAST_DRIVER_MEMORY))
    monkeypatch.setattr(pool, "CONTAINER_LIMITS", [limit])
    assert Workspace(folder.root, jobs=8).jobs == 1
