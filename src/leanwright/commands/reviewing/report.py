"""What `review` reports."""

from typing import Literal

from pydantic import BaseModel

from leanwright.commands.each_file import FileFailure, exit_code
from leanwright.commands.golf_result import Opportunity
from leanwright.commands.reviewing.audit import AxiomUse
from leanwright.commands.reviewing.blockers import StuckReview
from leanwright.commands.reviewing.exchange import ReviewerOutput
from leanwright.contract.handoff import NextAction
from leanwright.models import Usage

ReviewScope = Literal["sorry", "deps", "file", "changed", "project"]


class Remark(BaseModel):
    file: str
    line: int
    message: str


class Sorry(BaseModel):
    file: str
    line: int
    theorem: str
    goal: str


class Axioms(BaseModel):
    standard: list[str] = []
    custom: list[str] = []


class ProofSize(BaseModel):
    file: str
    line: int
    theorem: str
    lines: int


class Counts(BaseModel):
    total_sorries: int
    total_custom_axioms: int
    style_issues: int
    golf_opportunities: int


class StuckCounts(Counts):
    next_action: NextAction


class Review(BaseModel):
    version: Literal["1.0"] = "1.0"
    build_status: Literal["passing", "failing"]
    sorries: list[Sorry]
    axioms: Axioms
    style_notes: list[Remark]
    golfing_opportunities: list[Opportunity]
    summary: StuckCounts | Counts
    scope: ReviewScope
    files: list[str]
    errors: list[Remark]
    axiom_uses: list[AxiomUse]
    proof_sizes: list[ProofSize]
    """The longest."""
    recommendations: list[str] = []
    stuck: StuckReview | None = None
    reviewers: dict[Literal["hook", "llm"], ReviewerOutput] = {}
    briefing: str | None = None
    """For `--codex`."""
    model_usage: Usage | None = None
    failures: list[FileFailure] = []
    notes: list[str] = []

    @property
    def exit_code(self) -> int:
        return exit_code(self.failures, bool(self.errors or self.sorries or self.axioms.custom))
