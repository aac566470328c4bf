"""A problem's file, its id, and the notes that come with it."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from leanwright.errors import BadInput
from leanwright.literature.reading import Unreadable, read_source
from leanwright.rounds.memory import Memory, clean_id
from leanwright.source.writer import replace_atomically

MAX_CHARACTERS = 100_000
NOTE_SUFFIXES = (".md", ".tex", ".txt", ".pdf")
EXTRACTED = ".extracted"


@dataclass(frozen=True)
class Problem:
    path: Path
    name: str
    """The path from the run's folder."""
    id: str
    text: str

    @classmethod
    def read(cls, root: Path, path: Path, problem_id: str | None = None) -> "Problem":
        path = root / path
        if path.suffix != ".md":
            raise BadInput(f"{path} is no Markdown file; write the problem in a .md file")
        text = read_source(str(path)).content.strip()
        if len(text) > MAX_CHARACTERS:
            raise BadInput(
                f"{path} is over {MAX_CHARACTERS:,} characters; move its background to "
                f"{path.with_suffix('.refs')}/"
            )
        name = Path(os.path.relpath(path, root))
        parts = name.with_suffix("").parts
        parts = parts[-1:] if ".." in parts else parts[parts[0] == "data" and len(parts) > 1 :]
        return cls(path, name.as_posix(), clean_id(problem_id or "/".join(parts)), text)

    def claim(self, memory: Memory) -> None:
        """Makes the memory of this id the problem's own."""
        owner = memory.meta(self.id).get("problem_file", self.name)
        if owner != self.name:
            raise BadInput(f"the memory of {self.id} belongs to {owner}; give another --problem-id")
        memory.memory_init(self.id, {"problem_file": self.name})

    def references(self, warn: Callable[[str], None]) -> dict[str, str]:
        """The text of each note, by its path in the `.refs` folder."""
        folder, texts = self.path.with_suffix(".refs"), {}
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder)
            if EXTRACTED in name.parts or path.suffix.lower() not in NOTE_SUFFIXES:
                continue
            try:
                is_pdf = path.suffix.lower() == ".pdf"
                kept = _extracted(path, folder / EXTRACTED / name) if is_pdf else path
                texts[name.as_posix()] = read_source(str(kept)).content
            except (Unreadable, OSError) as error:
                warn(f"the reference {name} was skipped: {error}")
        return texts


def _extracted(pdf: Path, place: Path) -> Path:
    text = place.with_suffix(".txt")
    if not text.is_file() or text.stat().st_mtime_ns < pdf.stat().st_mtime_ns:
        content = read_source(str(pdf)).content
        text.parent.mkdir(parents=True, exist_ok=True)
        replace_atomically(text, content.encode())
    return text
