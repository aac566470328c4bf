import psutil
from case_files import each_case

from leanwright.commands.try_tactics import try_tactics


def processes_in(folder):
    return [p for p in psutil.process_iter(["cwd"]) if p.info["cwd"] == str(folder)]


@each_case("runaway")
def test_it_is_stopped_and_the_next_tactic_is_answered(lone, case):
    path, text = lone.project.root / "Case.lean", case["text"]
    path.write_bytes(text.encode())
    line = text.count("\n", 0, text.rindex("sorry")) + 1
    tactics = [case["tactic"], "skip"]
    stopped, after = try_tactics(lone, f"{path}:{line}", tactics, 1, allow_native=True).attempts
    assert stopped.status in ("timeout", "crashed"), stopped
    assert after.status == "open"
    lone.close()
    assert not psutil.wait_procs(processes_in(path.parent), timeout=30)[1]
