"""Whether a warm driver still has the imports and options that a cold one would get."""

import os
import time
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from leanwright.lean.document import Document
from leanwright.lean.project import Project, module_parts, project_root
from leanwright.source.scan import LAKEFILES
from leanwright.source.stamp import stamp

PAUSE = 20
"""Dependencies can be thousands of files, so a look at them holds for so many times its cost."""


class Freshness:
    """Covers the project's configuration and every import but the toolchain's."""

    def __init__(self, document: Document, began_ns: int) -> None:
        project = document.project
        modules = [*document.setup["importArts"]] or [
            name for name, _ in document.request("modules")["modules"]
        ]
        downloaded = dict(_downloaded_sources(project, modules))
        own = [module for module in modules if module not in downloaded]
        files = {file for module in own for file in project.editable_files_of(module)}
        # A dependency has a lakefile of its own.
        folders = {file.parent for file in files}.union(_package_roots(project))
        packages = set(map(project_root, folders)) - {project.root}
        files |= {package / name for package in packages for name in LAKEFILES}
        stamps = {file: stamp(file) for file in files}
        self._downloaded = {file: stamp(file) for file in downloaded.values()}
        now_ns = time.time_ns()
        self._was_overtaken = any(
            found and began_ns <= found[-1] <= now_ns and not str(file).endswith(".olean")
            for file, found in (*stamps.items(), *self._downloaded.items())
        )
        """An import was edited while it was being loaded, so its stamp may be of a later text."""
        self._stamps = stamps | project.configuration
        self._trusted_until = 0.0

    def holds(self) -> bool:
        return (
            not self._was_overtaken
            and all(stamp(file) == before for file, before in self._stamps.items())
            and (time.monotonic() < self._trusted_until or self._dependencies_hold())
        )

    def _dependencies_hold(self) -> bool:
        began = time.thread_time()
        holds = all(stamp(file) == before for file, before in self._downloaded.items())
        self._trusted_until = holds * (time.monotonic() + PAUSE * (time.thread_time() - began))
        return holds


def _package_roots(project: Project) -> list[Path]:
    roots = project.source_roots if project.uses_lake else []
    prefix = project.toolchain.prefix
    return [
        root for root in roots if not (project.is_editable(root) or root.is_relative_to(prefix))
    ]


def _downloaded_sources(project: Project, modules: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Plain strings, since `Path` would take a second over Mathlib."""
    packages = list(dict.fromkeys(_package_roots(project)))

    @cache
    def roots_of(top: str) -> list[str]:
        return [str(r) for r in packages if (r / top).is_dir() or (r / f"{top}.lean").exists()]

    for module in modules if packages else ():
        parts = module_parts(module)
        files = (f"{root}/{'/'.join(parts)}.lean" for root in roots_of(parts[0]))
        if found := next(filter(os.path.isfile, files), None):
            yield module, found
