"""Makes a stuck record of a hole or an error, and says what kind of obstacle it is."""

import re
from contextlib import suppress

from leanwright.commands.file_work import Task
from leanwright.commands.reviewing.blockers import Blocker
from leanwright.contract.handoff import BlockerClass, NextAction
from leanwright.contract.model import Attempt
from leanwright.editing.draft import is_syntax_error
from leanwright.lean.classify import classify
from leanwright.lean.document import Document
from leanwright.lean.driver_process import RequestFailed, Stopped
from leanwright.lean.wire import Message
from leanwright.repair.signature import signature, text_key
from leanwright.repair.worker import BLOCKER_CLASSES
from leanwright.search.lookup import by_goal
from leanwright.search.site import Site
from leanwright.search.view import View

LEMMAS = 5
ERROR_SIGNS: dict[BlockerClass, str] = {
    "arithmetic": r"omega could not|linarith failed|ring failed|ring_nf",
    "missing-rewrite": r"rewrite. failed|motive is not type correct|simp.* made no progress",
    "definitional-equality": r"rfl. failed|not definitionally equal|not a definitional equality",
    "missing-intro-constructor-cases": r"alternative .* has not been provided|missing cases",
}
ARITHMETIC = re.compile(
    r"(Nat|Int|Rat|Real|Eq|Ne|Not|(H?(Add|Sub|Mul|Div|Mod|Pow)|OfNat|Neg|L[ET]|G[ET]|Dvd)\.\w+)"
)
CAST = re.compile(r".*(\.cast|Cast\.\w+|\.coe)|cast|HEq")


def error_blocker(file: str, error: Message, declaration: str, action: NextAction) -> Blocker:
    usual = BLOCKER_CLASSES.get(classify(error), "typeclass-coercion-elaboration")
    signs = (name for name, sign in ERROR_SIGNS.items() if re.search(sign, error.text, re.I))
    return Blocker(
        kind="error",
        file=file,
        line=error.start.line,
        declaration=declaration,
        signature=signature(file, error),
        message=error.text,
        next_action=action,
        blocker_class=None if is_syntax_error(error) else next(signs, usual),
    )


def hole_blocker(task: Task) -> Blocker:
    hole = task.result
    action: NextAction = "deep" if task.is_fillable and task.may_go_deep else "stop"
    return Blocker(
        kind="false" if hole.outcome == "false" else "sorry",
        file=hole.file,
        line=hole.line,
        declaration=hole.declaration,
        signature=f"{hole.file}:{hole.line}:{text_key(hole.goal)}",
        message=hole.goal,
        next_action="redraft" if hole.outcome == "false" else action,
        reason=hole.note or f"no proof in {hole.seconds:.1f} s of search",
        attempts=[
            Attempt(snippet=kind, result=f"no proof in {tries} tries")
            for kind, tries in hole.tried.items()
        ],
    )


def look_into(blocker: Blocker, task: Task, document: Document) -> None:
    """Adds the class of a hole's goal, and the lemmas that come nearest to it."""
    start = document.source.position(task.offset)
    for hole in (hole for hole in document.holes if hole.start == start and hole.is_proof):
        with suppress(Stopped, RequestFailed):
            site = Site(document, hole, hole.states[0], allow_native=False)
            blocker.blocker_class = _goal_class(View(site, site.state, site.goal))
            blocker.queries = ["⊢" + blocker.message.rpartition("⊢")[2]]
            blocker.lemmas = [hit.name for hit in by_goal(document, hole, LEMMAS)]


def _goal_class(view: View) -> BlockerClass:
    target, project = view.goal.target, view.site.document.project
    own = [c for c, _ in view.definitions if not c.module or project.own_source_of(c.module)]
    if any(constant.recursive for constant in own):
        return "needs-helper-lemma"
    if any(map(CAST.fullmatch, target.symbols)):
        return "typeclass-coercion-elaboration"
    if target.symbols and all(map(ARITHMETIC.fullmatch, target.symbols)):
        return "arithmetic"
    if target.head in ("∀", "And", "Or", "Exists", "Iff") or view.goal.scrutinees:
        return "missing-intro-constructor-cases"
    if target.head == "Eq":
        return "definitional-equality" if own else "missing-rewrite"
    return "missing-library-lemma"
