"""Sorts Lean's messages into classes. Most carry no kind, so the text decides."""

import re

from leanwright.lean.wire import Message

ERROR_CLASSES = (
    ("timeout", r"\(?deterministic\)? timeout"),
    ("recursion_depth", r"maximum recursion depth"),
    ("app_type_mismatch", r"application type mismatch"),
    ("type_mismatch", r"type mismatch"),
    ("synth_implicit", r"don't know how to synthesize"),
    ("unsolved_goals", r"unsolved goals"),
    ("unknown_ident", r"unknown (identifier|constant)"),
    ("synth_instance", r"failed to synthesize"),
    ("type_expected", r"expected type|type expected"),
)


def classify(message: Message) -> str:
    if message.is_error:
        matching = (
            name for name, pattern in ERROR_CLASSES if re.search(pattern, message.text, re.I)
        )
        return next(matching, "unknown")
    if message.kind == "hasSorry":
        return "sorry"
    if "deprecated" in message.kind.lower():
        return "deprecated"
    return "linter" if "linter" in message.kind else message.severity
