"""The types of flag values. A reader turns text into a value, or says in a ValueError why not."""

import re
import warnings
from collections.abc import Callable
from typing import NamedTuple

from leanwright.invocation.model_names import read_model_name
from leanwright.invocation.suggest import did_you_mean

Value = str | int | bool | None

BOOL_WORDS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600}


class Kind(NamedTuple):
    label: str
    read: Callable[[str], Value]


def one_of(*words: str) -> Kind:
    def read(text: str) -> str:
        if text not in words:
            raise ValueError(
                f"{text!r} is not allowed; use one of {', '.join(words)}{did_you_mean(text, words)}"
            )
        return text

    return Kind("|".join(words), read)


def at_least(minimum: int) -> Kind:
    def read(text: str) -> int:
        if not re.fullmatch("[0-9]+", text) or int(text) < minimum:
            raise ValueError(f"{text!r} is not allowed; use a whole number, {minimum} or more")
        return int(text)

    return Kind(f"INT>={minimum}", read)


def duration_seconds(text: str) -> float:
    duration = _read_duration(text)
    return float(duration[:-1]) * _UNIT_SECONDS[duration[-1]]


def _read_duration(text: str) -> str:
    match = re.fullmatch("([0-9]+)([smhSMH]?)", text)
    if not match:
        raise ValueError(
            f"{text!r} is not a duration; use a whole number and one unit, like 90s, 10m or 2h"
        )
    return match[1] + (match[2].lower() or "m")


def _read_bool(text: str) -> bool:
    if text.lower() not in BOOL_WORDS:
        raise ValueError(f"{text!r} is not a bool; use one of {', '.join(BOOL_WORDS)}")
    return BOOL_WORDS[text.lower()]


def _read_selector(text: str) -> str:
    if not re.fullmatch("first|(named|regex):.+", text, re.DOTALL):
        raise ValueError(f"{text!r} is not a selector; use first, named:TEXT or regex:PATTERN")
    if text.startswith("regex:"):
        try:
            with warnings.catch_warnings(action="ignore"):
                re.compile(text.removeprefix("regex:"))
        except (re.error, OverflowError, RecursionError) as error:
            raise ValueError(f"{text!r} is a bad pattern ({error}); correct it") from error
    return text


def _read_cadence(text: str) -> str:
    if not re.fullmatch("checkpoint|never|0*[1-9][0-9]*", text):
        raise ValueError(
            f"{text!r} is not a cadence; use checkpoint, never or a number, 1 or more"
            + did_you_mean(text, ("checkpoint", "never"))
        )
    return text


def _read_model(text: str) -> str:
    if text:
        read_model_name(text)
    return text


def cluster_endpoint(text: str) -> tuple[str, int] | None:
    """None for `auto`, the cluster that this machine belongs to."""
    found = re.fullmatch(r"(?:ray://)?(?:([\w.-]+)|\[([0-9A-Fa-f:]+)\]):([0-9]{1,5})", text)
    if found and int(found[3]) < 2**16:
        return found[1] or found[2], int(found[3])
    if text != "auto":
        raise ValueError(f"{text!r} is not an address; use HOST:PORT, ray://HOST:PORT or auto")
    return None


def _read_cluster(text: str) -> str:
    if text:
        cluster_endpoint(text)
    return text


BOOL = Kind("BOOL", _read_bool)
CADENCE = Kind("checkpoint|never|INT>=1", _read_cadence)
CLUSTER = Kind("ADDRESS", _read_cluster)
COUNT = at_least(1)
DURATION = Kind("DURATION", _read_duration)
MODEL = Kind("MODEL", _read_model)
PATH = Kind("PATH", str)
SELECTOR = Kind("first|named:TEXT|regex:PATTERN", _read_selector)
TEXT = Kind("TEXT", str)
