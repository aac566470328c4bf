"""`.leanwright/`, the project's run state. It keeps itself out of git."""

from pathlib import Path


def state_folder(root: Path, *parts: str) -> Path:
    folder = root.joinpath(".leanwright", *parts)
    folder.mkdir(parents=True, exist_ok=True)
    (root / ".leanwright" / ".gitignore").write_text("*\n")
    return folder
