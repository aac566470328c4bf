"""`leanwright autoprove`."""

from leanwright.cli.common import finish, table_command, workspace_for
from leanwright.errors import BadInput
from leanwright.invocation import ParseResult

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
    from leanwright.commands.options import proving_options

    for flag, values in UNAVAILABLE.items():
        if parsed.value(flag) in values:
            raise BadInput(f"this version cannot do what {flag} asks; run without it")
    options = proving_options(parsed)
    target = parsed.positionals.get("scope")
    with workspace_for(target, parsed.value("--jobs")) as workspace, shown_progress() as progress:
        summary = autoprove(workspace, target, options, progress)
    lines = list(summary_lines(summary, options.dry_run))
    finish(summary, parsed.value("--json"), lines, summary.exit_code, summary.failures)
