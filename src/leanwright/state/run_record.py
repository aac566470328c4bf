"""The record of one run: `.leanwright/runs/<id>.json`, replaced whole at the end of each cycle."""

import json
import os
import time
from pathlib import Path
from typing import Any

from leanwright.source.writer import replace_atomically
from leanwright.state.counters import Counters
from leanwright.state.folder import state_folder

SCHEMA = "leanwright-run/v1"


def save_run(root: Path, command: str, counters: Counters, summary: dict[str, Any]) -> None:
    name = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(counters.started)) + f"-{os.getpid()}.json"
    record = {
        "schema": SCHEMA,
        "command": command,
        "counters": counters.to_json(),
        "summary": summary,
    }
    text = json.dumps(record, ensure_ascii=False, indent=1)
    replace_atomically(state_folder(root, "runs") / name, text.encode())
