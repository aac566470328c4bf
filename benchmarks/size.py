"""How processor time and memory grow with the size of a project, and of a file.

Usage: size.py FOLDER [--files 200 2000] [--holes 100 1000] [--only autoprove goals ...]
FOLDER keeps the built projects, so that a second run does not build them again.
"""

import argparse
import json
import resource
import shutil
import subprocess
import sys
from pathlib import Path

LAKEFILE = 'name = "big"\ndefaultTargets = ["Big"]\n[[lean_lib]]\nname = "Big"\nglobs = ["Big.+"]\n'
BLOCK = """\
/-- Adds {n}. -/
def add{n} (a : Nat) : Nat :=
  a + {n}

theorem add{n}_eq (a : Nat) :
    add{n} a = a + {n} :=
  rfl

theorem add{n}_swap (a b : Nat) (h : a = b) :
    add{n} b = add{n} a := by
  subst h
  rfl

/-- What is left to prove. -/
theorem bound{n}
    (a b : Nat)
    (h : a + {n} < b) :
    {claim} := by
  {proof}

"""
MEASURED = """\
import atexit, json, resource, sys
started = []
sys.addaudithook(lambda event, args: event == "subprocess.Popen" and started.append(str(args[1])))

@atexit.register
def tell():
    own, rest = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    counts = [sum(mark in words for words in started) for mark in ("/drivers/", "/bin/lake")]
    seconds = [used.ru_utime + used.ru_stime for used in (own, rest)]
    print(json.dumps([*seconds, own.ru_maxrss, rest.ru_maxrss, *counts]), file=sys.stderr)

from leanwright.cli.main import main
main()
"""
HEADINGS = "Python CPU s | Children CPU s | Python MB | Largest child MB | Drivers | Lakes"


def module(number: int) -> str:
    """Files form a tree. All are tiny but one in fifty, which has a hole or a broken proof."""
    above = (number - 1) // 2
    parent = f"import Big.M{above - (above % 50 == 49)}\n" * bool(number)
    if number % 50 == 49:
        proof = "sorry" if number % 100 == 49 else "omega\n  rfl"
        return parent + BLOCK.format(n=number, claim="a < b + 1", proof=proof)
    return f"prelude\n{parent}theorem keep{number} (p : Prop) (h : p) : p := h\n"


def git(folder: Path, *words: str) -> None:
    subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True)


def project(folder: Path, files: dict[str, str]) -> Path:
    if not (folder / ".git").exists():
        for name, text in {**files, "lakefile.toml": LAKEFILE, ".gitignore": ".lake\n"}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        if (folder / "Big").exists():
            subprocess.run(["lake", "build"], cwd=folder, capture_output=True)  # some files fail
        git(folder, "init")
        git(folder, "config", "user.name", "Benchmark")
        git(folder, "config", "user.email", "benchmark@example.invalid")
        git(folder, "add", ".")
        git(folder, "commit", "-m", "start")
        git(folder, "tag", "start")
    return folder


def measure(base: Path, size: str, words: list[str], expected: tuple[int, str, int]) -> None:
    """`expected` is the exit code, a list in the result, and that list's length."""
    git(base, "reset", "--hard", "start")
    shutil.rmtree(base / ".leanwright", ignore_errors=True)
    command = [sys.executable, "-c", MEASURED, *words, "--json"]
    command += ["--jobs=1"] * (words[0] != "verify")
    ran = subprocess.run(command, cwd=base, capture_output=True, text=True)
    found = ran.returncode, expected[1], len(json.loads(ran.stdout).get(expected[1], "?"))
    if found != expected:
        sys.exit(f"{words} gave {found}, not {expected}:\n{ran.stderr[-2000:]}")
    own, rest, own_kb, rest_kb, drivers, lakes = json.loads(ran.stderr.splitlines()[-1])
    cells = f"{own:.1f} | {rest:.1f} | {own_kb >> 10} | {rest_kb >> 10} | {drivers} | {lakes}"
    print(f"| `{words[0]}` | {size} | {cells} |", flush=True)


def many_files(folder: Path, count: int, only: list[str]) -> None:
    base = project(folder / f"files{count}", {f"Big/M{n}.lean": module(n) for n in range(count)})
    each = count // 100
    for words, expected in (
        (["goals"], (0, "holes", each)),
        (["check"], (1, "diagnostics", 2 * each)),
        (["search", "keep"], (0, "results", 10)),
        (["verify", "Big/M1.lean"], (0, "reasons", 0)),
        (["repair"], (1, "declarations", each)),
        (["autoprove"], (0, "files_touched", 2 * each)),
    ):
        if words[0] in only:
            measure(base, f"{count:,} files", words, expected)


def long_file(folder: Path, count: int, only: list[str]) -> None:
    """The proofs are the cheapest that there are, so that any other cost stands out."""
    proofs = {"Holes": "sorry", "Proved": "assumption", "Broken": "assumption\n  rfl"}
    files = {
        f"{name}.lean": "".join(
            BLOCK.format(n=n, claim=f"a + {n} < b", proof=proof) for n in range(count)
        )
        for name, proof in proofs.items()
    }
    base, size = project(folder / f"holes{count}", files), f"{20 * count:,} lines"
    if "lean" in only:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(["lean", "Proved.lean"], cwd=base, check=True)
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])
        print(f"| plain `lean` | {size} | | {seconds:.1f} | | | | |", flush=True)
    for words, expected in (
        (["goals", "Holes.lean"], (0, "holes", count)),
        (["check", "Holes.lean"], (0, "diagnostics", count)),
        (["search", "bound", "--in=Holes.lean"], (0, "results", 10)),
        (["verify", "Proved.lean", "--against=Holes.lean"], (0, "reasons", 0)),
        (["repair", "Broken.lean"], (0, "declarations", count)),
        (["autoprove", "Holes.lean"], (0, "holes", count)),
    ):
        if words[0] in only:
            measure(base, size, words, expected)


if __name__ == "__main__":
    commands = ["lean", "goals", "check", "search", "verify", "repair", "autoprove"]
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, nargs="*", default=[200, 2000])
    parser.add_argument("--holes", type=int, nargs="*", default=[100, 1000])
    parser.add_argument("--only", nargs="+", choices=commands, default=commands)
    arguments = parser.parse_args()
    print(f"| Command | Size | {HEADINGS} |\n{'|---' * 8}|")
    for count in arguments.files:
        many_files(arguments.folder.absolute(), count, arguments.only)
    for count in arguments.holes:
        long_file(arguments.folder.absolute(), count, arguments.only)
