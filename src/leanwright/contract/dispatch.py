"""The record that gives a worker its task."""

from typing import Literal

from pydantic import Field, StrictInt, StrictStr, ValidationInfo, field_validator

from leanwright.contract.baseline import FileBaseline
from leanwright.contract.model import Attempt, Closed, Mode, Model, Scope, Strings

Worker = Literal["sorry-filler-deep", "proof-repair", "proof-golfer", "axiom-eliminator"]


class InlineParameters(Closed):
    """An inline pass takes none."""


class DeepBudget(Closed):
    scope: StrictStr
    max_files: StrictInt
    max_lines: StrictInt


class DeepParameters(Closed):
    fast_pass_error: StrictStr
    permission_level: StrictStr
    deep_budget: DeepBudget


class LeanError(Closed):
    error_type: StrictStr = Field(alias="errorType")
    message: StrictStr
    file: StrictStr
    line: StrictInt
    goal: StrictStr
    local_context: Strings = Field(alias="localContext")


class RepairParameters(Closed):
    error: LeanError


class GolfParameters(Closed):
    search_mode: Literal["off", "quick", "full"]
    golfable_patterns: Strings
    candidate_targets: Strings


class AxiomParameters(Closed):
    axioms: Strings
    permission_level: StrictStr


Parameters = InlineParameters | DeepParameters | RepairParameters | GolfParameters | AxiomParameters

PARAMETERS: dict[Worker | None, type[Parameters]] = {
    None: InlineParameters,
    "sorry-filler-deep": DeepParameters,
    "proof-repair": RepairParameters,
    "proof-golfer": GolfParameters,
    "axiom-eliminator": AxiomParameters,
}


class Budget(Closed):
    """Null sets no bound."""

    max_cycles: StrictInt | None
    max_stuck_cycles: StrictInt | None
    runtime: StrictStr | None


class SearchResult(Closed):
    tool: StrictStr
    query: StrictStr
    top: Strings


class Context(Model):
    prior_failure: StrictStr | None
    goal_state: StrictStr | None
    diagnostics: Strings
    code_actions: Strings
    search_results: tuple[SearchResult, ...]
    candidates_tested: tuple[Attempt, ...]
    scratch_location: StrictStr


class Dispatch(Model):
    """One task for one worker, with the files that only it may write."""

    schema_: Literal["run-contract/v1"] = Field(alias="schema")
    record: Literal["dispatch"]
    target: StrictStr
    scope: Scope
    mode: Mode
    worker: Worker | None
    parameters: Parameters
    capabilities: Strings
    file_baseline: FileBaseline
    owned_files: Strings
    prior_blocker: StrictStr | None
    evidence_delta: Strings
    budget: Budget
    context: Context

    @field_validator("parameters", mode="before")
    @classmethod
    def _fit_the_worker(cls, value: object, info: ValidationInfo) -> Parameters:
        if "worker" not in info.data:
            return InlineParameters()  # the worker's own error already fails the record
        return PARAMETERS[info.data["worker"]].model_validate(value)

    @field_validator("owned_files")
    @classmethod
    def _in_the_baseline(cls, paths: Strings, info: ValidationInfo) -> Strings:
        if baseline := info.data.get("file_baseline"):
            baseline.require_listed(paths)
        return paths
