"""One HTTP request, with every way of failing turned into one error."""

import json
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from leanwright.errors import EnvironmentFailure

MAX_BYTES = 50_000_000


class Page(NamedTuple):
    data: bytes
    content_type: str
    charset: str | None


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def fetch(url: str, seconds: float, body: object = None) -> Page:
    """With a `body`, posts it as JSON."""
    if not is_url(url):
        raise EnvironmentFailure(f"{url} is no web address; begin it with http:// or https://")
    headers = {"User-Agent": "leanwright", "Content-Type": "application/json"}
    sent = None if body is None else json.dumps(body).encode()
    try:
        with urlopen(Request(url, sent, headers), timeout=seconds) as response:
            data, said = response.read(MAX_BYTES + 1), response.headers
    except HTTPError as error:
        error.close()
        raise EnvironmentFailure(f"{url} answered {error.code} {error.reason}") from error
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        raise EnvironmentFailure(f"{url} gave no answer ({cause})") from error
    if len(data) > MAX_BYTES:
        raise EnvironmentFailure(f"{url} is over the limit of {MAX_BYTES:,} bytes")
    return Page(data, said.get_content_type(), said.get_content_charset())


def post_json(url: str, seconds: float, body: object) -> Any:
    try:
        return json.loads(fetch(url, seconds, body).data)
    except ValueError as error:
        raise EnvironmentFailure(f"{url} did not answer with JSON") from error
