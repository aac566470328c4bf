"""A stored result, as far as the page shows it. Any field may be missing from an older record."""

import re
from collections import Counter
from typing import Any, Literal

from pydantic import BaseModel, TypeAdapter

from leanwright.models import Usage
from leanwright.state.run_record import RunRecord, Seconds, TreeLink

Tone = Literal["good", "nearly", "partly", "bad", "plain"]
TONES: dict[str, Tone] = {
    **dict.fromkeys(["proved", "solved", "repaired", "cleared", "updated", "removed"], "good"),
    **dict.fromkeys(["shortened", "applied"], "good"),
    "conditional": "nearly",
    **dict.fromkeys(["open", "stuck", "uncertified", "inconclusive"], "partly"),
    **dict.fromkeys(["false", "refuted", "failed", "undone"], "bad"),
}


def tone(outcome: str) -> Tone:
    return TONES.get(outcome, "plain")


class Size(BaseModel):
    tokens: int
    heartbeats: int


class Item(BaseModel):
    """A hole, or a declaration that was worked on."""

    file: str
    line: int | None = None
    declaration: str
    outcome: str
    goal: str = ""
    proof: str | None = None
    error: str | None = None
    diff: str = ""
    methods: list[str] = []
    lemmas: list[str] = []
    rests_on: list[str] = []
    native: bool = False
    axioms: list[str] = []
    debt: str | None = None
    witness: dict[str, str] | None = None
    note: str | None = None
    reason: str | None = None
    tried: dict[str, int] = {}
    tree: TreeLink | None = None
    before: Size | None = None
    after: Size | None = None
    seconds: Seconds = 0

    @property
    def gist(self) -> str:
        if self.before and self.after:
            return f"{self.before.tokens} → {self.after.tokens} tokens"
        proof = (self.proof or "").replace("\n", " ↵ ")
        said = proof or "; ".join(self.methods) or self.error or self.goal.rpartition("⊢")[2]
        return " ".join(said.split())[:160]


class Failure(BaseModel):
    message: str


class Method(BaseModel):
    """One cycle of `disprove`."""

    method: str
    outcome: str
    instances: int = 0
    seconds: Seconds = 0
    error: str | None = None


class Solution(BaseModel):
    """Of a problem in prose."""

    problem: str
    outcome: str
    blueprint: str | None = None
    blueprint_text: str = ""
    findings: list[str] = []
    stuck_points: list[str] = []
    tree: TreeLink | None = None


class Result(BaseModel):
    stop_reason: str | None = None
    holes: list[Item] = []
    repairs: list[Item] = []
    targets: list[Item] = []
    shortened: list[Item] = []
    changes: list[Item] = []
    skips: list[Item] = []
    before: Size | None = None
    after: Size | None = None
    methods: list[Method] = []
    solution: Solution | None = None
    usage: Usage | None = None
    holes_left: int = 0
    deep_runs: int = 0
    errors: list[str] = []
    failures: list[Failure] = []
    notes: list[str] = []
    commits: list[str] = []
    diff: str = ""
    next_step: str = ""
    seconds: Seconds = 0

    @property
    def items(self) -> list[Item]:
        kinds = self.holes, self.repairs, self.targets, self.shortened, self.changes, self.skips
        return [item for kind in kinds for item in kind]

    @property
    def outcomes(self) -> dict[str, int]:
        """The best first."""
        counts = Counter(item.outcome for item in self.items)
        order = [*TONES, *counts]
        return dict(sorted(counts.items(), key=lambda entry: order.index(entry[0])))

    @property
    def headline(self) -> str:
        kinds = (
            (self.holes, "hole", "proved"),
            (self.repairs, "declaration", "mended"),
            (self.changes, "change", "applied"),
        )
        parts = [
            f"{sum(tone(item.outcome) == 'good' for item in items):,} "
            f"of {counted(len(items), noun)} {verb}"
            for items, noun, verb in kinds
            if items
        ]
        if self.shortened:
            parts.append(f"{counted(len(self.shortened), 'proof')} shortened")
        parts += [f"{item.declaration}: {item.outcome}" for item in self.targets]
        parts += [f"{each.problem}: {each.outcome}" for each in [self.solution] if each]
        return ", ".join(parts) or "Nothing was changed"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def result_of(record: RunRecord) -> Result:
    stored = record.summary
    reader = READERS.get(record.command)
    return Result.model_validate(stored | reader(stored) if reader else stored)


def _each(stored: dict[str, Any], key: str) -> list[dict[str, Any]]:
    return TypeAdapter(list[dict[str, Any]]).validate_python(stored.get(key, []))


def _ending(stored: dict[str, Any]) -> dict[str, Any]:
    return {"stop_reason": "user-stop" if stored.get("interrupted") else "completion"}


def _repair(stored: dict[str, Any]) -> dict[str, Any]:
    return _ending(stored) | {"repairs": _each(stored, "declarations")}


def _golf(stored: dict[str, Any]) -> dict[str, Any]:
    proofs = [
        proof | {"outcome": "shortened", "methods": proof.get("patterns", [])}
        for proof in _each(stored, "proofs")
    ]
    skips = [
        skip | {"outcome": "skipped", "declaration": skip.get("declaration") or "the whole file"}
        for skip in _each(stored, "skips")
    ]
    return _ending(stored) | {"shortened": proofs, "skips": skips}


def _refactor(stored: dict[str, Any]) -> dict[str, Any]:
    changes = [
        change
        | {
            "line": next(iter(re.findall(r":(\d+):\d+$", str(change.get("id")))), None),
            "declaration": ", ".join(
                TypeAdapter(list[str]).validate_python(change.get("declarations"))
            ),
            "methods": [change.get("description")],
            "lemmas": change.get("helpers", []),
        }
        for change in _each(stored, "plan")
    ]
    return _ending(stored) | {"changes": changes}


def _disprove(stored: dict[str, Any]) -> dict[str, Any]:
    certificate = stored.get("certificate")
    target = stored | (certificate if isinstance(certificate, dict) else {})
    target |= {
        "declaration": stored.get("target"),
        "goal": stored.get("statement"),
        "outcome": str(stored.get("outcome")).lower().removeprefix("witness_"),
        "lemmas": [stored["theorem"]] if stored.get("theorem") else [],
    }
    return {"targets": [target], "methods": stored.get("cycles"), "diff": ""}


def _solve(stored: dict[str, Any]) -> dict[str, Any]:
    return {"solution": stored, "errors": stored.get("faults", [])}


READERS = {
    "repair": _repair,
    "golf": _golf,
    "refactor": _refactor,
    "disprove": _disprove,
    "solve": _solve,
}
"""For the commands whose results name their parts otherwise than `autoprove` does."""
