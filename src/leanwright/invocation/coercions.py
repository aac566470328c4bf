"""The third stage: values that a command accepts but replaces."""

from collections.abc import Container, Iterator
from dataclasses import replace

from leanwright.invocation.kinds import Value
from leanwright.invocation.result import ParseResult, spell

_NOBODY_TO_ASK = "an unattended run has nobody to ask"
_KEEPS_FENCES = "an unattended run always undoes a regression"

# Flag, the values replaced, their replacement, and why.
_UNATTENDED = (
    ("--commit", ("ask",), "auto", _NOBODY_TO_ASK),
    ("--deep", ("ask",), "stuck", _NOBODY_TO_ASK),
    ("--review-source", ("external", "both"), "internal", _NOBODY_TO_ASK),
    ("--deep-rollback", ("never",), "on-regression", _KEEPS_FENCES),
    ("--deep-regression-gate", ("off",), "strict", _KEEPS_FENCES),
)


def coerce(result: ParseResult, chosen: Container[str]) -> ParseResult:
    """`chosen` holds the flags that the user set, by typing or in settings."""
    options, notes = dict(result.options), []
    for flag, new, reason in _replacements(result, chosen):
        old = result.value(flag)
        options[flag] = replace(options[flag], value=new, source="coerced", coerced_from=old)
        notes.append(f"{flag}: {spell(old)} became {spell(new)} ({reason})")
    return replace(result, options=options, coercions=notes)


def redrafts(result: ParseResult) -> bool:
    """Whether the run may rewrite statements."""
    if result.command == "autoprove":
        return bool(result.value("--formalize") != "never")
    return result.command == "autoformalize"


def _replacements(result: ParseResult, chosen: Container[str]) -> Iterator[tuple[str, Value, str]]:
    value = result.value
    if result.command in ("autoprove", "autoformalize"):
        for flag, refused, new, reason in _UNATTENDED:
            if value(flag) in refused:
                yield flag, new, reason
    if result.command == "autoprove" and redrafts(result) and "--statement-policy" not in chosen:
        yield "--statement-policy", "rewrite-generated-only", "--formalize has to redraft"
    if result.command == "learn":
        if value("--track") and value("--style") != "game":
            yield "--track", None, "it needs --style=game"
        if value("--interactive") and value("--style") != "socratic":
            yield "--interactive", False, "it needs --style=socratic"
