KNOWN = """\
theorem twice (l : List Nat) : l.reverse.reverse = l := by
  induction l with
  | nil => rfl
  | cons a l ih => rw [List.reverse_cons, List.reverse_append, ih]; rfl
"""


def test_refactor_writes_only_what_is_named_and_golf_goes_on_from_there(server):
    server.write("Golfing.lean", KNOWN)
    [change] = server.call("refactor", target="Golfing.lean")["plan"]
    assert "no change" in server.error("refactor", target="Golfing.lean", apply=["Other.lean:1:0"])
    assert server.read("Golfing.lean") == KNOWN
    server.call("refactor", target="Golfing.lean", apply=[change["id"]])
    golfed = server.call("golf", target="Golfing.lean", search="off")
    assert golfed["after"]["tokens"] < golfed["before"]["tokens"]
    assert server.read("Golfing.lean").endswith(":=\n  List.reverse_reverse l\n")
