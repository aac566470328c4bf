"""What Lake's last build shows of a module."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from leanwright.lean.lake import Lake

REPLAYED = re.compile(r"^\S \[\d+/\d+\] Replayed (\S+)", re.M)


@dataclass(frozen=True)
class BuiltModule:
    parts: tuple[str, ...]
    trace: Path
    """Lake writes it after a build with no error, and keeps Lean's messages in it."""

    @property
    def name(self) -> str:
        return ".".join(self.parts)

    @property
    def import_line(self) -> str:
        return "import " + ".".join(f"«{part}»" for part in self.parts) + "\n"

    def is_clean(self, silent: bool) -> bool:
        """No message tells of a hole; if `silent`, there is none at all."""
        try:
            trace = json.loads(self.trace.read_bytes())
            said = [entry["message"] for entry in trace["log"] if entry["level"] != "trace"]
        except (OSError, ValueError, LookupError, TypeError):
            return False
        if trace.get("synthetic"):  # from Lake's artifact cache, which keeps no messages
            return False
        return not any(silent or "sorry" in message for message in said)


def up_to_date(lake: Lake, modules: Mapping[str, str]) -> set[str]:
    """Those of these files, each given with its module, that Lake would not build again."""
    current: set[str] = set()
    for batch, asked in lake.build(list(modules), "--no-build", "--verbose"):
        answers = [(batch, asked)]
        if asked.code:
            # Only a status of 0 is trusted. The output just tells which files to ask about again.
            likely = {re.sub("[«»]", "", name) for name in REPLAYED.findall(asked.stdout)}
            answers = list(lake.build([f for f in batch if modules[f] in likely], "--no-build"))
        current.update(file for files, answer in answers if not answer.code for file in files)
    return current
