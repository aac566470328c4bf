import subprocess

import pytest
from scripted_model import Status

from leanwright.commands.learning.puzzles import tracks
from leanwright.commands.learning.steps import checked
from leanwright.errors import BadInput

FILE = "/-- Twice. -/\ndef double (n : Nat) := n + n\n\ntheorem two : double 1 = 2 := sorry\n"
GOOD = {"text": "One is one.", "code": "example : 1 = 1 := rfl"}
HOLED = {"text": "Later.", "code": "example : 1 = 1 := sorry"}
BAD = {"text": "One is two.", "code": "example : 1 = 2 := rfl"}
RUNS = {"text": "Run it.", "code": '#eval IO.FS.writeFile "ran" ""'}
LESSON = ("A.lean", "--intent=usage")


@pytest.fixture(autouse=True)
def file(desk):
    desk.write("A.lean", FILE)


def labels(lesson):
    return [step["label"] for step in lesson["steps"]]


def test_with_no_model_it_maps_declarations_and_searches_the_library(desk):
    def ground(*words):
        return desk.json("learn", *words)["ground"]

    lesson = desk.json("learn", "double")
    assert "needs a model" in lesson["notes"][0] and lesson["ground"]["mode"] == "repo"
    mapped = [(d["header"], d["has_hole"]) for d in lesson["ground"]["declarations"]]
    assert mapped == [("def double (n : Nat)", False), ("theorem two : double 1 = 2", True)]
    assert len(ground("double", "--scope=topic")["declarations"]) == 1
    found = ground("Nat.add_comm", "--mode=mathlib", "--scope=project")
    assert (found["scope"], found["library"][0]["name"]) == ("topic", "Nat.add_comm")
    assert "formalize" in ground("every sum is commutative")["notes"][0]

    subprocess.run(["git", "init", "-q"], check=True)
    desk.write(".gitignore", "B*.lean")
    desk.write("B.lean", "def b := 1\ndef c := := 2")
    assert "has an error" in ground("B.lean")["notes"][0]
    sizes = [len(ground(f"--scope={scope}")["declarations"]) for scope in ("changed", "project")]
    assert sizes == [2, 3]
    for number in range(50):
        desk.write(f"B{number}.lean", "")
    with pytest.raises(BadInput, match="52 files"):
        ground("--scope=project")


def test_steps_are_labelled_by_lean_and_only_checked_ones_are_saved(desk, scripted):
    tutor = scripted(Status(500), {"text": "Look.", "steps": [GOOD, BAD, RUNS, HOLED]})
    words = (*LESSON, f"--model={tutor.http}")
    lesson = desk.json("learn", *words, "--output=file", "--out=L.lean", "--level=beginner")
    assert labels(lesson) == ["verified", "unverified", "unverified", "partially-verified"]
    assert "def double" in tutor.prompts[1] and "beginner" in tutor.prompts[1]
    assert "1 = 1 := rfl" in desk.said and "scripted failure" in desk.said
    assert desk.read("L.lean").count("example") == 2 and not (desk.root / "ran").exists()

    strict = desk.json("learn", *words, "--verify=strict", "--presentation=informal")
    assert (labels(strict), strict["exit_code"]) == (["verified", "unverified"], 1)
    assert "example" not in desk.said


def test_a_source_is_the_tutors_material_and_overwrite_replaces_a_file(desk, scripted):
    desk.write("notes.md", "## Lemma 1\n\nEvery zebra is even.\n")
    tutor = scripted({"text": "Look.", "steps": [GOOD]})
    words = ("--source=notes.md", "--output=file", "--out=A.lean", f"--model={tutor.cmd}")
    with pytest.raises(BadInput, match="--overwrite"):
        desk.json("learn", *words)
    assert desk.read("A.lean") == FILE and not tutor.prompts
    desk.json("learn", *words, "--overwrite")
    assert "zebra" in tutor.prompts[0] and "Lemma 1" in desk.said
    assert GOOD["code"] in desk.read("A.lean") and "double" not in desk.read("A.lean")


def test_citing_an_unfinished_lemma_is_not_verified(folder, workspace):
    folder.write("lakefile.toml", 'name = "case"\n\n[[lean_lib]]\nname = "Lib"\n')
    folder.write("Lib.lean", "theorem open_one : 1 = 2 := sorry")
    step = checked(workspace, "", "import Lib\nexample : 1 = 2 := open_one")
    assert step.label == "partially-verified" and "open_one" in step.problem


def test_answers_are_held_back_and_the_profile_adapts(desk, scripted):
    turn = {"text": "Hm.", "question": "Why?", "answer": "Because."}
    tutor = scripted(turn | {"suggested_level": "beginner", "misunderstanding": "Minus"})

    def lesson(*words):
        words = (*LESSON, "--style=socratic", f"--model={tutor.http}", *words)
        return desk.json("learn", *words, answers=["first", "second", ""])["profile"]["level"]

    assert lesson("--interactive") == "beginner"
    assert desk.said.index("You (") < desk.said.index("Because.")
    assert ["beginner level" in prompt for prompt in tutor.prompts] == [False, False, True]
    assert ["twice shown" in prompt for prompt in tutor.prompts] == [False, False, True]
    assert lesson("--adaptive=off") == lesson("--level=intermediate") == "intermediate"
    assert desk.said.index("Because.") < desk.said.index("You (")


def test_an_exercise_ends_with_a_checked_solution(desk, scripted):
    puzzle = tracks()["nng-like"][0].model_dump()
    tutor = scripted(
        *({"text": "Try.", "exercise": puzzle | s} for s in ({}, {"solution": "skip"}))
    )
    words = (*LESSON, "--style=exercise", f"--model={tutor.http}")
    assert labels(desk.json("learn", *words)) == ["verified"]
    assert labels(desk.json("learn", *words)) == [] and "was dropped" in desk.said


def test_every_level_of_every_track_has_a_solution(lone):
    for levels in tracks().values():
        assert 5 <= len(levels) <= 10
        step = checked(lone, "", "\n".join(level.with_proof(level.solution) for level in levels))
        assert step.label == "verified", step.problem


def test_the_game_needs_a_track_and_leaves_unplayed_levels_as_holes(desk):
    with pytest.raises(BadInput, match="--track"):
        desk.json("learn", "--style=game")
    lesson = desk.json("learn", "--style=game", "--track=proofs-reintro", "--output=scratch")
    assert desk.read(lesson["files_touched"][0]).count("sorry") == len(tracks()["proofs-reintro"])
    assert "not played" in lesson["notes"][0]
