"""`learn`: a teaching conversation, in which Lean checks each key step."""

import textwrap
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from leanwright.commands.formalizing.sheet import Output, Sheet
from leanwright.commands.formalizing.slot import Slot
from leanwright.commands.formalizing.sourcing import Request
from leanwright.commands.formalizing.user import User
from leanwright.commands.formalizing.vetting import split_imports
from leanwright.commands.learning import profile as profiles
from leanwright.commands.learning.ground import Extent, Ground, Mode, ground
from leanwright.commands.learning.profile import Intent, Profile
from leanwright.commands.learning.puzzles import play, tracks
from leanwright.commands.learning.steps import Step
from leanwright.commands.learning.tutor import Tutor
from leanwright.errors import BadInput
from leanwright.lean.workspace import Workspace
from leanwright.literature.claims import listing, marked_claims
from leanwright.models import ModelFault, Models, Usage
from leanwright.rounds.prose.excerpts import passages
from leanwright.source.text import Source


@dataclass(frozen=True)
class LearnOptions:
    """None stands for `auto`, or for a style or a level that the user did not set."""

    mode: Mode | None = None
    scope: Extent | None = None
    intent: Intent | None = None
    style: profiles.Style | None = None
    level: profiles.Level | None = None
    presentation: profiles.Presentation | Literal["auto"] = "auto"
    verify: Literal["best-effort", "strict"] = "best-effort"
    track: str | None = None
    interactive: bool = False
    adaptive: bool = True


class Lesson(BaseModel):
    profile: Profile
    ground: Ground | None = None
    steps: list[Step] = []
    said: list[str] = []
    files_touched: list[str] = []
    usage: Usage | None = None
    notes: list[str] = []
    exit_code: int = 0


def learn(
    workspace: Workspace,
    request: Request,
    models: Models,
    output: Output | None = None,
    options: LearnOptions | None = None,
    user: User | None = None,
) -> Lesson:
    output, options, user = output or Output(), options or LearnOptions(), user or User()
    sheet, lesson = (
        output.sheet(workspace, "learn"),
        Lesson(profile=_profile(request, options, user)),
    )
    try:
        if lesson.profile.track:
            _game(workspace, lesson, user)
        else:
            _teach(workspace, request, models, options, user, lesson)
    except KeyboardInterrupt:
        pass
    except ModelFault as fault:
        lesson.notes.append(str(fault))
        lesson.exit_code = fault.exit_code
    if output.kind != "chat":
        _save(sheet, lesson)
        lesson.notes += output.advice(sheet) if lesson.files_touched else []
    lesson.usage = models.usage()
    return lesson


def _profile(request: Request, options: LearnOptions, user: User) -> Profile:
    track = None
    if options.style == "game":
        track = options.track or user.choose("Which track", list(tracks()), unattended="")
        if track not in tracks():
            raise BadInput(f"the game needs a --track, one of {', '.join(tracks())}")
    intents: list[Intent] = ["math", "usage", "internals", "authoring"]
    intent = (
        options.intent
        or (
            "usage"
            if track
            else profiles.inferred_intent(request.topic or "", bool(request.source))
        )
        or user.choose("What do you want to understand", intents, unattended="usage")
    )
    unset: list[Literal["style", "level"]] = ["style", "level"]
    return Profile(
        intent=intent,
        presentation=profiles.presentation_for(options.presentation, intent),
        verify=options.verify,
        style=options.style or "tour",
        track=track,
        level=options.level or "intermediate",
        adaptive=[name for name in unset if options.adaptive and getattr(options, name) is None],
    )


def _game(workspace: Workspace, lesson: Lesson, user: User) -> None:
    """The levels that are not played are left as holes, to be done in an editor."""
    levels = tracks()[lesson.profile.track or ""]
    lesson.steps = [
        Step(text=level.task, code=level.with_proof("sorry"), problem="not played")
        for level in levels
    ]
    for at, level in enumerate(levels):
        user.tell(f"Level {at + 1} of {len(levels)}")
        if not (step := play(workspace, level, user)):
            lesson.notes.append(
                f"{len(levels) - at} of {len(levels)} levels were not played; answer at a "
                "terminal, or fill the holes that --output=scratch saves"
            )
            break
        lesson.steps[at] = step


def _teach(
    workspace: Workspace,
    request: Request,
    models: Models,
    options: LearnOptions,
    user: User,
    lesson: Lesson,
) -> None:
    topic, text = request.topic or "", request.read(user)
    if topic or not request.source or options.scope not in (None, "topic"):
        lesson.ground = ground(workspace, topic, options.mode, options.scope, user)
        lesson.notes += lesson.ground.notes
    found = [listing(marked_claims(text)), *(lesson.ground.lines() if lesson.ground else ())]
    user.tell(overview := "\n".join(filter(None, found)) or "Nothing was found to list.")
    if models.strong is None:
        lesson.notes.append("explaining this needs a model; name one with --model")
        return
    texts = {"source": text.content, "found": overview}
    material = f"{topic}\n\n{passages(texts, topic)}".strip()
    tutor = Tutor(
        workspace, models.strong, lesson.profile, user, material, options.interactive, lesson.steps
    )
    lesson.said = tutor.transcript
    lesson.exit_code = 0 if tutor.converse() else 1


def _save(sheet: Sheet, lesson: Lesson) -> None:
    """Only code that Lean has accepted, or a level's statement."""
    steps = [step for step in lesson.steps if step.label != "unverified" or lesson.profile.track]
    source = sheet.source
    for number, step in enumerate(steps, 1):
        imports, body = split_imports(sheet.workspace, Source(sheet.path, step.code))
        comment = textwrap.fill(
            f"[{step.label}] {step.text}", 100, initial_indent="-- ", subsequent_indent="-- "
        )
        block = f"{comment}\nnamespace Step{number}\n{body}\nend Step{number}"
        source = Slot(sheet.workspace, source, len(source.text)).filled(imports, block)[0]
    if steps:
        sheet.save(source)
        lesson.files_touched = [sheet.name]
    else:
        lesson.notes.append("there was no checked code to save, so nothing was written")
