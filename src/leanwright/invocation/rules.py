"""The last stage: rules that span several inputs. Empty text and false count as absent."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from leanwright.invocation.coercions import redrafts
from leanwright.invocation.result import ParseResult

_TEMPLATE_FLAGS = ("--mathlib-template", "--no-mathlib-template")

# Lean lets a name start with Greek (less λ, Π and Σ), letter-like symbols and script letters.
_NAME_START = "A-Za-z_α-κμ-ωΑ-ΟΡΤ-Ωϊ-ϻἀ-ῼ℀-⅏𝒜-𝖟"
_NAME_PART = rf"(?:[{_NAME_START}][\w'!?]*|«[^«»]+»)"


def cross_errors(result: ParseResult, cwd: Path) -> Iterator[str]:
    if result.command in ("draft", "formalize"):
        yield from _claim_errors(result)
    if _writes_file(result) and not result.value("--out"):
        yield "--output=file needs a path; add --out=PATH"
    if result.command == "autoformalize":
        yield from _missing(result, "autoformalize", "--source", "--claim-select", "--out")
    if result.command == "autoprove" and result.value("--formalize") == "auto":
        yield from _missing(result, "--formalize=auto", "--source", "--claim-select")
        scope = result.positionals.get("scope", "")
        # Unlike Path.is_file, this answers False for a name that the system refuses.
        if not (scope.endswith(".lean") and os.path.isfile(cwd / scope)):  # noqa: PTH113
            yield from _missing(result, "--formalize=auto", "--formalize-out")
    if result.command == "disprove":
        yield from _target_errors(result.positionals.get("target", ""), cwd)
    yield from _output_path_errors(result, cwd)


def cross_warnings(result: ParseResult) -> Iterator[str]:
    value = result.value
    local_scopes = ("file", "changed", "project")
    if result.command == "learn" and value("--source") and value("--scope") in local_scopes:
        yield f"--source decides what is explored first, ahead of --scope={value('--scope')}"
    if redrafts(result) and value("--statement-policy") == "preserve":
        yield "--statement-policy=preserve: the run halts for you if a statement needs redrafting"
    if result.command == "autoprove" and value("--source") and value("--formalize") != "auto":
        yield "--source is ignored without --formalize=auto; to work from it, use autoformalize"


def ignored_flags(result: ParseResult) -> list[str]:
    """Flags that were typed and accepted, but change nothing in this run."""
    idle, values = [], {flag: option.value for flag, option in result.options.items()}
    if "--output" in result.options and not _writes_file(result):
        idle += ["--out", "--overwrite"]
    if result.command == "formalize":
        idle += ["--commit"]
    if result.command == "autoprove" and result.value("--formalize") != "auto":
        idle += ["--source"]
    if values.get("--deep") == "never":
        idle += [flag for flag in values if "deep-" in flag]
    if values.get("--review-source") == "none":
        idle += ["--review-every"]
    if not (values.get("--model") or values.get("--fast-model")):
        idle += ["--batch-size", "--deep-sorry-budget"]
        idle += ["--model-tokens", "--model-jobs", "--model-timeout", "--model-cache"]
    if result.command == "autoprove" and not redrafts(result):
        idle += ["--claim-select", "--formalize-out", "--formalize-rigor", "--statement-policy"]
    return [flag for flag in idle if result.given(flag)]


def _writes_file(result: ParseResult) -> bool:
    return "--output" in result.options and result.value("--output") == "file"


def _missing(result: ParseResult, needer: str, *flags: str) -> list[str]:
    return [f"{needer} needs {flag}; add it" for flag in flags if not result.value(flag)]


def _claim_errors(result: ParseResult) -> Iterator[str]:
    if not result.positionals.get("topic") and not result.value("--source"):
        yield "there is no claim to work on; give a topic in quotes, or --source"
    if result.value("--claim-select"):
        yield from _missing(result, "--claim-select", "--source")
    templates = [flag for flag in _TEMPLATE_FLAGS if result.value(flag)]
    if len(templates) > 1:
        yield f"{' and '.join(templates)} contradict each other; keep one"
    if not _writes_file(result):
        yield from (f"{flag} needs --output=file; add it, with --out" for flag in templates)


def _target_errors(target: str, cwd: Path) -> Iterator[str]:
    place = re.fullmatch(r"(.+\.lean):[1-9]\d*", target)
    if place and os.path.isfile(cwd / place[1]):  # noqa: PTH113 - never raises
        return  # whatever its path holds, such as a space
    if not target:
        yield "there is no target; give File.lean:LINE or a declaration's name"
    elif target.endswith(".lean"):
        yield f"target {target!r} has no line; write File.lean:LINE"
    elif not re.fullmatch(rf"[^\s:]+\.lean:[1-9]\d*|{_NAME_PART}(?:\.{_NAME_PART})*", target):
        yield (
            f"target {target!r} is neither File.lean:LINE nor a declaration's name; "
            "to test a proposition, state it as a theorem and name that"
        )


def _output_path_errors(result: ParseResult, cwd: Path) -> Iterator[str]:
    flag = "--formalize-out" if result.command == "autoprove" else "--out"
    if not (_writes_file(result) or redrafts(result)) or not (text := result.value(flag)):
        return
    try:
        path = (cwd / text).resolve()
        with suppress(FileNotFoundError):
            path.stat()  # fails for a link loop, a name too long, or a file used as a folder
        if not path.is_relative_to(cwd.resolve()):
            yield f"{flag}: {text!r} leads outside the working directory; choose a path inside it"
        elif path.is_dir():
            yield f"{flag}: {text!r} is a folder; name a file"
        elif _writes_file(result) and path.exists() and not result.value("--overwrite"):
            yield f"{flag}: {text!r} exists; add --overwrite or choose another path"
    except (OSError, RuntimeError, ValueError) as error:
        yield f"{flag}: {text!r} is not a usable path ({error}); choose another"
