"""`leanwright autoprove`."""

from leanwright.cli.common import finish, table_command, workspace_for
from leanwright.errors import BadInput
from leanwright.invocation import ParseResult, duration_seconds

# Valid by the invocation tables, but asking for work that this version cannot do.
UNAVAILABLE: dict[str, list[object]] = {
    "--golf": ["auto"],
    "--formalize": ["restage", "auto"],
}


@table_command("autoprove")
def command(parsed: ParseResult) -> None:
    from leanwright.cli.progress import shown_progress
    from leanwright.cli.summary_text import summary_lines
    from leanwright.commands.autoprove import autoprove
    from leanwright.commands.options import DeepOptions, ProvingOptions
    from leanwright.state.counters import Limits

    for flag, values in UNAVAILABLE.items():
        if parsed.value(flag) in values:
            raise BadInput(f"this version cannot do what {flag} asks; run without it")
    options = ProvingOptions(
        hole_time=duration_seconds(parsed.value("--hole-time")),
        commit=parsed.value("--commit") == "auto",
        checkpoint=parsed.value("--checkpoint"),
        dry_run=parsed.value("--dry-run"),
        allow_native=parsed.value("--allow-native"),
        repair_only=parsed.value("--repair-only"),
        deep=DeepOptions(
            when=parsed.value("--deep"),
            seconds=duration_seconds(parsed.value("--deep-time-budget")),
            max_lines=parsed.value("--deep-max-lines"),
            always_rolls_back=parsed.value("--deep-rollback") == "always",
        ),
        limits=Limits(
            max_deep_per_cycle=parsed.value("--max-deep-per-cycle"),
            max_consecutive_deep_cycles=parsed.value("--max-consecutive-deep-cycles"),
            max_cycles=parsed.value("--max-cycles"),
            max_stuck_cycles=parsed.value("--max-stuck-cycles"),
            runtime_seconds=duration_seconds(parsed.value("--max-total-runtime")),
        ),
    )
    target = parsed.positionals.get("scope")
    with workspace_for(target, parsed.value("--jobs")) as workspace, shown_progress() as progress:
        summary = autoprove(workspace, target, options, progress)
    lines = list(summary_lines(summary, options.dry_run))
    finish(summary, parsed.value("--json"), lines, summary.exit_code, summary.failures)
