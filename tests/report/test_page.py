"""The page, in a real browser."""

import json
import shutil
from pathlib import Path

from prose_replies import CORRECT, EXPLORE, LEARN, PLAN, PURSUE, SCREEN, VERIFY, solved, stuck
from scripted_model import when

from leanwright.commands.autoprove import autoprove
from leanwright.commands.disprove import disprove
from leanwright.commands.golf import golf
from leanwright.commands.options import ProvingOptions
from leanwright.commands.refactor import refactor
from leanwright.commands.repair import repair
from leanwright.commands.report import report
from leanwright.commands.solve import solve
from leanwright.models import ModelChoice, Models
from leanwright.rounds.memory import Memory
from leanwright.state.counters import Counters
from leanwright.state.run_record import TreeLink, load_run, save_run, stored_runs

STORED = Path(__file__).parents[1] / "cases" / "stored-run"
PHONE = {"viewport": {"width": 360, "height": 700}}
MARKUP = '"><img src=x onerror=alert(1)></pre></code></title><script>alert(1)</script>'
FOREIGN = "img, iframe, link, object, [href]:not([href^='#']), [style], [onerror], script ~ script"


def fits(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def texts(scope, selector):
    return [text.strip() for text in scope.locator(selector).all_text_contents()]


def row(page, name):
    return page.locator(f"#items .row:has(.name:text-is('{name}'))")


def test_a_proving_run(lone, show):
    root = lone.project.root
    file = shutil.copy(STORED / "Sums.lean", root)
    summary = autoprove(lone, file, ProvingOptions(10))
    page = show(report(root).path, **PHONE)
    assert texts(page, "h1") == ["2 of 4 holes proved, 1 of 1 declaration mended"]
    assert texts(row(page, "small"), ".deleted") == ["sorry"]
    assert texts(row(page, "small"), ".kept")[0].startswith("theorem small")
    assert texts(row(page, "broken"), "mark") == ["add_com", "add_comm"]
    assert "xs := " in texts(row(page, "wrong"), ".witness")[0]
    deep = row(page, "sum_ok")
    assert texts(deep, ".added")[0].startswith("private theorem sumAcc")
    assert any("sumAcc" in name for name in texts(deep, ".tree li li li .goal.good > b"))
    assert any(leaf.startswith("stuck at") for leaf in texts(deep, ".leaf"))
    assert {"Checking at the gate", "Plans and lemmas"} <= set(texts(page, "#time th"))
    assert fits(page)
    record = load_run(stored_runs(root)[-1])
    assert record.seconds / 2 < sum(record.phases.values()) <= record.seconds + 0.01

    disprove(lone, next(f"{file}:{hole.line}" for hole in summary.holes if hole.witness))
    page = show(report(root).path)
    assert texts(page, "h1") == ["wrong: refuted"]
    assert "wrong_counterexample" in " ".join(texts(page, ".added"))
    assert page.locator(".witness").is_visible()


def test_a_repair(lone, show):
    root = lone.project.root
    (root / "B.lean").write_bytes(b"theorem t (h : 1 = n) : n = 1 := by\r\n  exact h")
    repair(lone, root / "B.lean")
    page = show(report(root).path)
    assert texts(page, "h1") == ["1 of 1 declaration mended"]
    assert texts(row(page, "t"), ".deleted") == ["exact h"]
    assert "Type mismatch" in row(page, "t").inner_text()


def test_a_golf_run(lone, show):
    root = lone.project.root
    (root / "C.lean").write_text(
        "theorem t (p : Prop) (h : p) : p := by\n  have k := h\n  exact h\n"
    )
    golf(lone, root / "C.lean")
    page = show(report(root).path)
    assert texts(page, "h1") == ["1 proof shortened"]
    assert "have k := h" in texts(row(page, "t"), ".deleted")
    assert "tokens" in row(page, "t").inner_text() and "heartbeats" in texts(page, "header")[0]


def test_a_refactoring(lone, show):
    root = lone.project.root
    proof = "  induction l with\n  | nil => rfl\n  | cons a l ih => rw [List.cons_append, ih]\n"
    (root / "C.lean").write_text(f"theorem t (l : List Nat) : l ++ [] = l := by\n{proof}")
    refactor(lone, root / "C.lean")
    page = show(report(root).path)
    assert texts(page, "h1") == ["1 of 1 change applied"]
    assert "induction l with" in texts(row(page, "t"), ".deleted")


def test_a_record_of_the_first_release(folder, show):
    shutil.copytree(STORED / "state", folder.root / ".leanwright")
    page = show(json.loads(folder.leanwright("report", "--json").stdout)["path"])
    assert texts(page, "h1") == ["2 of 4 holes proved, 1 of 1 declaration mended"]
    assert "exact h" in row(page, "small").inner_text()
    assert len(texts(row(page, "sum_ok"), ".tree .goal")) > 1
    assert "exact h" in texts(page, "#changes .added")


def test_a_problem_in_prose(folder, scripted, show):
    folder.write("data/p.md", "Show that $2 \\mid n^2 + n$.")
    proof = f"So\n\\[ \\frac{{n(n+1)}}{{2}} \\in \\mathbb{{N}} \\]\n{MARKUP} $\\text{{{MARKUP}}}$"
    denial = {"target_claim": "$n$ is even", "candidate_counterexample": "$n = 1$"}
    ideas = [
        {"summary": "Halve $n$", "subgoals": ["$n$ is even"]},
        {"summary": "By cases", "subgoals": ["$n(n+1)$ is even"]},
    ]
    halving = stuck("$n$ is even", "odd $n$") | {
        "counterexamples": [denial | {"status": "refuted"}]
    }
    replies = {
        EXPLORE: {"immediate_conclusions": []},
        PLAN: {"plans": ideas},
        SCREEN: (halving, stuck("$n(n+1)$ is even", MARKUP)),
        PURSUE: solved("$n(n+1)$ is even", proof),
        LEARN: {"common_failures": [], "implications_for_next_plans": []},
        VERIFY: CORRECT,
    }
    models = Models(folder.root, ModelChoice(scripted(when(replies)).name, cache=False))
    solve(folder.root, Path("data/p.md"), models)
    shutil.rmtree(folder.root / "results")
    page = show(report(folder.root).path, **PHONE)
    assert "Lean has not checked it" in page.locator("#blueprint .notice").inner_text()
    above, below = (page.locator("mfrac > *").nth(at).bounding_box() for at in (0, 1))
    assert above["y"] + above["height"] <= below["y"]
    assert MARKUP in page.locator(".blueprint").inner_text()
    assert texts(page, "#plans .leaf.bad math") == ["n=1", "n"]
    assert "Model calls: " in page.locator("#time").inner_text()
    assert page.locator(FOREIGN).count() == 0 and fits(page)


def test_text_stays_text_wherever_it_stands(folder, show):
    memory = Memory(folder.root / ".leanwright" / "memory")
    with TreeLink.around("p") as link:
        plan = {"plan_id": "1", "parent_plan_id": "1", "subgoals": [MARKUP + "!"]}
        plan |= dict.fromkeys(["goal", "plan_summary", "status"], MARKUP)
        memory.memory_append("p", "subgoals", plan)
        memory.memory_append("p", "subgoals", {"plan_summary": 3, "subgoals": {}})
    diff = f"--- a/{MARKUP}\n+++ b/{MARKUP}\n@@ {MARKUP}\n-{MARKUP}\n+{MARKUP} x\n"
    hole = dict.fromkeys(["file", "declaration", "outcome", "goal", "proof", "error"], MARKUP)
    hole |= {key: [MARKUP] for key in ("methods", "lemmas", "rests_on", "axioms")}
    hole |= {"diff": diff, "witness": {MARKUP: MARKUP}, "tried": {MARKUP: 1}, "seconds": 1}
    summary = {key: [MARKUP] for key in ("errors", "notes", "commits")}
    summary |= {"holes": [hole | {"tree": link.model_dump()}] * 2, "diff": diff}
    save_run(folder.root, MARKUP, Counters(), summary | {"next_step": MARKUP})
    page = show(report(folder.root).path, **PHONE)
    assert page.locator(FOREIGN).count() == 0
    assert texts(page, "#items .name") == [MARKUP] * 2 and MARKUP in texts(page, ".tree code")
    assert fits(page)


def test_the_policy_stops_what_escaping_might_miss(folder, browser):
    save_run(folder.root, "autoprove", Counters(), {})
    path = Path(report(folder.root).path)
    folder.write("a.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    planted = '<script>document.title = "ran"</script><img src="../../a.svg"></body>'
    path.write_text(path.read_text("utf-8").replace("</body>", planted), "utf-8")
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(path.as_uri())
        assert page.title() != "ran" and page.evaluate("document.images[0].naturalWidth") == 0


def test_a_thousand_holes_on_a_phone_by_day_and_night(folder, show):
    holes = [
        {"file": f"F{n // 40}.lean", "line": n, "declaration": f"Long.{'name' * 20}_{n}"}
        | {"goal": f"⊢ {n} = " + "x" * 300, "seconds": n, "outcome": "proved" if n % 10 else "open"}
        for n in range(1000)
    ]
    save_run(folder.root, "autoprove", Counters(), {"holes": holes})
    page = show(report(folder.root).path, **PHONE)
    shown = "[...document.querySelectorAll('#items .row')].filter(r => r.checkVisibility()).length"
    assert page.evaluate(shown) == 1000 and page.locator(".row[open]").count() == 0
    page.click("button[value=open]")
    assert page.evaluate(shown) == 100
    page.fill("input", "f3.lean")
    assert page.evaluate(shown) == 4 and texts(page, "output") == ["4 shown"]
    page.click("#time a")
    page.wait_for_selector("#item-999[open] dl")
    colours = "['backgroundColor', 'color'].map(name => getComputedStyle(document.body)[name])"
    for scheme, sign in (("light", 1), ("dark", -1)):
        page.emulate_media(color_scheme=scheme)
        ground, ink = (int(colour[4:].split(",")[0]) for colour in page.evaluate(colours))
        assert sign * (ground - ink) > 150
    assert fits(page)
