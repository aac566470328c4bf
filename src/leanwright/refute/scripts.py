"""Runs a search program that the user has read and approved. Its output is only a hint."""

import shutil
import sys
import time
from typing import Literal

from pydantic import BaseModel, field_validator

from leanwright.lean.cancel import check_cancelled
from leanwright.lean.process import POLL_SECONDS, kill_group, lean_environment, spawn
from leanwright.source.scratch import scratch_folder

SECONDS = 60
KEPT_CHARACTERS = 4_000
MOST_OUTPUT_BYTES = 1_000_000
INTERPRETERS = {
    "python": (sys.executable, "-Iu"),
    "bash": ("bash",),
    "z3": ("z3", "-smt2"),
    "cvc5": ("cvc5", "--lang=smt2", "--produce-models"),
}


def languages() -> list[str]:
    return [name for name, words in INTERPRETERS.items() if shutil.which(words[0])]


class Script(BaseModel):
    language: Literal["python", "bash", "z3", "cvc5"]
    text: str

    @field_validator("text")
    @classmethod
    def _shows_whole(cls, text: str) -> str:
        if not text.replace("\n", "").replace("\t", "").isprintable():
            raise ValueError("it has characters that a terminal would not show")
        return text


def run_script(script: Script, seconds: float = SECONDS) -> str:
    """What it printed in that time. It runs in an empty folder, and sees no key."""
    with scratch_folder() as folder:
        (folder / "script").write_text(script.text, encoding="utf-8")
        output = folder / "output"
        output.touch()
        command = [*INTERPRETERS[script.language], "script"]
        streams = "</dev/null >output 2>&1"
        process = spawn(command, folder, lean_environment(), redirections=streams)
        deadline = time.monotonic() + seconds
        try:
            while process.poll() is None and output.stat().st_size < MOST_OUTPUT_BYTES:
                if time.monotonic() > deadline:
                    break
                check_cancelled()
                time.sleep(POLL_SECONDS)
        finally:
            kill_group(process)
        with output.open(encoding="utf-8", errors="replace") as file:
            return file.read(KEPT_CHARACTERS)
