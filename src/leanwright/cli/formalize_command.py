"""`leanwright formalize`."""

from leanwright.cli import formalizing as front
from leanwright.cli.asking import has_terminal
from leanwright.cli.common import table_command, workspace_for
from leanwright.cli.guiding import GuidedProgress, TerminalGuide
from leanwright.commands.formalize import FormalizeOptions, formalize
from leanwright.invocation import ParseResult


@table_command("formalize")
def command(parsed: ParseResult) -> None:
    options = FormalizeOptions(
        **front.drafting_settings(parsed),
        rigor=parsed.value("--rigor"),
        verify_strictly=parsed.value("--verify") == "strict",
    )
    request, user = front.request_of(parsed), front.Terminal(parsed)
    with workspace_for(None, parsed.value("--jobs")) as workspace:
        output = front.output_of(parsed, workspace.project.root)
        guide = TerminalGuide(parsed) if has_terminal() else None
        report = formalize(workspace, request, output, options, user, GuidedProgress(), guide)
    front.finish_report(parsed, report)
