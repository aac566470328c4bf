"""`draft`: states one claim in Lean."""

from pathlib import Path

from leanwright.commands.formalizing.one_claim import DraftOptions, OneClaim, run_on_one_claim
from leanwright.commands.formalizing.results import Formalized
from leanwright.commands.formalizing.sheet import Output
from leanwright.commands.formalizing.sourcing import Request
from leanwright.commands.formalizing.user import User
from leanwright.commands.summary import Progress
from leanwright.errors import BadInput
from leanwright.lean.workspace import Workspace
from leanwright.source.text import Source


def draft(
    workspace: Workspace,
    request: Request,
    output: Output | None = None,
    options: DraftOptions | None = None,
    user: User | None = None,
    progress: Progress | None = None,
) -> Formalized:
    settings = output or Output(), options or DraftOptions(), user or User(), progress or Progress()
    return run_on_one_claim("draft", workspace, request, *settings, _work)


def _work(job: OneClaim) -> None:
    result, user, report = job.result, job.user, job.bench.report
    job.state()
    while result.statement:
        user.sees(result)
        offers = ["done", "goal", "another", *["save"] * job.bench.sheet.is_temporary]
        answer = user.choose("Show the goal, or try another encoding", offers, unattended="done")
        if answer == "goal":
            user.tell(result.statement.goal or "It has none, since it does not elaborate.")
        elif answer == "another":
            result.note = result.note or "the user wants another encoding"
            job.restate(user.ask("What should differ"))
        elif answer == "done" or _saved(job, user.ask("Save as")):
            break
    report.exit_code = 0 if result.outcome in ("stated", "proved") else 1


def _saved(job: OneClaim, name: str) -> bool:
    sheet = job.bench.sheet
    try:
        if not sheet.source.text or Path(name).exists():
            raise BadInput(f"{name or 'that'} exists" if sheet.source.text else "it is not usable")
        kept = Output("file", Path(name)).sheet(sheet.workspace, "draft")
        kept.save(Source(kept.path, sheet.source.raw))
    except (BadInput, OSError) as error:
        job.user.tell(f"Not saved: {error}")
        return False
    job.bench.report.files_touched.append(kept.name)
    return True
