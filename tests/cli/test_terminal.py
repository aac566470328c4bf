"""The guided commands at a real terminal, and every command with none."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pexpect
import pytest

from leanwright.cli.main import COMMANDS

EASY = "theorem {} (n : Nat) : n ≤ n + 1 := sorry\n"
HARD = "opaque P : Prop\ntheorem hard : P := sorry\n"
FALSE = "theorem strict (n : Nat) : 0 < n := sorry\n"


def converse(session, *exchanges):
    """Each exchange is what must appear, in order, and last the answer to type."""
    for *texts, answer in exchanges:
        for text in texts:
            session.expect_exact(text)
        session.sendline(answer)


def ending(session):
    session.expect(pexpect.EOF)
    session.close()
    assert "Traceback" not in session.before
    return session.exitstatus, session.before


@pytest.fixture
def lone_files(folder, git):
    def commit(**files):
        (folder.root / "lakefile.toml").unlink()
        for name, text in files.items():
            folder.write(f"{name}.lean", text)
        git("add", ".")
        git("commit", "-qm", "start")

    return commit


def test_prove_shows_goals_and_diffs_and_asks_before_each_step(folder, git, lone_files, terminal):
    lone_files(A=EASY.format("a"), B=EASY.format("b") + HARD, C=EASY.format("c"))
    session = terminal("prove", "--jobs=1", "--hole-time=2s")
    converse(
        session,
        ("Show a plan", ""),
        ("Who reviews?", "internal"),
        ("Plan for cycle 1", "⊢ n ≤ n + 1", "Go by this plan?", "y"),
        ("-theorem a", "+theorem a", "Commit as `fill: a", "(yes, yes-all, no, never)", "no"),
        ("Commit as `fill: b", "yes-all"),
        ("review of A.lean", "⊢ P", "Filled 3 of 4", "(continue, stop, adjust)", "adjust"),
        ("Flags", "--dry-run"),
        ("--dry-run cannot change", "Next", "adjust"),
        ("Flags", "--planning=off --hole-time=1s --golf=never"),
        ("--planning: off", "Next", "continue"),
        ("stuck", "A new plan", "Go by this plan?", "y"),
        ("Stopped: queue-empty", "Files touched", "checkpoint?", "y"),
    )
    assert ending(session)[0] == 1
    subjects = [subject.split(" - ")[0] for subject in git("log", "--format=%s").splitlines()]
    assert subjects == ["checkpoint(lean4): A.lean", "fill: c", "fill: b", "start"]


def test_prove_adds_siblings_to_a_false_theorem_and_takes_an_outside_review(
    folder, git, lone_files, terminal
):
    lone_files(A=FALSE)
    by_severity = {"error": 0, "warning": 0, "advisory": 0, "hint": 0, "style": 0}
    summary = {"total_suggestions": 0, "by_severity": by_severity}
    answer = {"version": "2.0", "suggestions": [], "summary": summary, "error": "out of office"}
    folder.write("answer.json", json.dumps(answer))
    session = terminal("prove", "A.lean", "--planning=off", "--review-source=external")
    converse(
        session,
        ("Take this to your reviewer", "⊢ 0 < n", "their answer", "answer.json"),
        ("out of office", "may be false", "Next action: redraft", "Go by this plan?", "n"),
        ("add strict_counterexample and strict_salvaged?", "y"),
        ("+theorem strict_salvaged (n : Nat) : 0 ≤ n", "Commit as `disprove: strict_", "never"),
    )
    session.expect_exact("[continue]: ")
    time.sleep(1)  # a signal that comes just before Python starts to read is not seen until Enter
    session.sendintr()
    converse(session, ("Stopped: user-stop", "Salvaged: strict_salvaged", "checkpoint?", "n"))
    assert ending(session)[0] == 1 and git("log", "--format=%s") == "start\n"


def test_cleanup_deletes_only_what_is_agreed(folder, terminal):
    names = ["cycles/a", "memory/b", "runs/c", "stuck/d"]
    paths = [folder.write(f".leanwright/{name}", "") for name in names]
    session = terminal("diagnose", "cleanup", "--apply")
    converse(session, ("cycles", "y"), ("memory", "n"), ("runs", "q"))
    assert ending(session)[0] == 0
    assert [path.exists() for path in paths] == [False, True, True, True]
    converse(session := terminal("diagnose", "cleanup", "--apply"), ("memory", "a"))
    assert ending(session)[0] == 0 and not any(path.exists() for path in paths)


def test_a_review_of_the_project_is_confirmed_first(folder, lone_files, terminal):
    lone_files(A=EASY.format("a"))
    converse(session := terminal("review", "--scope=project"), ("every file", "y"))
    status, said = ending(session)
    assert status == 1 and "Scope: project" in said


# What takes each command as far as a question. With no file named, the rest end at once.
ASKING = {
    "prove": (["A.lean"], 2, "leanwright autoprove"),
    "autoprove": (["A.lean", "--commit=ask", "--deep=ask", "--golf=prompt"], 1, "is false"),
    "disprove": (["A.lean:1"], 0, "REFUTED"),
    "review": (["--scope=project"], 2, "at a terminal"),
    "diagnose": (["cleanup", "--apply"], 0, "nothing was deleted"),
    "refactor": (["A.lean"], 1, "sorry"),
    "draft": (["zero is least", "--model=MODEL"], None, "theorem strict"),
    "formalize": (["zero is least", "--draft-mode=skeleton", "--model=MODEL"], 1, "false"),
    "learn": (["--style=game"], None, "track"),
    "setup": (["--if-missing"], 0, ""),
}
SERVES_STDIN = {"mcp"}


@pytest.mark.parametrize("command", sorted(COMMANDS.keys() - SERVES_STDIN))
def test_with_no_terminal_nothing_waits(folder, scripted, command):
    """Its stdin stays open and silent, so any read would hang."""
    words, code, said = ASKING.get(command, ([], None, ""))
    (folder.root / "lakefile.toml").unlink()
    if words:
        model = scripted({"lean": FALSE, "reading": "So it says."})
        words = [word.replace("MODEL", model.cmd) for word in words]
        folder.write("A.lean", FALSE)
        folder.write(".leanwright/memory/kept", "")
    program = Path(sys.executable).with_name("leanwright")
    with open(folder.root / "output", "w+") as output:  # noqa: PTH123
        pipes = {"stdin": subprocess.PIPE, "stdout": output, "stderr": output}
        with subprocess.Popen([program, command, *words], start_new_session=True, **pipes) as run:
            try:
                assert code in (run.wait(300), None)
            finally:
                run.kill()
    assert said in folder.read("output") and "Traceback" not in folder.read("output")


def test_formalize_offers_to_redraft_a_false_statement(terminal, lone_files, folder, scripted):
    lone_files(Other="")
    statements = FALSE, EASY.format("weak")
    model = scripted(*({"lean": text, "reading": "So it says."} for text in statements))
    words = "zero is least", "--output=file", "--out=A.lean", "--draft-mode=skeleton"
    session = terminal("formalize", *words, "--golf=never", f"--model={model.cmd}")
    converse(
        session,
        ("false at n := 0", "looks wrong", "redraft"),
        ("What should differ", "allow equality"),
        ("theorem weak", "Go by this plan?", "y"),
    )
    code, said = ending(session)
    assert code == 0 and "Rigor checked: passed" in said and "matches the prose" in said
    assert "allow equality" in model.prompts[1]
    assert "sorry" not in folder.read("A.lean") and "strict" not in folder.read("A.lean")


def test_the_game_gives_more_help_after_each_failure(terminal, lone_files):
    lone_files(Other="")
    session = terminal("learn", "--style=game")
    converse(
        session,
        ("Which track", "nng-like"),
        ("Level 1 of 5", "Your proof", "sorry"),
        ("Hint: Both sides", "Your proof", "skip"),
        ("Hint: Try", "Your proof", "exact 0"),
        ("[verified] The answer", "A variation", "Level 2", "Your proof", "subst h; rfl"),
        ("Lean accepts it", "Level 3", "Your proof", ""),
    )
    assert ending(session)[0] == 0
