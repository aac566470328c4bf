"""A Lake project, or the folder of a lone file: what Lake says about building it."""

import json
import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from leanwright.errors import BadInput, EnvironmentFailure
from leanwright.lean.built_module import BuiltModule, up_to_date
from leanwright.lean.lake import Lake, errors_in
from leanwright.lean.lake_setup import LONE_FILE_SETUP, setup_from, setup_question
from leanwright.lean.lake_setup import Setup as Setup
from leanwright.lean.lake_setup import module_parts as module_parts
from leanwright.lean.toolchain import Toolchain, find_toolchain
from leanwright.source.scan import LAKEFILES, is_project
from leanwright.source.stamp import stamp
from leanwright.source.text import Source

MUTES_HOLES = re.compile(r"sorry|\badmit\b|#guard_msgs")
CONFIGURATION = (*LAKEFILES, "lean-toolchain", "lake-manifest.json")


class ImportFailure(EnvironmentFailure):
    """One file's imports cannot be had. Other files may still work."""


def project_root(path: Path) -> Path:
    start = Path(os.path.abspath(path))  # noqa: PTH100 - a linked file belongs where its link is
    start = start if start.is_dir() else start.parent
    for folder in (start, *start.parents):
        if is_project(folder):
            return folder
    return start


class Project:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.uses_lake = is_project(root)
        self.configuration = {root / name: stamp(root / name) for name in CONFIGURATION}
        self._entries: dict[str, tuple[str, Any]] = {}

    @property
    def is_current(self) -> bool:
        return all(stamp(file) == before for file, before in self.configuration.items())

    @cached_property
    def toolchain(self) -> Toolchain:
        return find_toolchain(self.root)

    @cached_property
    def lake(self) -> Lake:
        return Lake(self.root, self.toolchain, self._lakefile_text)

    @cached_property
    def environment(self) -> dict[str, str]:
        """The variables under which Lake would run `lean` here."""
        env = self.toolchain.environment()
        if not self.uses_lake:
            return env
        shown = self.lake.run("env")
        if shown.code:
            raise EnvironmentFailure(f"Lake cannot load {self.root}; fix this:\n{errors_in(shown)}")
        manifest = self.root / "lake-manifest.json"
        self.configuration[manifest] = stamp(manifest)  # Lake writes one if there was none
        pairs = (line.partition("=") for line in shown.stdout.splitlines())
        return env | {name: value for name, _, value in pairs if name.endswith("PATH") and value}

    @cached_property
    def source_roots(self) -> list[Path]:
        listed = self.environment.get("LEAN_SRC_PATH", "").split(os.pathsep)
        return [*(self.root / part for part in listed if part), self.toolchain.prefix / "src/lean"]

    @cached_property
    def library_roots(self) -> list[Path]:
        listed = self.environment.get("LEAN_PATH", "").split(os.pathsep)
        return [*(self.root / part for part in listed if part), self.toolchain.prefix / "lib/lean"]

    def source_of(self, module: str) -> Path | None:
        return _find(self.source_roots, module, ".lean")

    def olean_of(self, module: str) -> Path | None:
        return _find(self.library_roots, module, ".olean")

    def own_source_of(self, module: str) -> Path | None:
        """The real path of a module's source, unless a dependency or the toolchain owns it."""
        found = _find(self._own_roots[0], module, ".lean")
        return found and found.resolve()

    def editable_files_of(self, module: str) -> list[Path]:
        """A module's source and `.olean`, unless it is the toolchain's or was downloaded."""
        if self.toolchain.ships(module):
            return []
        built = _find(self._own_roots[1], module, ".olean")
        return [file for file in (self.own_source_of(module), built) if file]

    @cached_property
    def _own_roots(self) -> tuple[list[Path], list[Path]]:
        """Of sources, and of what is built from them."""
        sources, libraries = (
            list(dict.fromkeys(root.resolve() for root in roots if self.is_editable(root)))
            for roots in (self.source_roots, self.library_roots)
        )
        return sources, libraries

    def is_editable(self, root: Path) -> bool:
        """A project may itself lie among another's packages."""
        below = root.relative_to(self.root) if root.is_relative_to(self.root) else root
        return (
            not root.is_relative_to(self.toolchain.prefix)
            and "/.lake/packages/" not in f"/{below}/"
        )

    def name_of(self, path: Path) -> str:
        return os.path.relpath(path, self.root)

    def setup(self, path: Path, header: dict[str, Any]) -> Setup:
        """Builds the stale imports of a file with this header."""
        if not self.uses_lake:
            return LONE_FILE_SETUP
        _ = self.environment
        # For a `module`, Lake leaves out what its imports keep private, which the gate must read.
        words, stdin = setup_question(self.toolchain.version, header | {"isModule": False})
        built = self.lake.run("setup-file", str(path.absolute()), *words, stdin=stdin)
        if built.code:
            raise ImportFailure(
                f"the imports of {self.name_of(path)} do not build; fix this first:\n"
                + errors_in(built)
            )
        setup = setup_from(json.loads(built.stdout.splitlines()[-1]), path, self.source_roots)
        # A run keeps the setups of many files, and each may list all of Mathlib.
        setup["importArts"] = dict(map(self._shared, setup["importArts"].items()))
        options = self._command_line_options(path) | setup["options"]
        return setup | {"options": options, "isModule": header.get("isModule", False)}

    def _shared(self, entry: tuple[str, Any]) -> tuple[str, Any]:
        return self._entries.setdefault(repr(entry), entry)

    def _command_line_options(self, path: Path) -> dict[str, str]:
        """The `-D` options in `moreLeanArgs`, which Lake shows only in its log of a `lean` run."""
        if "moreLeanArgs" not in self._lakefile_text:
            return {}
        # A file that Lake cannot place gets the package's options, as an empty one does.
        for file in (str(path.absolute()), os.devnull):
            ran = self.lake.run("--verbose", "lean", file, "--", "--version")
            if not ran.code:
                logged = [line for line in ran.stderr.splitlines() if line.endswith("--version")]
                return dict(re.findall(r" -D ?([^\s=]+)=(\S+)", "".join(logged[-1:])))
        raise EnvironmentFailure(f"Lake does not say how it runs Lean here:\n{errors_in(ran)}")

    @cached_property
    def _lakefile_text(self) -> str:
        files = [self.root / name for name in LAKEFILES]
        return next((file.read_text("utf-8", "replace") for file in files if file.is_file()), "")

    def build_errors(self, paths: Sequence[Path], jobs: int | None = None) -> str:
        """Builds those of these files that are in a Lake library, and returns what went wrong."""
        if not self.uses_lake:
            return ""
        batches = self.lake.build([self.name_of(path) for path in paths], jobs=jobs)
        return "\n".join(errors_in(built) for _, built in batches if built.code)

    def built_modules(self, paths: Sequence[Path]) -> dict[Path, BuiltModule]:
        """Those of these files whose build is up to date. Builds nothing."""
        if not (paths and self.uses_lake):
            return {}
        found = {path: module for path in paths if (module := self._last_build(path))}
        current = up_to_date(self.lake, {self.name_of(path): m.name for path, m in found.items()})
        return {path: module for path, module in found.items() if self.name_of(path) in current}

    def built_without_holes(self, paths: Sequence[Path], silent: bool = False) -> list[Path]:
        """Those that Lake's build shows to have no error and no hole; if `silent`, no message."""
        if MUTES_HOLES.search(self._lakefile_text):
            return []
        built = self.built_modules([path for path in paths if _is_candid(path)])
        return [path for path, module in built.items() if module.is_clean(silent)]

    def _last_build(self, path: Path) -> BuiltModule | None:
        """None too where packages share a module's name, so that the trace may be another's."""
        real, (sources, libraries) = path.resolve(), self._own_roots
        found = [
            BuiltModule(relative.with_suffix("").parts, trace)
            for relative in (real.relative_to(r) for r in sources if real.is_relative_to(r))
            for library in libraries
            if (trace := library / relative.with_suffix(".trace")).is_file()
        ]
        return found[0] if len(found) == 1 else None


def _is_candid(path: Path) -> bool:
    """Whether every hole in it would have drawn a warning."""
    try:
        return not MUTES_HOLES.search(Source.read(path).raw)
    except BadInput:
        return False


def _find(roots: Sequence[Path], module: str, suffix: str) -> Path | None:
    parts = module_parts(module)
    files = (root.joinpath(*parts[:-1], parts[-1] + suffix) for root in roots)
    return next((file for file in files if file.is_file()), None)
