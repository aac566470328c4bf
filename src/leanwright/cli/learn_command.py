"""`leanwright learn`."""

from typing import Any

from leanwright.cli import formalizing as front
from leanwright.cli.common import finish, table_command, workspace_for
from leanwright.commands.learn import LearnOptions, learn
from leanwright.invocation import ParseResult
from leanwright.models import ModelChoice, Models


@table_command("learn")
def command(parsed: ParseResult) -> None:
    def chosen(flag: str) -> Any:
        return parsed.value(flag) if parsed.given(flag) and parsed.value(flag) != "auto" else None

    options = LearnOptions(
        **{name: chosen(f"--{name}") for name in ("mode", "scope", "intent", "style", "level")},
        presentation=parsed.value("--presentation"),
        verify=parsed.value("--verify"),
        track=parsed.value("--track"),
        interactive=parsed.value("--interactive"),
        adaptive=parsed.value("--adaptive") == "on",
    )
    request, user = front.request_of(parsed), front.Terminal(parsed)
    with workspace_for(request.topic) as workspace:
        root = workspace.project.root
        models = Models(root, ModelChoice.from_flags(parsed.value))
        lesson = learn(workspace, request, models, front.output_of(parsed, root), options, user)
    lines = [
        *(f"Files touched: {file}" for file in lesson.files_touched),
        *(lesson.usage.lines() if lesson.usage else ()),
        *(f"Note: {note}" for note in lesson.notes),
    ]
    finish(lesson, parsed.value("--json"), lines and ["", *lines], lesson.exit_code)
