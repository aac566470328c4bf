"""What an outside reviewer is sent, and what it must answer (`lean4-review-output/v2`)."""

import json
import re
from collections import Counter
from typing import Annotated, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from leanwright.contract.validation import describe
from leanwright.lean.wire import Message

Severity = Literal["error", "warning", "advisory", "hint", "style"]
Category = Literal[
    "docstring", "module-doc", "api", "generalization", "attribute", "simp", "instance",
    "file-placement", "import-hygiene", "module-system", "metadata", "sorry", "axiom", "style",
    "structure", "naming", "golf", "import",
]  # fmt: skip
Count = Annotated[int, Field(ge=0)]


class OpenGoal(BaseModel):
    line: int
    column: int
    goal: str
    hypotheses: list[str]

    @classmethod
    def of(cls, line: int, column: int, shown: str) -> Self:
        """`shown` is the goal as Lean prints it, where a long hypothesis goes on indented."""
        context, _, goal = shown.partition("⊢")
        hypotheses = [" ".join(entry.split()) for entry in re.split(r"\n(?=\S)", context)]
        hypotheses = [entry for entry in hypotheses if entry and not entry.startswith("case ")]
        return cls(line=line, column=column, goal=goal.strip(), hypotheses=hypotheses)


class Said(BaseModel):
    line: int
    column: int
    severity: str
    message: str

    @classmethod
    def of(cls, message: Message) -> Self:
        line, column = message.start
        return cls(line=line, column=column, severity=message.severity, message=message.text)


class ReviewedFile(BaseModel):
    path: str
    content: str
    sorries: list[OpenGoal]
    axioms: list[str]
    diagnostics: list[Said]


class Focus(BaseModel):
    scope: str
    file: str | None = None
    line: int | None = None


class ReviewRequest(BaseModel):
    version: Literal["2.0"] = "2.0"
    request_type: Literal["review"] = "review"
    focus: Focus
    files: list[ReviewedFile]
    build_status: Literal["passing", "failing"]
    mode: Literal["batch", "stuck"] = "batch"
    repository_kind: Literal["mathlib", "other-lean"] = "other-lean"
    contributing_upstream: Literal["yes", "no", "unknown"] = "unknown"
    new_files: list[str] = []
    renamed_files: list[dict[Literal["from", "to"], str]] = []
    deleted_files: list[str] = []


class _Exact(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Suggestion(_Exact):
    severity: Severity
    category: Category
    message: str
    file: str | None
    line: Annotated[int, Field(ge=1)] | None
    column: Count | None
    rule_id: str | None
    fix: str | None

    @classmethod
    def at(cls, file: str, line: int, severity: Severity, category: Category, message: str) -> Self:
        unsaid = dict.fromkeys(["column", "rule_id", "fix"])
        return cls(
            severity=severity, category=category, message=message, file=file, line=line, **unsaid
        )

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        text = f"{self.severity} [{self.category}]: {self.message}"
        return f"{place}: " * bool(place) + text + f" (fix: {self.fix})" * bool(self.fix)


class BySeverity(_Exact):
    error: Count
    warning: Count
    advisory: Count
    hint: Count
    style: Count


class Totals(_Exact):
    total_suggestions: Count
    by_severity: BySeverity


class ReviewerOutput(_Exact):
    version: Literal["2.0"]
    suggestions: list[Suggestion]
    summary: Totals
    error: str | None

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.error is not None and self.suggestions:
            raise ValueError("an error comes with no suggestions")
        if self.summary != _totals(self.suggestions):
            raise ValueError("summary does not count the suggestions")
        return self

    @classmethod
    def of(cls, suggestions: list[Suggestion]) -> Self:
        return cls(version="2.0", suggestions=suggestions, summary=_totals(suggestions), error=None)

    @classmethod
    def failed(cls, error: str) -> Self:
        return cls(version="2.0", suggestions=[], summary=_totals([]), error=error)

    @classmethod
    def read(cls, text: str) -> Self:
        """An answer that breaks the format is an error like any other that a reviewer reports."""
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            faults = "; ".join(describe(error)[:3])
            return cls.failed(f"its answer is not lean4-review-output/v2 ({faults})")


def _totals(suggestions: list[Suggestion]) -> Totals:
    counts = Counter[str](suggestion.severity for suggestion in suggestions)
    by_severity = BySeverity(**{severity: counts[severity] for severity in get_args(Severity)})
    return Totals(total_suggestions=len(suggestions), by_severity=by_severity)


def briefing(request: ReviewRequest) -> str:
    """For a person to take to an outside reviewer."""
    schema = json.dumps(ReviewerOutput.model_json_schema())
    return f"{described(request)}\n\nAnswer with one JSON object of this schema:\n{schema}"


def described(request: ReviewRequest) -> str:
    task = (
        "This Lean 4 work is stuck. Say what blocks it, and whether a statement is false."
        if request.mode == "stuck"
        else "Review this Lean 4 code: its names, API, documentation, generality and proofs."
    )
    focus = ":".join(str(part) for part in (request.focus.file, request.focus.line) if part)
    parts = [
        task,
        f"Scope: {request.focus.scope} {focus}".strip(),
        f"Build: {request.build_status}",
    ]
    for file in request.files:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", file.content))])
        parts.append(f"## {file.path}\n\n{fence}lean\n{file.content.rstrip()}\n{fence}")
        parts += [f"Line {d.line}, {d.severity}: {d.message}" for d in file.diagnostics]
        parts += [
            "\n".join([f"Line {hole.line}, open goal:", *hole.hypotheses, f"⊢ {hole.goal}"])
            for hole in file.sorries
        ]
        if file.axioms:
            parts.append(f"Axioms beyond the standard three: {', '.join(file.axioms)}")
    return "\n\n".join(parts)
