"""Public search services. They see the query, so they are asked only when the user names one."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from http.client import HTTPException
from typing import Any
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from leanwright.errors import EnvironmentFailure

TIMEOUT_SECONDS = 10
MAX_REPLY_BYTES = 5_000_000
HEADERS = {"User-Agent": "leanwright", "Content-Type": "application/json"}


@dataclass(frozen=True)
class Service:
    url: str | None
    request: Callable[[str, str, int], Request]
    names: Callable[[Any], list[str]]


def _post(url: str, body: dict[str, Any]) -> Request:
    return Request(url, json.dumps(body).encode(), HEADERS)


SERVICES = {
    "loogle": Service(
        "https://loogle.lean-lang.org/json",
        lambda url, query, count: Request(f"{url}?{urlencode({'q': query})}", headers=HEADERS),
        lambda reply: [hit["name"] for hit in reply["hits"]],
    ),
    "leansearch": Service(
        "https://leansearch.net/search",
        lambda url, query, count: _post(url, {"query": [query], "num_results": str(count)}),
        lambda reply: [".".join(map(str, hit["result"]["name"])) for hit in reply[0]],
    ),
    "leanfinder": Service(
        None,
        lambda url, query, count: _post(
            url, {"inputs": query, "top_k": count, "version": "v4.28.0"}
        ),
        lambda reply: [hit["formal_name"] for hit in reply["results"]],
    ),
}


def ask(name: str, query: str, count: int) -> list[str]:
    """Names from the service's own Mathlib, which may not exist in the user's project."""
    service, variable = SERVICES[name], f"LEANWRIGHT_{name.upper()}_URL"
    url = os.environ.get(variable) or service.url
    if url is None:
        raise EnvironmentFailure(f"{name} has no fixed address; set {variable}")
    try:
        with urlopen(service.request(url, query, count), timeout=TIMEOUT_SECONDS) as response:
            reply = json.loads(response.read(MAX_REPLY_BYTES))
        if isinstance(reply, dict) and reply.get("error"):
            raise EnvironmentFailure(f"{name} refused the query: {reply['error']}")
        return [str(found) for found in service.names(reply)][:count]
    except (OSError, HTTPException, ValueError, LookupError, TypeError) as error:
        raise EnvironmentFailure(f"{name} gave no usable answer ({error})") from error
