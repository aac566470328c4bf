"""What every prover of a problem works from: the model, the notes and the shared memory."""

import json
import threading
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from leanwright.models import Model, ModelFault, prompt
from leanwright.rounds.journal import Journal
from leanwright.rounds.prose.excerpts import bullets, passages
from leanwright.rounds.prose.replies import Counterexample, ToyExample

Shape = TypeVar("Shape", bound=BaseModel)

RECALLED = (
    *("immediate_conclusions", "toy_examples", "counterexamples"),
    *("proof_steps", "failed_paths", "verification_reports"),
)
HITS_PER_CHANNEL = 4
RECORD_CHARACTERS = 3000
EXCERPT_CHARACTERS = 200
MOST_REFERENCES = 6


class Notebook:
    def __init__(
        self,
        model: Model,
        journal: Journal,
        references: Mapping[str, str],
        logs: Path,
        tell: Callable[[str], None],
    ) -> None:
        self.model, self.journal, self._references = model, journal, references
        self._logs, self._tell = logs, tell
        self._lock = threading.Lock()
        self.iterations = 0
        """Begun in this run."""
        self.faults: list[str] = []
        numbers = (int(log.stem) for log in logs.glob("*.log") if log.stem.isdecimal())
        self._first_log = max(numbers, default=-1) + 1

    def begin_iteration(self) -> int:
        self.iterations += 1
        self.say(f"iteration {self.iterations - 1}")
        return self.iterations - 1

    def say(self, line: str) -> None:
        self._tell(line)
        self._log(line)

    def _log(self, text: str) -> None:
        path = self._logs / f"{self._first_log + max(self.iterations - 1, 0)}.log"
        with self._lock:
            self._logs.mkdir(parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8", errors="replace") as file:
                file.write(text + "\n")

    def fault(self, step: str, failure: Exception) -> None:
        self.faults.append(line := f"{step}: {failure}")
        self.say(f"  {line}")

    def ask(self, shape: type[Shape], step: str, **fields: object) -> Shape:
        """Raises `ModelFault`, which is already noted."""
        try:
            reply = self.model.ask_for(shape, prompt(f"prose/{step}", **fields))
        except ModelFault as fault:
            self.fault(step, fault)
            raise
        self._log(f"{step}: {reply.model_dump_json(indent=1, exclude_defaults=True)}")
        return reply

    def records(self, channel: str) -> list[dict[str, object]]:
        return self.journal.memory.records(self.journal.problem_id, channel)

    def event(self, event_type: str, **fields: object) -> None:
        self.journal.write("events", event_type=event_type, **fields)

    def stalled(self, event_type: str, reason: object, tried: Iterable[str], missing: str) -> None:
        self.event(event_type, reason=str(reason), tried=list(tried), missing=[missing])

    def keep(self, examples: Iterable[ToyExample], denials: Iterable[Counterexample]) -> None:
        for example in examples:
            self.journal.write("toy_examples", **example.model_dump())
        for denial in denials:
            self.journal.write("counterexamples", **denial.model_dump())

    def refuted(self) -> dict[str, str]:
        """Each claim whose latest test broke it, with its counterexample."""
        latest = {str(r.get("target_claim")).strip(): r for r in self.records("counterexamples")}
        return {
            claim: str(record.get("candidate_counterexample"))
            for claim, record in latest.items()
            if record.get("status") == "refuted"
        }

    def background(self, query: str) -> str:
        found = [
            json.dumps(reference, ensure_ascii=False)
            for event in self.records("events")
            if isinstance(listed := event.get("useful_references"), list)
            for reference in listed
        ]
        return prompt(
            "prose/background",
            notes=passages(self._references, query) or "(none)",
            literature=bullets(list(dict.fromkeys(found))[-MOST_REFERENCES:]),
            memory=bullets(self._recall(query)),
            refuted=bullets(f"{claim} (by {why})" for claim, why in self.refuted().items()),
        )

    def _recall(self, query: str) -> list[str]:
        journal, refuted = self.journal, self.refuted()
        found = journal.memory.memory_search(journal.problem_id, query, RECALLED, HITS_PER_CHANNEL)
        hits = [
            (channel, hit["score"], json.dumps(filled, ensure_ascii=False))
            for channel, results in found["results_by_channel"].items()
            for hit in results["results"]
            if isinstance(record := hit["item"].get("record"), dict)
            and str(record.get("subgoal", record.get("statement"))).strip() not in refuted
            and (filled := {key: value for key, value in record.items() if value not in ("", [])})
        ]
        if not hits:
            self.stalled("query_memory_stalled", "nothing matched", [query], "earlier work")
            return []
        useful = [
            {"channel": channel, "score": score, "why_relevant": "it shares words with the query"}
            | {"record_excerpt": text[:EXCERPT_CHARACTERS]}
            for channel, score, text in hits
        ]
        self.event(
            "query_memory",
            query=query,
            channels=RECALLED,
            limit_per_channel=HITS_PER_CHANNEL,
            results_summary=[f"{len(hits)} records"],
            useful_hits=useful,
        )
        return [f"{channel}: {text[:RECORD_CHARACTERS]}" for channel, _, text in hits]
