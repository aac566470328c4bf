"""How `--model` names a model. No error repeats the name, which might hold a key."""

import re
import shlex
from typing import NamedTuple
from urllib.parse import urlsplit

SERVER_KEY = "LEANWRIGHT_API_KEY"
FORMS = "PROVIDER:NAME, NAME@http://HOST:PORT/v1 or cmd:PROGRAM"


class Program(NamedTuple):
    words: tuple[str, ...]


class Server(NamedTuple):
    url: str
    name: str


class Hosted(NamedTuple):
    provider: str
    name: str


def read_model_name(text: str) -> Program | Server | Hosted:
    """Raises a ValueError that says what is wrong."""
    if text.startswith("cmd:"):
        return _program(text.removeprefix("cmd:"))
    if server := re.fullmatch(r"(?:(\S+?)@)??(https?://\S*)", text):
        return Server(_address(server[2]), server[1] or "default")
    if "://" not in text and (hosted := re.fullmatch(r"([\w/-]+):(\S+)", text)):
        return Hosted(hosted[1], hosted[2])
    raise ValueError(f"that is not a model's name; write {FORMS}")


def _program(command: str) -> Program:
    try:
        words = shlex.split(command)
    except ValueError:
        raise ValueError("the command after cmd: has an unclosed quote; close it") from None
    if not words:
        raise ValueError("cmd: names no program; write it like 'cmd:claude -p'")
    return Program(tuple(words))


def _address(url: str) -> str:
    try:
        parts = urlsplit(url)
        host, _ = parts.hostname, parts.port
    except ValueError:
        host = None
    if not host:
        raise ValueError(f"the server's address is not valid; write {FORMS}")
    if "@" in parts.netloc or parts.query:
        raise ValueError(f"the server's address takes no login or query; put a key in {SERVER_KEY}")
    return url.rstrip("/") if parts.path.strip("/") else f"{parts.scheme}://{parts.netloc}/v1"
