"""A Lake project, or the folder of a lone file: what Lake says about building it."""

import json
import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from leanwright.errors import EnvironmentFailure
from leanwright.lean.process import Finished, run
from leanwright.lean.toolchain import Toolchain, find_toolchain
from leanwright.source.scan import LAKEFILES, is_project
from leanwright.source.stamp import stamp
from leanwright.source.writer import lock_for
from leanwright.state.phases import phase

MUTES_HOLES = re.compile(r"sorry|#guard_msgs")
CONFIGURATION = (*LAKEFILES, "lean-toolchain", "lake-manifest.json")
Setup = dict[str, Any]
"""Lake's `ModuleSetup`: a module's name, options, plugins and built imports."""
LONE_FILE_SETUP: Setup = {
    "name": "_stdin",
    "isModule": False,
    "options": {},
    "importArts": {},
    "dynlibs": [],
    "plugins": [],
}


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

    @property
    def is_current(self) -> bool:
        return all(stamp(file) == before for file, before in self.configuration.items())

    @cached_property
    def toolchain(self) -> Toolchain:
        return find_toolchain(self.root)

    @cached_property
    def environment(self) -> dict[str, str]:
        """The variables under which Lake would run `lean` here."""
        env = self.toolchain.environment()
        if not self.uses_lake:
            return env
        self._require_dependencies()
        shown = self._lake("env")
        if shown.code:
            raise EnvironmentFailure(f"Lake cannot load {self.root}; fix this:\n{_errors(shown)}")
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
        found = _find(
            [root for root in self.source_roots if self._is_editable(root)], module, ".lean"
        )
        return found and found.resolve()

    def editable_files_of(self, module: str) -> list[Path]:
        """A module's source and `.olean`, unless it is the toolchain's or was downloaded."""
        if self.toolchain.ships(module):
            return []
        built = _find(
            [root for root in self.library_roots if self._is_editable(root)], module, ".olean"
        )
        return [file for file in (self.own_source_of(module), built) if file]

    def _is_editable(self, root: Path) -> bool:
        return (
            not root.is_relative_to(self.toolchain.prefix) and "/.lake/packages/" not in f"{root}/"
        )

    def name_of(self, path: Path) -> str:
        return os.path.relpath(path, self.root)

    def setup(self, path: Path, header: dict[str, Any]) -> Setup:
        """Builds the stale imports of a file with this header."""
        if not self.uses_lake:
            return LONE_FILE_SETUP
        _ = self.environment
        built = self._lake("setup-file", str(path.absolute()), "-", stdin=json.dumps(header))
        if built.code:
            raise ImportFailure(
                f"the imports of {self.name_of(path)} do not build; fix this first:\n"
                + _errors(built)
            )
        setup: Setup = json.loads(built.stdout.splitlines()[-1])
        return setup | {"options": self._command_line_options(path) | setup["options"]}

    def _command_line_options(self, path: Path) -> dict[str, str]:
        """The `-D` options in `moreLeanArgs`, which Lake shows only in its log of a `lean` run."""
        if "moreLeanArgs" not in self._lakefile_text:
            return {}
        # A file that Lake cannot place gets the package's options, as an empty one does.
        for file in (str(path.absolute()), os.devnull):
            ran = self._lake("--verbose", "lean", file, "--", "--version")
            if not ran.code:
                logged = [line for line in ran.stderr.splitlines() if line.endswith("--version")]
                return dict(re.findall(r" -D ?([^\s=]+)=(\S+)", "".join(logged[-1:])))
        raise EnvironmentFailure(f"Lake does not say how it runs Lean here:\n{_errors(ran)}")

    @cached_property
    def _lakefile_text(self) -> str:
        files = [self.root / name for name in LAKEFILES]
        return next((file.read_text("utf-8", "replace") for file in files if file.is_file()), "")

    def build_errors(self, paths: Sequence[Path]) -> str:
        """Builds those of these files that are in a Lake library, and returns what went wrong."""
        names = [self.name_of(path) for path in paths] if self.uses_lake else []
        while names:
            built = self._lake("build", *names)
            strays = [
                name for name in names if "unknown" in built.stderr and f"{name}`" in built.stderr
            ]
            if not strays:
                return _errors(built) if built.code else ""
            names = [name for name in names if name not in strays]
        return ""

    def is_built_without_holes(self, path: Path) -> bool:
        return bool(self.built_without_holes([path]))

    def built_without_holes(self, paths: Sequence[Path]) -> list[Path]:
        """Lake repeats a module's warnings when it finds it up to date, unless they are muted."""

        def among(files: list[Path]) -> list[Path]:
            built = self._lake("build", "--no-build", *map(self.name_of, files))
            if built.code:
                half = len(files) // 2
                return among(files[:half]) + among(files[half:]) if half else []
            said = [line for line in (built.stdout + built.stderr).splitlines() if "sorry" in line]
            return [file for file in files if not any(file.name in line for line in said)]

        if MUTES_HOLES.search(self._lakefile_text) or not (self.root / ".lake/build").is_dir():
            return []
        candid = [p for p in paths if not MUTES_HOLES.search(p.read_text("utf-8", "replace"))]
        return among(candid) if candid else []

    @phase("lake")
    def _lake(self, *words: str, stdin: str = "") -> Finished:
        env = self.toolchain.environment() | {"GIT_ALLOW_PROTOCOL": "file"}
        command = [str(self.toolchain.program("lake")), "--no-cache", "--keep-toolchain", *words]
        # Two Lake processes in one build folder can spoil each other's output.
        with lock_for(self.root):
            return run(command, self.root, env, stdin)

    def _require_dependencies(self) -> None:
        """Lake would fetch a missing dependency, which only the user may ask for."""
        manifest = self.root / "lake-manifest.json"
        if manifest.is_file():
            try:
                listed = json.loads(manifest.read_bytes())
                folder = self.root / (listed.get("packagesDir") or ".lake/packages")
                names = [p["name"].strip("«»") for p in listed["packages"] if p["type"] == "git"]
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                raise EnvironmentFailure(f"{manifest} is malformed; run `lake update`") from error
            if missing := [name for name in names if not (folder / name).is_dir()]:
                raise EnvironmentFailure(
                    f"the project's dependencies are not downloaded ({', '.join(missing)}); "
                    "run `lake build` once"
                )
            return
        text = self._lakefile_text
        required = len(re.findall(r"^\s*(?:\[\[require\]\]|require\s)", text, re.M))
        if required > len(re.findall(r'^\s*path\s*=|\sfrom\s+"', text, re.M)):
            raise EnvironmentFailure(
                "the project's dependencies are not downloaded; run `lake build` once"
            )


def _find(roots: Sequence[Path], module: str, suffix: str) -> Path | None:
    parts = [part.strip("«»") for part in re.findall(r"«[^»]*»|[^.]+", module)]
    files = (root.joinpath(*parts[:-1], parts[-1] + suffix) for root in roots)
    return next((file for file in files if file.is_file()), None)


def _errors(finished: Finished) -> str:
    lines = (finished.stdout + finished.stderr).splitlines()
    return "\n".join(
        "  " + line for line in [line for line in lines if "error" in line][:8] or lines
    )
