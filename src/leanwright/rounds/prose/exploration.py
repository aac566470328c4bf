"""Before planning: immediate conclusions, examples, counterexamples and the literature."""

from dataclasses import dataclass
from pathlib import Path

from leanwright.errors import LeanwrightError
from leanwright.literature.arxiv import Arxiv, Theorem
from leanwright.models import ModelFault
from leanwright.rounds.prose.excerpts import passages
from leanwright.rounds.prose.notebook import Notebook
from leanwright.rounds.prose.replies import Exploration, Query, Reading

MOST_QUERIES = 3
PAPERS_READ = 3
"""For each query. A result whose paper was not read is not relied on."""
PASSAGES_PER_PAPER = 4


@dataclass(frozen=True)
class Explorer:
    notebook: Notebook
    arxiv: Arxiv | None
    downloads: Path

    def explore(self, problem: str, failures: str, may_search: bool) -> None:
        notebook, arxiv = self.notebook, self.arxiv if may_search else None
        try:
            found = notebook.ask(
                Exploration,
                "explore",
                problem=problem,
                failures=failures,
                background=notebook.background(problem),
                search=f"Give up to {MOST_QUERIES} queries." if arxiv else "Search is off.",
            )
        except ModelFault as fault:
            notebook.stalled("immediate_conclusions_stalled", fault, ["the model"], "a reply")
            return
        for conclusion in found.immediate_conclusions:
            notebook.journal.write("immediate_conclusions", **conclusion.record())
        notebook.keep(found.toy_examples, found.counterexamples)
        is_fragile = any(conclusion.fragility_reason for conclusion in found.immediate_conclusions)
        for event, is_lacking, what in (
            ("immediate_conclusions_stalled", not found.immediate_conclusions, "a conclusion"),
            ("toy_examples_inconclusive", not found.toy_examples, "a small example"),
            ("counterexample_space_unclear", is_fragile and not found.counterexamples, "a test"),
        ):
            if is_lacking:
                notebook.stalled(event, "the model gave none", ["the model"], what)
        if arxiv:
            for query in found.queries[:MOST_QUERIES]:
                self._search(arxiv, problem, query)

    def _search(self, arxiv: Arxiv, problem: str, query: Query) -> None:
        notebook = self.notebook
        notebook.say(f"  searching arXiv: {query.query}")
        try:
            hits = arxiv.search_arxiv_theorems(query.query).results
            references = self._read(arxiv, problem, hits[:PAPERS_READ])
        except LeanwrightError as failure:
            if not isinstance(failure, ModelFault):
                notebook.fault("search", failure)
            notebook.stalled("search_math_results_stalled", failure, [query.query], "an answer")
            return
        notebook.event(
            "search_math_results",
            **query.model_dump(),
            primary_tool="search_arxiv_theorems",
            fallback_used=False,
            results_summary=[f"{hit.arxiv_id} {hit.theorem_id}: {hit.title}" for hit in hits],
            useful_references=references,
        )
        if not references:
            reason = "no result applies"
            notebook.stalled("search_math_results_stalled", reason, [query.query], "a theorem")

    def _read(self, arxiv: Arxiv, problem: str, hits: list[Theorem]) -> list[dict[str, object]]:
        papers: list[tuple[Theorem, Path]] = []
        for hit in hits:
            try:
                papers.append((hit, arxiv.download(hit.arxiv_id, self.downloads)))
            except LeanwrightError as failure:
                self.notebook.fault("download", failure)
        if not papers:
            return []
        results = "\n\n".join(
            f"### Result {number}: {hit.title}\n\n{hit.theorem}\n\n"
            + passages({hit.arxiv_id: text.read_text("utf-8")}, hit.theorem, PASSAGES_PER_PAPER)
            for number, (hit, text) in enumerate(papers, 1)
        )
        reading = self.notebook.ask(Reading, "read", problem=problem, results=results)
        return [
            _reference(*papers[use.result - 1]) | use.model_dump(exclude={"result"})
            for use in reading.useful
            if 1 <= use.result <= len(papers)
        ]


def _reference(hit: Theorem, text: Path) -> dict[str, object]:
    return {
        "title": hit.title,
        "complete_statement": hit.theorem,
        **dict.fromkeys(("url_or_id", "paper_id", "arxiv_id"), hit.arxiv_id),
        "theorem_id": hit.theorem_id,
        "local_pdf_path": str(text.with_suffix(".pdf")),
        "local_text_path": str(text),
    }
