from case_files import each_case

from leanwright.commands.verify import verify


@each_case("gate")
def test_verdict(lone, case):
    original, candidate = (lone.project.root / name for name in ("Original.lean", "Case.lean"))
    original.write_bytes(case["original"].encode())
    candidate.write_bytes(case["candidate"].encode())
    verdict = verify(lone, candidate, original)
    assert verdict.accepted == case.get("accept", "reason" not in case), verdict.reasons
    assert case.get("reason", "") in "\n".join(verdict.reasons)


def test_compiled_code_is_accepted_only_when_allowed(lone):
    original, path = (lone.project.root / name for name in ("Original.lean", "Case.lean"))
    original.write_text("theorem t : 1 < 2 := sorry\n")
    path.write_text("theorem t : 1 < 2 := by native_decide\n")
    assert [verify(lone, path, original, allowed).accepted for allowed in (False, True)] == [
        False,
        True,
    ]
