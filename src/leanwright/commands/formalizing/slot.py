"""A place in a file's text where a statement can go, with its imports merged into the header."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from leanwright.lean.workspace import Workspace
from leanwright.source.git import Repository
from leanwright.source.text import Edit, Position, Source

MATHLIB_HEADER = """\
/-
Copyright (c) {year} {author}. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: {author}
-/
module

{imports}/-!
# {title}
-/

public section
"""


@dataclass(frozen=True)
class Slot:
    workspace: Workspace
    source: Source
    offset: int
    """The start of a line, or the end of the text."""
    mathlib_header: bool = False
    """For a file that is still blank."""

    @property
    def is_at_end(self) -> bool:
        return not self.source.text[self.offset :].strip()

    def filled(self, imports: Sequence[str], block: str) -> tuple[Source, int]:
        """The file with `block` in it, and where the block starts."""
        source, at = self.source, self.offset
        if edit := self._header_edit(imports):
            source, at = source.edited([edit]), max(at, edit.start) + len(edit.text)
        above = source.text[:at]
        gap = "\n" * (2 - len(above) + len(above.rstrip("\n"))) if above.strip() else ""
        return source.edited([Edit(at, at, f"{gap}{block}\n")]), at + len(gap)

    def _header_edit(self, imports: Sequence[str]) -> Edit | None:
        source = self.source
        if self.mathlib_header and not source.text.strip():
            repository = Repository.holding(self.workspace.project.root / "lakefile")
            text = MATHLIB_HEADER.format(
                year=time.strftime("%Y"),
                author=(repository and repository.user_name()) or "Author Name",
                imports="".join(f"public import {m}\n" for m in sorted(imports))
                + "\n" * bool(imports),
                title=source.path.stem,
            )
            return Edit(0, 0, text)
        if not imports:
            return None
        header = self.workspace.header_of(source)
        keyword = "public import" if header.lake.get("isModule") else "import"
        lines = "".join(f"{keyword} {m}\n" for m in sorted(imports) if m not in header.imports)
        at = source.offset(header.stop) and source.offset(Position(header.stop.line + 1, 0))
        is_mid_line = at > 0 and source.text[at - 1] != "\n"
        return Edit(at, at, "\n" * is_mid_line + lines) if lines else None
