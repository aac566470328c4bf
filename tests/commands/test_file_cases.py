import json
import re
import subprocess

from case_files import each_case

from leanwright.commands.autoprove import autoprove
from leanwright.commands.goals import goals
from leanwright.commands.options import ProvingOptions

HOLE = re.compile(r"\s*(?:\bby\s+)?(?:\bexact\s+)?\b(?:sorry|admit)\b")


@each_case("files")
def test_holes_are_filled_and_all_else_is_kept(lone, case):
    path, before = lone.project.root / "Case.lean", case["text"]
    path.write_bytes(before.encode())
    listed = goals(lone, path)
    assert (len(listed.holes), listed.errors) == (case["holes"], [])

    summary = autoprove(lone, path, ProvingOptions(hole_time=10))
    after = path.read_bytes().decode()
    if case.get("solution", "") is None:
        assert after == before and summary.exit_code
        return
    left = case.get("left", 0)
    assert summary.sorries_after == left, [hole for hole in summary.holes if not hole.is_filled]
    assert summary.exit_code == bool(left)
    assert re.fullmatch(".+".join(map(re.escape, HOLE.split(before))), after, re.S)
    assert after.count("\r\n") == after.count("\n") * ("\r\n" in before)
    plain = subprocess.run(["lean", "--json", path], capture_output=True, text=True)
    said = [json.loads(line) for line in plain.stdout.splitlines() if line.startswith("{")]
    assert not plain.returncode, said
    assert sum(message["kind"] == "hasSorry" for message in said) == left
