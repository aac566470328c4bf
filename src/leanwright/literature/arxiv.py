"""Theorem search over arXiv. Queries leave the machine, so none is made unless the user asks."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from leanwright.errors import BadInput, EnvironmentFailure
from leanwright.literature.reading import Unreadable, pdf_text
from leanwright.literature.web import fetch, post_json
from leanwright.source.writer import replace_atomically

SECONDS = 30
ARXIV_ID = r"\d{4}\.\d{4,5}(?:v\d+)?|[a-z-]+(?:\.[A-Z]{2})?/\d{7}(?:v\d+)?"
DEFAULTS = {
    "URL": "https://leansearch.net/thm/search",
    "TASK": "Find theorems, lemmas and definitions that help to solve this mathematical problem.",
    "PAPERS_URL": "https://arxiv.org/pdf",
}


class Theorem(BaseModel):
    title: str
    theorem: str
    arxiv_id: str
    theorem_id: str


class Theorems(BaseModel):
    query: str
    count: int
    results: list[Theorem]
    endpoint: str


def _setting(name: str) -> str:
    return os.environ.get(f"LEANWRIGHT_ARXIV_{name}") or DEFAULTS[name]


@dataclass(frozen=True)
class Arxiv:
    url: str = field(default_factory=lambda: _setting("URL"))
    task: str = field(default_factory=lambda: _setting("TASK"))
    papers_url: str = field(default_factory=lambda: _setting("PAPERS_URL"))

    def search_arxiv_theorems(self, query: str, num_results: int = 10) -> Theorems:
        if not query.strip():
            raise BadInput("the query is blank; give a mathematical statement")
        if num_results < 1:
            raise BadInput(f"num_results is {num_results}; it must be at least 1")
        request = {"query": query, "task": self.task, "num_results": num_results}
        reply = post_json(self.url, SECONDS, request)
        if not isinstance(reply, list):
            raise EnvironmentFailure(f"{self.url} did not answer with a list of theorems")
        results = [
            Theorem(**{k: "" if hit.get(k) is None else str(hit[k]) for k in Theorem.model_fields})
            for hit in reply
            if isinstance(hit, dict)
        ][:num_results]
        return Theorems(query=query, count=len(results), results=results, endpoint=self.url)

    def download(self, arxiv_id: str, folder: Path) -> Path:
        """The path of the paper's text, which lies beside its PDF."""
        if not re.fullmatch(ARXIV_ID, arxiv_id):
            raise Unreadable(f"{arxiv_id!r} is no arXiv id")
        path = folder / f"{arxiv_id.replace('/', '_')}.txt"
        if not path.is_file():
            data = fetch(f"{self.papers_url.rstrip('/')}/{arxiv_id}", SECONDS).data
            text = pdf_text(data, arxiv_id)
            folder.mkdir(parents=True, exist_ok=True)
            replace_atomically(path.with_suffix(".pdf"), data)
            replace_atomically(path, text.encode())
        return path
