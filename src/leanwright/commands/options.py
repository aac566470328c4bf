"""How a proving run is to go."""

import sys
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from leanwright.commands.scope import anchor
from leanwright.invocation import COMMANDS, ParseResult, duration_seconds
from leanwright.lean.project import project_root
from leanwright.models import ModelChoice, Models, Usage
from leanwright.state.counters import Limits


@dataclass(frozen=True)
class DeepOptions:
    when: Literal["never", "ask", "stuck", "always"] = "stuck"
    seconds: float = 1200
    """For one deep run, over all its holes. 0 means no limit."""
    max_lines: int = 200
    max_files: int = 2
    scope: Literal["target", "cross-file"] = "target"
    rollback: Literal["on-regression", "on-no-improvement", "always", "never"] = "on-regression"
    regression_gate: Literal["strict", "off"] = "strict"
    sorry_budget: int = 2
    """Holes that a model plans for in one deep run."""


@dataclass(frozen=True)
class ProvingOptions:
    hole_time: float = 30
    """Seconds of search for each hole, over the whole run."""
    commit: bool = False
    checkpoint: bool = True
    dry_run: bool = False
    allow_native: bool = False
    repair_only: bool = False
    deep: DeepOptions = field(default_factory=DeepOptions)
    limits: Limits = field(default_factory=Limits)
    planning: bool = True
    review_source: Literal["internal", "external", "both", "none"] = "internal"
    review_every: Literal["checkpoint", "never"] | int = "checkpoint"
    """A number counts filled holes."""
    golf: Literal["prompt", "auto", "never"] = "never"
    cluster: str | None = None
    """The address of a Ray cluster, whose nodes do the searching."""
    models: Models | None = field(default=None, compare=False)
    """The run's one set, so that its limits and its usage cover all the run's calls."""
    batch_size: int = 2
    """Holes that a model is given in one cycle."""
    repair_attempts: int = 8
    """A model's, in one cycle."""

    def usage(self) -> Usage | None:
        return self.models.usage() if self.models else None

    @property
    def goes_deep(self) -> bool:
        """Without having to ask."""
        return self.deep.when in ("stuck", "always") and self.limits.max_deep_per_cycle > 0


def proving_options(parsed: ParseResult, attended: bool = False) -> ProvingOptions:
    """For any command that runs the cycle. `attended` says whether `--commit=ask` can be asked."""
    like = "prove" if parsed.command in ("prove", "formalize") else "autoprove"
    tables = {**COMMANDS["autoprove"].flags, **COMMANDS[like].flags}

    def value(flag: str) -> Any:
        return parsed.value(flag) if flag in parsed.options else tables[flag].default

    limits = Limits(
        max_deep_per_cycle=value("--max-deep-per-cycle"),
        max_consecutive_deep_cycles=value("--max-consecutive-deep-cycles"),
        max_cycles=value("--max-cycles"),
        max_stuck_cycles=value("--max-stuck-cycles"),
        runtime_seconds=duration_seconds(value("--max-total-runtime")),
    )
    if parsed.command == "prove":  # its user says when to stop
        counts = ("max_cycles", "max_stuck_cycles", "max_consecutive_deep_cycles")
        limits = replace(limits, runtime_seconds=0, **dict.fromkeys(counts, sys.maxsize))
    cadence, choice = value("--review-every"), ModelChoice.from_flags(value)
    root = project_root(anchor(parsed.positionals.get("scope")))
    return ProvingOptions(
        hole_time=duration_seconds(value("--hole-time")),
        commit=value("--commit") == "auto" or (value("--commit") == "ask" and attended),
        checkpoint=value("--checkpoint"),
        dry_run=value("--dry-run"),
        allow_native=value("--allow-native"),
        repair_only=value("--repair-only"),
        deep=DeepOptions(
            when=value("--deep"),
            seconds=duration_seconds(value("--deep-time-budget")),
            max_lines=value("--deep-max-lines"),
            max_files=value("--deep-max-files"),
            scope=value("--deep-scope"),
            rollback=value("--deep-rollback"),
            regression_gate=value("--deep-regression-gate"),
            sorry_budget=value("--deep-sorry-budget"),
        ),
        limits=limits,
        planning=value("--planning") != "off",
        review_source=value("--review-source"),
        review_every=int(cadence) if cadence.isdigit() else cadence,
        golf=value("--golf"),
        cluster=value("--cluster"),
        models=Models(root, choice) if choice.model or choice.fast_model else None,
        batch_size=value("--batch-size"),
        repair_attempts=6 if like == "prove" else ProvingOptions.repair_attempts,
    )
