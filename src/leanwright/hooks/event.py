"""Reads the event that the host sends a hook."""

import json
import os
import threading
from collections.abc import Mapping
from contextlib import suppress

Event = Mapping[str, object]

DEADLINE_SECONDS = 2.0


def read_event(descriptor: int = 0, deadline: float = DEADLINE_SECONDS) -> Event:
    """The JSON object on stdin, or an empty one. Some hosts never close stdin, so do not wait."""
    event: dict[str, object] = {}

    def read() -> None:
        data = bytearray()
        with suppress(OSError):
            # Unbuffered: a thread still blocked in sys.stdin would abort the interpreter's exit.
            while chunk := os.read(descriptor, 1 << 20):
                data += chunk
                with suppress(ValueError, RecursionError):
                    value = json.loads(data)
                    event.update(value if isinstance(value, dict) else {})
                    return

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    reader.join(deadline)
    return event


def text_field(holder: object, key: str) -> str:
    """A field's text, or nothing if the host sent any other shape."""
    value = holder.get(key) if isinstance(holder, Mapping) else None
    return value if isinstance(value, str) else ""
