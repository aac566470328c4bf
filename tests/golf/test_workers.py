import json
from pathlib import Path

from leanwright.commands.run_dispatch import run_dispatch
from leanwright.source import baseline

CASES = (Path(__file__).parents[1] / "cases/run-contract.jsonl").read_text().splitlines()
[INLINE] = (c["record"] for c in map(json.loads, CASES) if c["name"] == "dispatch-inline")
EXACT = "theorem t (p : Prop) (h : p) : p ∨ p := by exact .inl h\n"
ASSUMED = """\
axiom add_swap (a b : Nat) : a + b = b + a
axiom oracle (p : Prop) : p

theorem small : 123 * 4 = 492 := by native_decide

theorem lazy (a : Nat) (h : 0 < a) : a ≠ 0 ∧ a + 1 = 1 + a := by
  constructor
  · exact oracle _
  · exact add_swap a 1
"""


def dispatched(path, worker, parameters, meanwhile=lambda: None):
    record = INLINE | {
        "target": path.name,
        "worker": worker,
        "parameters": parameters,
        "owned_files": [str(path)],
        "file_baseline": baseline.record([path]).to_json(),
    }
    meanwhile()
    return run_dispatch(json.dumps(record), hole_time=3)


def golfer(path, *targets, **more):
    parameters = {"search_mode": "off", "golfable_patterns": [], "candidate_targets": targets}
    return dispatched(path, "proof-golfer", parameters, **more)


def eliminator(path, *axioms, permission="edit"):
    return dispatched(path, "axiom-eliminator", {"axioms": axioms, "permission_level": permission})


def written(tmp_path, text):
    (path := tmp_path / "File.lean").write_text(text)
    return path


def test_the_golfer_writes_its_targets_and_advances_the_baseline(tmp_path):
    path = written(tmp_path, EXACT + EXACT.replace(" t ", " u "))
    handoff = golfer(path, "File.lean:2")
    assert (handoff.status, handoff.files_changed) == ("solved", (str(path),))
    assert path.read_text().count("by exact") == 1
    assert baseline.check(handoff.file_baseline.to_baseline()).result == "match"
    assert golfer(path, "File.lean:2").stop_reason == "queue-empty"


def test_the_golfer_writes_nothing_after_drift(tmp_path):
    path = written(tmp_path, EXACT)
    handoff = golfer(path, meanwhile=lambda: path.write_text(EXACT + "\n"))
    assert (handoff.stop_reason, path.read_text()) == ("operational-error", EXACT + "\n")


def test_axioms_are_proved_or_no_longer_used(tmp_path):
    path = written(tmp_path, ASSUMED)
    handoff = eliminator(path)
    text = path.read_text()
    assert text.startswith("theorem add_swap (a b : Nat) : a + b = b + a :=")
    assert "native_decide" not in text and text.count("oracle") == 1
    assert "  constructor\n" in text and "exact add_swap a 1" in text
    assert (handoff.status, handoff.failed_avenues) == (
        "stuck",
        ("File.lean: oracle is still an axiom",),
    )


def test_only_the_named_axioms_go_and_only_with_leave_to_edit(tmp_path):
    path = written(tmp_path, ASSUMED)
    handoff = eliminator(path, "native_decide", permission="read")
    assert (handoff.status, handoff.files_changed, path.read_text()) == ("solved", (), ASSUMED)
    removed = [line for line in handoff.artifacts[0].content.split("\n")[2:] if line[:1] == "-"]
    assert removed == ["-theorem small : 123 * 4 = 492 := by native_decide"]
