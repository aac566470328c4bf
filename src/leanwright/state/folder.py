"""`.leanwright/`, the project's run state. It keeps itself out of git."""

from pathlib import Path

from leanwright.source.writer import replace_atomically


def state_folder(root: Path, *parts: str) -> Path:
    folder = root.joinpath(".leanwright", *parts)
    folder.mkdir(parents=True, exist_ok=True)
    if not (ignore := root / ".leanwright" / ".gitignore").exists():
        replace_atomically(ignore, b"*\n")
    return folder
