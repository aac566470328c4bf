"""`leanwright draft`."""

from leanwright.cli import formalizing as front
from leanwright.cli.common import table_command, workspace_for
from leanwright.commands.draft import draft
from leanwright.commands.formalizing.one_claim import DraftOptions
from leanwright.invocation import ParseResult


@table_command("draft")
def command(parsed: ParseResult) -> None:
    options = DraftOptions(**front.drafting_settings(parsed))
    with workspace_for(None) as workspace:
        output = front.output_of(parsed, workspace.project.root)
        report = draft(workspace, front.request_of(parsed), output, options, front.Terminal(parsed))
    front.finish_report(parsed, report)
