import subprocess

import pytest
from scripted_model import Status

from leanwright.errors import BadInput

TRUE = "theorem swap (a b : Nat) : a + b = b + a := sorry"
FALSE = "theorem below (n : Nat) : n - 1 < n := sorry"
BROKEN = "theorem swap (a : Nat) : a + b = b + a := sorry"
WARNED = '@[deprecated Nat (since := "2020")] abbrev N := Nat\ntheorem t (n : N) : n = n := sorry'
NOTES = "**Lemma 1.** Sums commute.\n\n**Theorem 2** (Drop). A predecessor is smaller.\n"


def outcome(report):
    return report["claims"][0]["outcome"], report["exit_code"]


def test_faults_and_objections_cost_one_attempt_each(desk, model):
    report = desk.json("draft", "sums commute", model({"": (Status(429), BROKEN, TRUE)}))
    assert outcome(report) == ("stated", 0) and "not that the statement" in report["caveat"]
    assert "Unknown identifier `b`" in model.prompts[2]
    assert report["usage"]["faults"][0]["cause"] == "rate-limit"
    assert [path.name for path in desk.root.iterdir()] == [".leanwright"]
    assert not list(desk.root.glob(".leanwright/drafts/*"))

    report = desk.json("draft", "sums commute", model({"": Status(401)}))
    assert outcome(report) == ("not-drafted", 4) and "key" in report["claims"][0]["note"]


def test_with_no_model_it_lists_claims_and_checks_what_is_already_lean(desk):
    desk.write("notes.md", NOTES)
    listed = desk.text("draft", "--source=notes.md")
    assert listed.exit_code == 2 and "--model" in listed.stdout
    assert "Lemma 1: Sums commute." in listed.stdout and "Theorem 2 (Drop)" in listed.stdout
    assert len(desk.json("draft", "--source=notes.md", "--claim-select=named:drop")["claims"]) == 1
    with pytest.raises(BadInput, match="needs a model"):
        desk.text("draft", "sums commute")
    report = desk.json("draft", FALSE)
    assert outcome(report) == ("false", 1) and "n := 0" in report["claims"][0]["note"]


def test_choosing_a_claim_and_what_the_model_is_told(desk, model):
    desk.write("notes.md", NOTES)
    desk.write("story.txt", "It is well known that sums commute.")
    found = {"claims": [{"title": "Sums", "text": "Sums commute."}]}
    flag = model({"List the": found, "Claim\n\nTheorem 2": FALSE, "": TRUE})
    assert "--claim-select" in desk.json("draft", "--source=notes.md", flag)["next_step"]
    assert outcome(desk.json("draft", "--source=notes.md", flag, answers=[2, "done"]))[0] == "false"
    assert desk.json("draft", "--source=story.txt", flag)["claims"][0]["name"] == "swap"
    desk.json("draft", "macro rules", "--source=notes.md", "--level=expert", "--intent=auto", flag)
    for said in ("Claim: macro rules", "A predecessor", "expert level", "how Lean is used"):
        assert said in model.prompts[-1]
    excerpt = desk.json("draft", "--source=gone.md", flag, answers=["Lemma 9. So.", "done"])
    assert excerpt["claims"][0]["claim"]["title"] == "Lemma 9"


def test_elab_check_decides_what_is_written(desk, model):
    def drafted(reply, *words):
        return outcome(desk.json("draft", "x", "--output=file", *words, model({"": reply})))[0]

    assert drafted(WARNED, "--out=A.lean", "--elab-check=strict") == "ill-formed"
    assert not (desk.root / "A.lean").exists()
    assert drafted(WARNED, "--out=A.lean") == "stated"
    assert drafted(BROKEN, "--out=new/B.lean") == "ill-formed" and "swap" in desk.read("new/B.lean")
    kept = desk.read("A.lean")
    with pytest.raises(BadInput, match="--overwrite"):
        drafted(TRUE, "--out=A.lean")
    for bad in (BROKEN, f"#eval 1\n{TRUE}"):
        drafted(bad, "--out=A.lean", "--overwrite")
    [fault] = desk.json("draft", "x", model({"": (bad, TRUE)}))["usage"]["faults"]
    assert fault["cause"] == "cheat" and "#eval" in fault["message"]
    assert desk.read("A.lean") == kept
    drafted(TRUE, "--out=A.lean", "--overwrite")
    assert desk.read("A.lean") == TRUE.replace(":= sorry", ":= by\n  sorry\n")


def test_scratch_and_the_mathlib_header(desk, monkeypatch):
    for words in (["init", "-q"], ["config", "user.name", "Emmy N"]):
        subprocess.run(["git", *words], check=True)
    report = desk.json("draft", TRUE, "--output=scratch")
    assert report["files_touched"][0].startswith(".scratch/lean4/draft-")
    assert ".gitignore" in report["notes"][0]

    code = f"import Init.Omega\nimport Init.Core\n{TRUE}"
    report = desk.json("draft", code, "--output=file", "--out=H.lean", "--mathlib-template")
    parts = ["Emmy N. All", "\nmodule\n", "public import Init.Core\npublic import Init.Omega\n"]
    places = [desk.read("H.lean").index(part) for part in [*parts, "/-!", "public section", "swap"]]
    assert places == sorted(places) and "mk_all" in report["notes"][0]
    monkeypatch.setenv("LEAN4_MATHLIB_INTENT", "yes")
    assert "module" in desk.json("draft", TRUE, "--output=file", "--out=I.lean")["code"]
    assert "header: on (LEAN4_MATHLIB_INTENT is yes)" in desk.said
    plain = desk.json("draft", TRUE, "--output=file", "--out=J.lean", "--no-mathlib-template")
    assert plain["code"].startswith("theorem")


def test_presentation(desk, model):
    def shown(*words):
        words = ("x", "--output=file", "--out=A.lean", "--overwrite", *words)
        return desk.text("draft", *words, model({"": TRUE})).stdout.partition("header")[2]

    informal, supporting, formal = (
        shown(),
        shown("--presentation=supporting"),
        shown("--intent=usage"),
    )
    assert "So it says." in informal and "a + b" not in informal
    assert "a + b" in supporting and "sorry" not in supporting
    assert formal.index("sorry") < formal.index("So it says.")


def test_attempt_and_the_offers_at_the_end(desk, model):
    desk.write("Mine.lean", "-- mine")
    answers = ["goal", "another", "use sums", "save", "Mine.lean", "save", "New.lean"]
    flag = model({"use sums": TRUE, "": FALSE})
    report = desk.json("draft", "x", "--mode=attempt", flag, answers=answers)
    assert outcome(report) == ("proved", 0) and "⊢ n - 1 < n" in desk.said
    assert desk.read("Mine.lean") == "-- mine" and "sorry" not in desk.read("New.lean")
