import json
import os
import re
from contextvars import copy_context
from pathlib import Path
from xml.etree import ElementTree

import pytest

from leanwright.commands.report import list_runs, report
from leanwright.errors import BadInput
from leanwright.lean.cancel import Workers
from leanwright.report.diffs import file_diffs
from leanwright.report.plan_tree import PlanTree
from leanwright.report.prose import markdown
from leanwright.rounds.memory import Memory
from leanwright.source.diff import diff_of_edits, unified_diff
from leanwright.source.text import Edit, Source
from leanwright.state.counters import Counters
from leanwright.state.phases import phase, phase_seconds, timed
from leanwright.state.run_record import TreeLink, save_run, stored_runs


def parsed(text):
    return ElementTree.fromstring(f"<div>{markdown(text).replace('<br>', '')}</div>")


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("$a_1 * b_2$ and \\(c < d\\)", ["a1*b2", "c<d"]),
        ("so\n$$\nx\n- y\n=\nz\n$$\nand \\[ \\mathbb{RZ} \\mathbf{v} \\]", ["x−y=z", "ℝℤ𝐯"]),
        ("$$\\begin{aligned}a&=b\\\\[2pt]&=c\\end{aligned}$$", ["a=b=c"]),
        ("| a | b |\n|--:|---|\n| $|x|$ | 2 |", ["|x|"]),
        ("`$a$` costs \\$5, or $6 to $7\n```\n$b$\n```", []),
        ("$\\def\\a{\\a\\a}\\a$ $\\frac{$ $\\unicode{x110000}$", []),
    ],
)
def test_formulas(text, formulas):
    assert ["".join(math.itertext()) for math in parsed(text).iter("math")] == formulas


@pytest.mark.parametrize(
    "text",
    [
        "<b onclick=x>a</b> [a](x.html) ![a](x.png) <file:///x> [a]\n\n[a]: x.html",
        '```a"onclick="x\ncode\n```',
        "$\\text{<img src=x>} \\text{&#x3C;b&#x3E;} \\unicode{x3C}b\\unicode{x3E}$",
        "$\\href{javascript:x}{a} \\style{position:fixed}{b} \\class{notice}{c}$",
        '$\\color{" onclick="x}{a} \\hspace{9999em} \\operatorname{<b>} \\raise{99em}{a}$',
    ],
)
def test_no_markup_gets_through(text):
    for element in parsed(text).iter():
        assert re.fullmatch("div|p|pre|code|span|m[a-z]+", element.tag)
        assert set(element.attrib.values()) <= {"formula", "inline", "tex", "false"}


def test_the_diff_of_an_edit_is_the_files():
    source = Source(Path("A.lean"), "".join(f"-- line {n}\n" for n in range(30)) + "end")
    for start in (0, 15, 200, len(source.text) - 2):
        edits = [Edit(start, start + 2, "x\ny")]
        diff = diff_of_edits(source, edits, "A.lean")
        assert diff == unified_diff(source, source.edited(edits), "A.lean")
        assert [(each.file, each.count("deleted")) for each in file_diffs(diff)] == [("A.lean", 1)]


def test_parallel_and_nested_phases_share_the_clock():
    now = [0]

    @phase("gate")
    def judge():
        now[0] += 4

    with timed(lambda: now[0]), Workers(1) as workers:
        now[0] += 100
        beside = copy_context()
        with phase("search"):
            now[0] += 1
            workers.submit(judge).result()
            beside.run(judge)
        assert phase_seconds() == {"search": 3, "gate": 6}


def test_a_tree_holds_one_run_and_keeps_the_proof_when_pruned(tmp_path):
    memory = Memory(tmp_path)

    def plan(name, goal, parent, status):
        record = {"plan_id": name, "plan_summary": name, "goal": goal, "parent_plan_id": parent}
        memory.memory_append("p", "subgoals", record | {"status": status})

    plan("earlier", "main", "", "failed")
    with TreeLink.around("p") as link:
        for number in range(20):
            plan(f"astray {number}", "main", "", "failed")
        plan("induct", "main", "", "screened")
        plan("simplify", "helper", "induct", "solved")
        plan("induct", "main", "", "solved")
    tree = PlanTree(memory, link)
    tree.prune(3)
    assert list(tree.roots["main"].plans) == ["astray 0", "induct"] and tree.plans_left_out == 19
    assert tree.roots["main"].plans["induct"].lemmas["helper"].is_solved


def test_choosing_a_run(folder):
    assert "no stored run" in folder.leanwright("report").stderr
    for command, started in (("autoprove", 1e9), ("prove", 1e9 + 0.5), ("repair", 2e9)):
        save_run(folder.root, command, Counters(started=started), {})
    first, _, _ = stored_runs(folder.root)
    assert report(folder.root).command == "repair"
    assert report(folder.root, first.stem).command == report(Path(), first).command == "autoprove"
    for run, said in (("2001", "2 runs begin"), ("7", "no run begins")):
        with pytest.raises(BadInput, match=said):
            report(folder.root, run)
    folder.write("A.lean", "kept")
    assert folder.leanwright("report", "-o", "A.lean").returncode == 2
    assert folder.read("A.lean") == "kept"
    folder.write("browse", '#!/bin/sh\necho "$1" > shown\n').chmod(0o755)
    folder.leanwright(
        "report", "--open", "-o", "run.html", env=os.environ | {"BROWSER": "./browse"}
    )
    assert folder.read("shown").strip() == (folder.root / "run.html").as_uri()
    assert folder.leanwright("report", "--list").stdout.split()[1] == "repair"


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"schema": "leanwright-run/v2"}, "upgrade leanwright"),
        ({"schema": None}, "its schema is not"),
        ({"counters": {"started": 1e300}}, "counters.started"),
        ({"summary": {"holes": [{}]}}, "holes.0.file"),
        ({"command": "repair", "summary": {"declarations": 3}}, "no run's record"),
        (None, "not JSON"),
    ],
)
def test_a_damaged_record(tmp_path, change, said):
    save_run(tmp_path, "autoprove", Counters(), {})
    [path] = stored_runs(tmp_path)
    path.write_text(json.dumps(json.loads(path.read_text()) | change) if change else "{")
    with pytest.raises(BadInput, match=said):
        report(tmp_path)
    assert list_runs(tmp_path).runs[0].headline == "cannot be read"
