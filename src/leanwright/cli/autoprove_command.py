"""`leanwright autoprove`."""

from leanwright.cli.common import finish, table_command, workspace_for
from leanwright.invocation import ParseResult


@table_command("autoprove")
def command(parsed: ParseResult) -> None:
    from leanwright.cli.progress import shown_progress
    from leanwright.cli.summary_text import summary_lines
    from leanwright.commands.autoprove import autoprove
    from leanwright.commands.options import proving_options

    target, formalize = parsed.positionals.get("scope"), parsed.value("--formalize")
    if formalize != "never":
        from leanwright.cli.autoformalize_command import run_loop, run_restage

        if formalize == "auto":
            run_loop(parsed, parsed.value("--formalize-out") or str(target))
        run_restage(parsed, target)
    options = proving_options(parsed)
    with workspace_for(target, parsed.value("--jobs")) as workspace, shown_progress() as progress:
        summary = autoprove(workspace, target, options, progress)
    lines = list(summary_lines(summary, options.dry_run))
    finish(summary, parsed.value("--json"), lines, summary.exit_code, summary.failures)
