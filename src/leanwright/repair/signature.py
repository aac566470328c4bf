"""Names an error, so that a parent can tell whether it is the same one as before."""

import hashlib
import re

from leanwright.lean.wire import Message


def error_key(message: Message) -> str:
    if message.kind.endswith("._namedError"):
        return message.kind.removesuffix("._namedError")
    return text_key(message.text)


def text_key(text: str) -> str:
    plain = re.sub(r"\?([\w.]+?)\.\d+", r"?\1", " ".join(text.split()))
    return hashlib.sha256(plain.encode()).hexdigest()[:12]


def signature(file: str, message: Message) -> str:
    return f"{file}:{message.start.line}:{error_key(message)}"
