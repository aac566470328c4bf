import time

import psutil
import pytest

USER = "import Lib\ntheorem t : value = 1 := by\n  sorry\n"
TRUE = "example : True := by\n  sorry\n"


def test_no_answer_is_stale(lake_server):
    server = lake_server
    server.write("Lib.lean", "import Lib.Base\n")
    server.write("Lib/Base.lean", "def value := 1\n")
    server.write("User.lean", USER)
    assert server.statuses("User.lean", 3, "rfl") == ["closed"]
    warm = server.drivers()

    server.write("User.lean", USER.replace("= 1", "= 2"))
    assert server.statuses("User.lean", 3, "rfl") == ["error"]
    assert server.drivers() == warm

    server.write("Lib/Base.lean", "def value := 2\n")
    assert server.statuses("User.lean", 3, "rfl") == ["closed"]

    assert server.call("goals", target="User.lean")["holes"][0]["goal"] == "⊢ value = 2"
    option = "leanOptions = { pp.numericTypes = true }\n"
    server.write("lakefile.toml", option + server.read("lakefile.toml"))
    assert server.call("goals", target="User.lean")["holes"][0]["goal"] == "⊢ value = (2 : Nat)"


def test_checks_and_attempts_elaborate_only_what_follows_an_edit(server):
    log = server.root / "elaborations"
    start = (
        '#eval do (← IO.FS.Handle.mk "elaborations" .append).putStr "x"\ndef a := 1\ndef b := 2\n'
    )
    for number in range(3):
        server.write("Edited.lean", start + f"example : {number} < 5 := by\n  sorry\n")
        assert server.statuses("Edited.lean", 5, "decide") == ["closed"]
        assert len(server.call("check", target="Edited.lean")["diagnostics"]) == 1
    assert log.read_text() == "xx"  # once for each of the two drivers


def test_a_dead_driver_is_replaced(server):
    server.write("Plain.lean", TRUE)
    assert server.statuses("Plain.lean", 2, "trivial") == ["closed"]
    for driver in server.drivers():
        driver.kill()
    until(lambda: not server.drivers())
    assert server.statuses("Plain.lean", 2, "trivial") == ["closed"]


def until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    raise AssertionError("it never happened")


def start_endless_check(server):
    """Returns the call, and the driver once it is running the file's endless loop."""
    marker = server.root / "pid"
    marker.unlink(missing_ok=True)
    loop = '#eval show IO Unit from do\n  IO.FS.writeFile "pid" s!"{← IO.Process.getPID}"\n'
    server.write("Endless.lean", loop + "  repeat IO.sleep 50\n")
    call = server.start("check", target="Endless.lean")
    until(lambda: marker.exists() and marker.read_text())
    return call, psutil.Process(int(marker.read_text()))


def test_cancelling_stops_lean(server):
    server.write("Plain.lean", TRUE)
    call, driver = start_endless_check(server)
    assert server.statuses("Plain.lean", 2, "trivial") == ["closed"]
    call.cancel()
    until(lambda: not driver.is_running())
    (server.root / "Endless.lean").unlink()
    assert server.statuses("Plain.lean", 2, "trivial") == ["closed"]


def test_a_driver_that_dies_in_a_call_is_an_error(server):
    call, driver = start_endless_check(server)
    driver.kill()
    result = call.result()
    (server.root / "Endless.lean").unlink()
    assert result.is_error
    assert "Lean crashed" in result.content[0].text
    assert "call again" in result.content[0].text


@pytest.mark.slow
def test_five_thousand_calls_leave_memory_and_work_level(server):
    server.write("Plain.lean", TRUE)
    server.statuses("Plain.lean", 2, "skip")
    drivers = server.drivers()
    processes = [server.process, *drivers]

    def thousand():
        """Processor time, unlike waiting, does not depend on the machine's load."""
        before = sum(sum(process.cpu_times()[:2]) for process in processes)
        for number in range(1000):
            assert server.statuses("Plain.lean", 2, f"have h{number} := True.intro") == ["open"]
        after = sum(sum(process.cpu_times()[:2]) for process in processes)
        return after - before, sum(process.memory_info().rss for process in processes)

    work, memory = zip(*(thousand() for _ in range(5)), strict=True)
    print(work, memory)
    assert server.drivers() == drivers
    assert memory[-1] - memory[0] < 8 * 2**20
    assert min(work[-2:]) < 2 * max(work[:2])
