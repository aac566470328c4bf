PAIR = "theorem pair (a b : Nat) : a + b = b + a ∧ a ≤ a + b := by\r\n  sorry\r\n-- end"


def fill(server, proof, text=PAIR, line=2, **others):
    server.write("Fill.lean", text)
    return server.call("fill_hole", file="Fill.lean", line=line, proof=proof, **others)


def test_search_closes_a_sketch_and_other_bytes_stay(server):
    filled = fill(server, "by\n  constructor\n  · exact Nat.add_comm a b\n  · sorry")
    [step] = filled["steps"]
    assert filled["outcome"] == "proved"
    proof = f"constructor\r\n  · exact Nat.add_comm a b\r\n  · {step['proof']}"
    assert server.read("Fill.lean") == PAIR.replace("sorry", proof)


def test_goals_that_a_proof_leaves_are_searched(server):
    filled = fill(server, "constructor -- two parts", dry_run=True)
    assert (filled["outcome"], len(filled["steps"])) == ("proved", 2)
    assert "+  constructor" in filled["diff"]
    assert server.read("Fill.lean") == PAIR


def test_a_false_step_is_named_and_nothing_is_written(server):
    filled = fill(server, "have h : a < b := by sorry\nsorry")
    assert filled["outcome"] == "open"
    assert "false" in filled["steps"][0]["note"]
    assert filled["sketch"].count("sorry") == 1
    assert server.read("Fill.lean") == PAIR


def test_bad_proofs_write_nothing(server):
    for proof, outcome in [
        ("rfl", "error"),
        ("exact (", "error"),
        ("exact pair a b", "error"),
        ("omega\ntheorem extra : True := trivial", "error"),
        ("exact sorryAx _ false", "rejected"),
        ("native_decide", "refused"),
        ("by_elab pure default", "refused"),
        ("set_option debug.skipKernelTC true in omega", "refused"),
    ]:
        filled = fill(server, proof)
        assert (proof, filled["outcome"]) == (proof, outcome)
        assert filled["messages"]
        assert server.read("Fill.lean") == PAIR


def test_a_term_is_conditional_on_an_unfinished_lemma(server):
    text = "theorem a : 1 = 2 := sorry\ntheorem b : 2 = 1 := sorry\ndef c : Nat := sorry\n"
    filled = fill(server, "a.symm", text, line=1, declaration="b")
    assert (filled["outcome"], filled["rests_on"]) == ("conditional", ["a"])
    assert "theorem b : 2 = 1 := a.symm\n" in server.read("Fill.lean")
    assert "data" in server.error("fill_hole", file="Fill.lean", line=3, proof="1")


def test_parallel_callers_all_keep_their_proofs(server):
    original = (
        "theorem one (p : Prop) : p → p := by\n  sorry\n\n"
        "theorem two (n : Nat) : n = n ∧ n ≤ n := ⟨sorry, sorry⟩\n\n"
        "theorem three (n : Nat) : n < n + 1 := by\n  sorry\n"
    )
    server.write("Shared.lean", original)
    server.write("Original.lean", original)
    holes = server.call("goals", target="Shared.lean")["holes"]
    proofs = ["intro first\nexact first", "have second := n\nrfl", "have third := n\nomega"]
    calls = [
        server.start("fill_hole", file="Shared.lean", line=h["line"], column=h["column"], proof=p)
        for h, p in zip(holes[:3], proofs, strict=True)
    ] + [server.start("autoprove", target="Shared.lean:7")]
    assert [call.result().content for call in calls if call.result().is_error] == []
    assert all(word in server.read("Shared.lean") for word in ("first", "second", "third"))
    assert server.call("verify", file="Shared.lean", against="Original.lean")["accepted"]


def test_long_proofs_on_one_line_can_arrive_right_to_left(server):
    server.write("Row.lean", "theorem two (n : Nat) : n = n ∧ n ≤ n := ⟨sorry, sorry⟩\n")
    for hole in reversed(server.call("goals", target="Row.lean")["holes"]):
        filled = server.call(
            "fill_hole", file="Row.lean", line=1, column=hole["column"], proof="have m := n\nomega"
        )
    assert filled["outcome"] == "proved"


def test_salvage_keeps_the_steps_that_check(server):
    proof = "constructor\n· rw [Nat.add_comm]\n· positivity"
    assert fill(server, proof)["outcome"] == "error"
    filled = fill(server, proof, salvage=True)
    assert (filled["outcome"], len(filled["steps"])) == ("proved", 1)
    assert "positivity" in filled["messages"][0] and "rw [Nat.add_comm]" in server.read("Fill.lean")
