import subprocess

import pytest

from leanwright.cli import guiding
from leanwright.commands.options import ProvingOptions
from leanwright.commands.summary import Summary
from leanwright.errors import FileChanged
from leanwright.invocation import parse
from leanwright.literature.blueprint import Item, written
from leanwright.state.run_record import stored_runs

TRUE = "theorem swap (a b : Nat) : a + b = b + a := sorry"
FALSE = "theorem below (n : Nat) : n - 1 < n := sorry"
MENDED = "theorem below (n : Nat) (h : 0 < n) : n - 1 < n := sorry"
HARD = "opaque secret : Nat\ntheorem hard : secret = 7 := sorry"
QUICK = ("--hole-time=1s", "--deep=never")
ATTEMPT = "--draft-mode=attempt"
SOURCE = ("--source=proof.md", "--out=Out.lean", *QUICK)


def outcomes(report):
    return [claim["outcome"] for claim in report["claims"]]


def git(*words):
    return subprocess.check_output(["git", *words], text=True)


@pytest.fixture
def blueprint(desk):
    items = [
        Item("lemma", "lem:1", "Sums commute.", "-"),
        Item("theorem", "thm:main", "Less.", "-"),
    ]
    desk.write("proof.md", written(items))


def test_formalize_proves_and_a_dry_run_writes_nothing(desk):
    words = (TRUE, "--output=file", "--out=A.lean", "--dry-run")
    report = desk.json("formalize", *words)
    assert (outcomes(report), report["verdict"], report["exit_code"]) == (["proved"], "passed", 0)
    assert "+theorem swap" in report["diff"] and not (desk.root / "A.lean").exists()
    assert report["cycles"] == 0, "the drafting step's own attempt proved it"
    assert not stored_runs(desk.root)


def test_golf_is_offered_when_the_first_attempt_proves_the_claim(desk, monkeypatch):
    monkeypatch.setattr("leanwright.cli.formalize_command.has_terminal", lambda: True)
    report = desk.json("formalize", TRUE, answers=["n"])
    assert (outcomes(report), report["cycles"]) == (["proved"], 0)
    assert "Shorten the new proofs?" in desk.said


def test_adjusting_makes_formalize_neither_commit_nor_stop_writing_its_copy(desk, monkeypatch):
    answers = iter(["adjust", "continue"])
    monkeypatch.setattr(guiding, "choose", lambda *_: next(answers))
    monkeypatch.setattr(guiding, "ask", lambda _: "--hole-time=7s")
    guide = guiding.TerminalGuide(parse("formalize", "claim --dry-run", desk.root))
    options = guide.goes_on(Summary(), ProvingOptions())
    assert (options.hole_time, options.commit, options.dry_run) == (7, False, False)


def test_rigor_and_strict_verification(desk):
    def judged(*words):
        report = desk.json("formalize", HARD, "--draft-mode=skeleton", *QUICK, *words)
        assert (outcomes(report), report["exit_code"]) == (["stated"], 1)
        assert report["cycles"] > 0
        return report["verdict"], "-- NOT VERIFIED: hard has no proof\ntheorem" in report["code"]

    assert judged("--rigor=sketch") == ("passed", True)
    assert judged("--rigor=sketch", "--verify=strict") == ("failed", True)


def test_an_axiom_needs_consent_a_test_and_a_ledger(desk, model, monkeypatch):
    monkeypatch.setattr("leanwright.cli.formalize_command.has_terminal", lambda: False)
    proposed = {
        "bad": "∀ n : Nat, n < 5",
        "sly": "1 = 1 := rfl axiom x : 1 = 2",
        "seven": "secret = 7",
    }
    listed = [{"name": n, "statement": s, "justification": "a table"} for n, s in proposed.items()]
    flag = model({"No proof of this": {"assumptions": listed}})
    words = (HARD, "--rigor=axiomatic", "--draft-mode=skeleton", *QUICK, flag)
    report = desk.json("formalize", *words, answers=["axioms", "yes"])
    assert (outcomes(report), report["verdict"]) == (["proved"], "passed")
    assert report["claims"][0]["axioms"] == ["seven"] and desk.said.count("Not offered") == 2
    ledger = "justification: a table\n-- scope: hard\n-- introduced by: a model; the user agreed"
    assert f"{ledger}\naxiom seven" in report["code"] and report["code"].count("axiom") == 1


def test_a_blueprint_goes_on_to_lean_is_redrafted_committed_and_resumed(desk, model, blueprint):
    for words in (["init", "-q"], ["config", "user.name", "A"], ["config", "user.email", "a@b.c"]):
        git(*words)
    flag = model({"## Redraft": MENDED, "Claim\n\ntheorem thm:main": FALSE, "": TRUE})
    report = desk.json("autoformalize", *SOURCE, "--claim-select=regex:.", ATTEMPT, flag)
    assert (report["cycles"], len(report["commits"])) == (0, 5)
    assert (outcomes(report), report["stop_reason"]) == (["proved", "proved"], "queue-empty")
    assert (report["drafts"], report["redrafts"], report["exit_code"]) == (2, 1, 0)
    assert "n := 0" in model.prompts[-1] and report["claims"][1]["earlier"][0]["status"] == "false"
    text = desk.read("Out.lean")
    assert text.count("-- draft: ") == 2 and text.count("theorem below") == 1
    subjects = [line.split()[0] for line in git("log", "--reverse", "--format=%s").splitlines()]
    assert subjects == ["draft:", "fill:", "draft:", "draft:", "fill:"]
    assert git("status", "--porcelain") == "?? proof.md\n"

    again = desk.json("autoformalize", *SOURCE, "--claim-select=regex:.")
    assert (outcomes(again), again["drafts"], desk.read("Out.lean")) == (["proved"] * 2, 0, text)


def test_the_other_policies_keep_the_statement(desk, model, blueprint):
    desk.write("Out.lean", mine := "-- mine\r\ndef one := 1\r\n")
    flag = model({"## Salvage": MENDED.replace("below", "below_salvaged"), "": FALSE})
    words = (*SOURCE, "--claim-select=named:main", flag)
    halted = desk.json("autoformalize", *words, "--statement-policy=preserve", "--rigor=checked")
    assert (outcomes(halted), halted["stop_reason"]) == (["false"], "user-stop")
    assert halted["verdict"] == "failed" and "NOT VERIFIED" not in halted["code"]

    # An earlier run drafted it, so even the default policy may not rewrite it.
    [claim] = desk.json("autoformalize", *words)["claims"]
    assert (claim["outcome"], claim["salvaged"]["outcome"]) == ("false", "proved")
    text = desk.read("Out.lean")
    assert text.startswith(mine) and "-- NOT VERIFIED: below is false\r\ntheorem below (" in text


def test_a_failed_claim_costs_only_itself_and_a_name_that_is_there_is_used(desk, model, blueprint):
    desk.write("Out.lean", mine := TRUE.replace("sorry", "Nat.add_comm a b"))
    flag = model({"Claim\n\nlemma": "theorem bad : x := sorry", "": TRUE})
    report = desk.json("autoformalize", *SOURCE, "--claim-select=regex:.", flag)
    assert (outcomes(report), desk.read("Out.lean")) == (["ill-formed", "proved"], mine)
    assert "already has swap" in report["notes"][0] and report["exit_code"] == 1


@pytest.mark.slow
def test_a_limit_ends_the_run(desk, model, blueprint):
    flag = model(
        {
            "": "def f : Nat → Nat\n  | 0 => 0\n  | n + 1 => f n\n"
            + HARD.replace("secret =", "f secret + secret =")
        }
    )
    words = (*SOURCE, "--claim-select=regex:.", "--dry-run", flag)
    for limit, reason in {
        "--max-cycles=1": "max-cycles",
        "--max-total-runtime=1s": "max-runtime",
    }.items():
        report = desk.json("autoformalize", *words, limit)
        assert (report["stop_reason"], report["claims_attempted"]) == (reason, 1)
    assert not (desk.root / "Out.lean").exists()


def test_autoprove_runs_the_same_loop(desk, model, blueprint):
    flag = model({"## Salvage": MENDED.replace("below", "below_salvaged"), "": TRUE})
    desk.write("Old.lean", f"namespace N\n{FALSE}\ndef later := 1\nend N\n")
    summary = desk.json("autoprove", "Old.lean", "--formalize=restage", *QUICK, flag)
    text = desk.read("Old.lean")
    assert summary["salvaged"] == ["N.below_salvaged"] and text.count("sorry") == 1
    assert text.index(FALSE) < text.index("below_salvaged") < text.index("def later")

    words = ("--formalize=auto", "--source=proof.md", "--claim-select=first", *QUICK, flag)
    assert outcomes(desk.json("autoprove", *words, "--formalize-out=New.lean")) == ["proved"]
    assert "theorem swap" in desk.read("New.lean")


def test_with_no_model_a_false_statement_is_still_salvaged(desk):
    desk.write("Old.lean", FALSE + "\n")
    summary = desk.json("autoprove", "Old.lean", "--formalize=restage", "--hole-time=10s")
    assert summary["salvaged"] == ["below_salvaged"] and desk.read("Old.lean").count("sorry") == 1


def test_adjacent_drafts_with_strict_checks_and_no_commits(desk, model, blueprint):
    git("init", "-q")
    warned = f'@[deprecated Nat (since := "2020")] abbrev N := Nat\n{FALSE.replace("Nat", "N")}'
    flag = model({"## Salvage": FALSE.replace("below", "below_salvaged"), "": (warned, FALSE)})
    words = ("--statement-policy=adjacent-drafts", "--draft-elab-check=strict", "--commit=never")
    report = desk.json("autoformalize", *SOURCE, "--claim-select=first", *words, flag)
    assert (outcomes(report), report["redrafts"], report["commits"]) == (["false"], 0, [])
    assert "deprecated" in model.prompts[1] and "abbrev" not in report["code"]
    assert report["notes"] == ["no weaker form of below was written: it is false at n := 0"]


def test_an_edit_made_during_the_run_is_kept(desk, model, blueprint):
    def edit_then_reply(_):
        desk.write("Out.lean", desk.read("Out.lean") + "-- mine\n")
        return {"lean": MENDED, "reading": ""}

    flag = model({"## Redraft": edit_then_reply, "": FALSE})
    with pytest.raises(FileChanged):
        desk.json("autoformalize", *SOURCE, "--claim-select=first", flag)
    assert desk.read("Out.lean").endswith("sorry\n-- mine\n")
