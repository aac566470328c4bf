"""The independent verifier. It sees a statement and a proof, and nothing of how they came about."""

import hashlib
import json
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from pydantic import ValidationError

from leanwright.contract.validation import describe
from leanwright.errors import BadInput, EnvironmentFailure
from leanwright.literature.arxiv import ARXIV_ID, Arxiv
from leanwright.literature.blueprint import Item, items_of
from leanwright.literature.web import is_url, post_json
from leanwright.models import Model, prompt
from leanwright.rounds.prose.verdict import Finding, Verdict
from leanwright.state.folder import state_folder

SECONDS = 3600
CITATION = re.compile(rf"paper_id|arxiv\D{{0,12}}?(?:{ARXIV_ID})", re.I)
HITS_SHOWN = 5


class Verifier(ABC):
    """Raises `EnvironmentFailure` when it has no verdict, which is never a pass."""

    @property
    @abstractmethod
    def endpoint(self) -> str: ...

    def verify_proof_service(self, statement: str, proof: str) -> Verdict:
        if not (statement.strip() and proof.strip()):
            raise BadInput("the verifier needs a statement and a proof, and one is blank")
        return self._verdict(statement, proof)

    @abstractmethod
    def _verdict(self, statement: str, proof: str) -> Verdict: ...


@dataclass(frozen=True)
class RemoteVerifier(Verifier):
    url: str

    def __post_init__(self) -> None:
        if not is_url(self.url):
            raise BadInput(f"{self.url} is no verifier's address; write it as http://HOST:PORT")

    @property
    def endpoint(self) -> str:
        return self.url.rstrip("/").removesuffix("/verify") + "/verify"

    def _verdict(self, statement: str, proof: str) -> Verdict:
        reply = post_json(self.endpoint, SECONDS, {"statement": statement, "proof": proof})
        return read_verdict(reply, self.endpoint)


def read_verdict(reply: object, sender: str) -> Verdict:
    try:
        return Verdict.model_validate(reply)
    except ValidationError as error:
        faults = "; ".join(describe(error))
        raise EnvironmentFailure(f"{sender} gave no usable verdict ({faults})") from error


@dataclass(frozen=True)
class Briefing:
    """What a verifier is told, with the citations that could not be looked up for it."""

    instructions: str
    unchecked: list[Finding]

    @classmethod
    def of(cls, statement: str, proof: str, arxiv: Arxiv | None) -> "Briefing":
        lookups, unchecked = [], []
        for place, paragraph in _citations(statement, proof):
            try:
                if arxiv is None:
                    raise EnvironmentFailure("theorem search is off")
                found = arxiv.search_arxiv_theorems(paragraph, HITS_SHOWN)
                lookups.append(f"For {place}: {found.model_dump_json(exclude={'endpoint'})}")
            except EnvironmentFailure as failure:
                issue = f"its citation could not be looked up: {failure}"
                unchecked.append(Finding(location=place, issue=issue, evidence=paragraph))
        shown = "\n".join(lookups) or "(none)"
        return cls(
            prompt("prose/verify", statement=statement, proof=proof, lookups=shown), unchecked
        )

    def completed(self, verdict: Verdict) -> Verdict:
        hint = "Prove each result whose citation could not be looked up."
        return verdict.with_gaps(self.unchecked, hint) if self.unchecked else verdict


def _citations(statement: str, proof: str) -> Iterator[tuple[str, str]]:
    for item in items_of(proof, statement) or [Item("proof", "", "", proof)]:
        own = item.proof if item.statement == statement else f"{item.statement}\n\n{item.proof}"
        for paragraph in filter(CITATION.search, re.split(r"\n\s*\n", own)):
            yield item.heading.strip(), paragraph


@dataclass(frozen=True)
class ModelVerifier(Verifier):
    model: Model
    root: Path
    arxiv: Arxiv | None = None

    @property
    def endpoint(self) -> str:
        return f"model {self.model.label}"

    def _verdict(self, statement: str, proof: str) -> Verdict:
        briefing = Briefing.of(statement, proof, self.arxiv)
        verdict = briefing.completed(self.model.ask_for(Verdict, briefing.instructions))
        text = json.dumps(verdict.as_received(), ensure_ascii=False, indent=1)
        (self._new_folder(statement) / "verification.json").write_text(text, encoding="utf-8")
        return verdict

    def _new_folder(self, statement: str) -> Path:
        results = state_folder(self.root, "verifier", "results")
        digest = hashlib.sha256(statement.encode(errors="replace")).hexdigest()[:12]
        run_id, numbers = time.strftime("%Y%m%dT%H%M%SZ_", time.gmtime()) + digest, count(2)
        folder = results / run_id
        while True:
            try:
                folder.mkdir()
                return folder
            except FileExistsError:
                folder = results / f"{run_id}_{next(numbers)}"
