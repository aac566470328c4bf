"""A view of a project in which a module with errors can still be imported."""

import re
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

from leanwright.lean.document import Document
from leanwright.lean.driver_process import Driver
from leanwright.lean.holes import Command
from leanwright.lean.import_graph import HeaderReader
from leanwright.lean.imports import FILE_SECONDS, load_imports
from leanwright.lean.lake_setup import ARTIFACTS
from leanwright.lean.project import ImportFailure, Project, Setup
from leanwright.source.scratch import scratch_folder
from leanwright.source.text import Edit, Source

DEFINED = re.compile(r"^[^\n-]*?\b(?:def|abbrev|initialize) (?:\S*\.)?([\w']+)\S* *[:({\[\n]", re.M)


class ScratchBuild(Project):
    """Builds such modules, and all that import them, in a temporary folder. Close it."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._folder = scratch_folder()
        self._built: dict[str, dict[str, Any]] = {}
        """For each module built here, its artifacts and those of its imports."""
        self._imports: dict[str, list[str]] = {}
        self._headers = HeaderReader(self)
        self._whole = cache(_whole)
        self._locks = defaultdict[str, threading.RLock](threading.RLock)
        self._under_way: set[str] = set()

    def close(self) -> None:
        self._headers.close()
        self._folder.close()

    def add(self, document: Document) -> None:
        """From now on its module is the text that it holds, with what failed admitted."""
        module = document.setup["name"]
        if not self.uses_lake or self.own_source_of(module) is None:
            return
        # An initializer's code runs in each importer, and Lean dies where it meets a `sorry`.
        _leave_out(document, _initializers(_resting_on_errors(document)))
        artifacts = self._export(document)
        initializers = _initializers(document.commands)
        if initializers and not self._can_be_imported(document, artifacts):
            _leave_out(document, initializers)
            artifacts = self._export(document)
        self._built[module] = artifacts

    def _export(self, document: Document) -> dict[str, Any]:
        olean = str(Path(tempfile.mkdtemp(dir=self._folder.path), "module.olean"))
        document.request("export", timeout=FILE_SECONDS, out=olean)
        self._folder.require_room()
        imported = {name: arts[0][0] for name, arts in document.setup["importArts"].items()}
        files = imported | {document.setup["name"]: olean}
        return {name: self._whole(file) for name, file in files.items()}

    def _can_be_imported(self, document: Document, artifacts: dict[str, Any]) -> bool:
        importer = Source(document.source.path, f"import {document.setup['name']}\n")
        setup = {**document.setup, "name": "_probe", "isModule": False, "importArts": artifacts}
        with Driver(self) as driver:
            try:
                load_imports(driver, self, importer, setup, ranges=False)
            except ImportFailure:
                return False
        return True

    def setup(self, path: Path, header: dict[str, Any]) -> Setup:
        modules = [entry["module"] for entry in header["imports"]]
        own = [module for module in modules if self.uses_lake and self.own_source_of(module)]
        for module in own:
            if self._rests_on_scratch(module):
                self._build(module)
        try:
            return self._merged(path, header)
        except ImportFailure:
            if all(module in self._built for module in own):
                raise
        for module in own:
            self._build(module)
        return self._merged(path, header)

    def _merged(self, path: Path, header: dict[str, Any]) -> Setup:
        rest = [entry for entry in header["imports"] if entry["module"] not in self._built]
        setup = super().setup(path, {**header, "imports": rest})
        artifacts = dict(setup["importArts"])
        for entry in header["imports"]:
            artifacts |= self._built.get(entry["module"], {})
        return {**setup, "importArts": artifacts}

    def _rests_on_scratch(self, module: str) -> bool:
        pending, seen = [module] if self._built else [], {module}
        while pending:
            if (current := pending.pop()) in self._built:
                return True
            new = set(self._own_imports(current)) - seen
            pending += new
            seen |= new
        return False

    def _own_imports(self, module: str) -> list[str]:
        if module not in self._imports:
            listed = self._headers.imports_of(self._source(module))
            self._imports[module] = [name for name in listed if self.own_source_of(name)]
        return self._imports[module]

    def _source(self, module: str) -> Source:
        path = self.own_source_of(module)
        assert path
        return Source.read(path)

    def _build(self, module: str) -> None:
        with self._locks[module]:
            if module in self._built:
                return
            if module in self._under_way:
                raise ImportFailure(f"{module} imports itself; break the cycle")
            self._under_way.add(module)
            try:
                with closing(Document(self, self._source(module), skip_proofs=False)) as document:
                    self.add(document)
            finally:
                self._under_way.remove(module)


def _initializers(commands: Iterable[Command]) -> list[Command]:
    return [command for command in commands if command.kind.endswith(".initialize")]


def _resting_on_errors(document: Document) -> Iterator[Command]:
    """Going by the names that they mention."""
    source, failed = document.source, set[str]()
    for command in document.commands:
        text = source.text[source.offset(command.start) : source.offset(command.stop)]
        if command.errors or (failed and not failed.isdisjoint(re.findall(r"[\w']+", text))):
            failed.update(DEFINED.findall(text))
            yield command


def _leave_out(document: Document, commands: list[Command]) -> None:
    if commands:
        offset = document.source.offset
        cuts = [Edit(offset(command.start), offset(command.stop), "") for command in commands]
        document.update(document.source.edited(cuts), skip_proofs=False)


def _whole(olean: str) -> list[list[str]]:
    """Lake lists only the parts that one importer needs; the next may need them all."""
    stem = olean.removesuffix(".olean")
    parts = [[stem + end for end in ends if Path(stem + end).exists()] for ends in ARTIFACTS]
    return [part for part in parts if part] or [[olean]]
