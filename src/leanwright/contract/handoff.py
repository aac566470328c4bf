"""The record with which a worker answers, however its work ended."""

from collections.abc import Mapping
from typing import ClassVar, Literal

from pydantic import Field, StrictStr, ValidationInfo, field_validator

from leanwright.contract.baseline import FileBaseline
from leanwright.contract.model import (
    Attempt,
    Closed,
    Condition,
    Mode,
    Model,
    NonEmpty,
    Scope,
    Strings,
)

StopReason = Literal[
    "max-stuck",
    "max-cycles",
    "max-runtime",
    "user-stop",
    "queue-empty",
    "protocol-error",
    "operational-error",
]
BlockerKind = Literal[
    "proof", "false-statement", "safety-guard", "capability", "protocol", "operational"
]
BlockerClass = Literal[
    "definitional-equality",
    "missing-intro-constructor-cases",
    "missing-rewrite",
    "arithmetic",
    "missing-library-lemma",
    "typeclass-coercion-elaboration",
    "needs-helper-lemma",
]
NextAction = Literal["continue", "deep", "repair", "redraft", "golf", "stop"]

TASK_FIELDS = ("target", "scope", "mode")
ERROR_STOPS = ("protocol-error", "operational-error")
_BLOCKED: Condition = {"status": ("stuck",), "stop_reason": ("max-stuck",)}


class Candidate(Closed):
    candidate: StrictStr
    outcome: StrictStr


class Artifact(Closed):
    kind: StrictStr
    content: StrictStr


class Evidence(Model):
    queries: Strings
    top_candidates: Strings
    attempts: tuple[Attempt, ...]
    goal_delta: StrictStr | None
    diagnostic_delta: StrictStr | None


class Handoff(Model):
    """How a task ended, what was tried, and which files changed."""

    set_exactly_when: ClassVar[Mapping[str, Condition]] = {
        "stop_reason": {"status": ("stopped",)},
        "stop_detail": {"stop_reason": ERROR_STOPS},
        "blocker_kind": _BLOCKED,
        "blocker_class": {"blocker_kind": ("proof",)},
        "blocker_signature": _BLOCKED,
        "new_evidence_required_for_rerun": _BLOCKED,
    }
    null_only_when: ClassVar[Mapping[str, Condition]] = {
        field: {"stop_reason": ("protocol-error",)} for field in (*TASK_FIELDS, "file_baseline")
    }

    schema_: Literal["run-contract/v1"] = Field(alias="schema")
    record: Literal["handoff"]
    status: Literal["solved", "stuck", "stopped"]
    stop_reason: StopReason | None
    stop_detail: NonEmpty | None
    target: StrictStr | None
    scope: Scope | None
    mode: Mode | None
    blocker_kind: BlockerKind | None
    blocker_class: BlockerClass | None
    blocker_signature: NonEmpty | None
    new_evidence_required_for_rerun: NonEmpty | None
    attempted_tools: Strings
    failed_avenues: Strings
    best_candidates: tuple[Candidate, ...]
    evidence: Evidence
    file_baseline: FileBaseline | None
    files_owned: Strings
    files_changed: Strings
    artifacts: tuple[Artifact, ...]
    next_action: NextAction

    @field_validator("files_owned")
    @classmethod
    def _in_the_baseline(cls, paths: Strings, info: ValidationInfo) -> Strings:
        baseline = info.data.get("file_baseline")
        if baseline and info.data.get("stop_reason") != "protocol-error":
            baseline.require_listed(paths)
        return paths
