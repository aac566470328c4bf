"""Plain mode: what `lean` alone can elaborate of the driver, for `lean --run` to interpret.

A module that does not compile gives way to its stand-in, if it has one, and is else left out."""

import json
import re
from contextlib import suppress
from pathlib import Path

from leanwright.errors import EnvironmentFailure
from leanwright.lean.process import Finished, run
from leanwright.lean.toolchain import Toolchain

MAIN, ERRORS = "Main.lean", "errors.log"
ROOT = "LeanwrightPlain"
"""Replaces the name `Driver`: the interpreter would confuse it with a namesake in a user's file."""
IMPORT = re.compile(r"^import Driver\.(\S+)$", re.M)
REQUEST = re.compile(r'^  \| "\w+" => .*$', re.M)
ESSENTIAL = ("header", "import", "open", "elab", "parse", "attempt", "release", "show", "modules")
ANSWER = """open Lean Driver

unsafe def answer (request : Json) (cancel : IO.CancelToken) : IO Json := do
  match ← field String request "op" with

{requests}

  | other => throw (.userError s!"unknown request {{other}}")
"""
MACHINE_FAULT = re.compile(r"No space left|quota exceeded|out of memory|code 1(37|43)\b", re.I)


def require_fair_trial(failed: Finished) -> None:
    """A failure that is the machine's must not be remembered as the toolchain's."""
    found = MACHINE_FAULT.search(failed.stdout + failed.stderr)
    if found or failed.code < 0:
        cause = found.group() if found else f"signal {-failed.code}"
        raise EnvironmentFailure(
            f"compiling the driver was cut short ({cause}); free disk or memory, and run again"
        )


def build_plain(toolchain: Toolchain, sources: Path, stand_ins: Path, folder: Path) -> None:
    """Leaves `ERRORS` in the folder, and `MAIN` if enough compiled."""
    folder.mkdir()
    build = _Build(toolchain, sources / "Driver", stand_ins, folder)
    main = (sources / MAIN).read_text("utf-8")
    files = sorted(build.sources.rglob("*.lean"))
    names = [file.relative_to(build.sources).with_suffix("") for file in files]
    modules = [module for name in names if build.has(module := ".".join(name.parts))]
    imports = "".join(f"import Driver.{module}\n" for module in modules)
    answer = ANSWER.format(requests="\n\n".join(REQUEST.findall(main)))
    served = build.pruned("Answer", f"{imports}\n{answer}") or ""
    (folder / ERRORS).write_text("\n".join(build.log), "utf-8")
    if "Base.Serve" in modules and all(f'"{op}" =>' in served for op in ESSENTIAL):
        (folder / MAIN).write_text(f"import {ROOT}.Answer\nunsafe def main := {ROOT}.serve answer")


class _Build:
    def __init__(self, toolchain: Toolchain, sources: Path, stand_ins: Path, folder: Path) -> None:
        self.sources = sources
        self._toolchain, self._stand_ins, self._folder = toolchain, stand_ins, folder
        self._outcomes: dict[str, bool] = {}
        self.log: list[str] = []

    def has(self, module: str) -> bool:
        if module not in self._outcomes:
            self._outcomes[module] = False
            name = module.replace(".", "/") + ".lean"
            files = [folder / name for folder in (self.sources, self._stand_ins)]
            texts = [file.read_text("utf-8") for file in files if file.exists()]
            is_pruned = module == "Compat" and self.pruned(module, _joined(texts)) is not None
            self._outcomes[module] = is_pruned or any(
                self._error_lines(module, text) == [] for text in texts
            )
        return self._outcomes[module]

    def pruned(self, module: str, text: str) -> str | None:
        """Compiles the text without its failing paragraphs, and returns what is left of it."""
        while lines := self._error_lines(module, text):
            kept, first = [], 1
            for paragraph in text.split("\n\n"):
                last = first + paragraph.count("\n") + 1
                kept += [] if any(first <= line <= last for line in lines) else [paragraph]
                first = last + 1
            if text == (text := "\n\n".join(kept)):
                return None
        return None if lines is None else text

    def _error_lines(self, module: str, text: str) -> list[int] | None:
        """None if it could not be tried, or failed without saying where."""
        if not all(map(self.has, IMPORT.findall(text))):
            return None
        file = Path(ROOT, *module.split(".")).with_suffix(".lean")
        (self._folder / file).parent.mkdir(parents=True, exist_ok=True)
        (self._folder / file).write_text(re.sub(r"\bDriver\b", ROOT, text), "utf-8")
        lean, olean = self._toolchain.program("lean"), file.with_suffix(".olean")
        env = self._toolchain.environment() | {"LEAN_PATH": str(self._folder)}
        compiled = run([lean, "--json", "-o", olean, file], self._folder, env)
        if not compiled.code:
            return []
        require_fair_trial(compiled)
        lines = []
        for printed in compiled.stdout.split("\n"):
            with suppress(ValueError):
                if (message := json.loads(printed))["severity"] == "error":
                    lines.append(message["pos"]["line"])
                    self.log.append(f"{file}:{lines[-1]}: {message['data'].splitlines()[0]}")
        if not lines:
            self.log.append(f"{file}: {compiled.stderr.strip()[:200]}")
        return lines or None


def _joined(texts: list[str]) -> str:
    return "\n".join([texts[0], *(IMPORT.sub("", text) for text in texts[1:])])
