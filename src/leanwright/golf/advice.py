"""A model's candidates. Each is parsed and screened, and then judged as any other is."""

from collections.abc import Callable, Sequence

from leanwright.editing.above import place_above
from leanwright.editing.draft import Draft
from leanwright.editing.tree import BODIES, kind_of
from leanwright.golf.extracting import LONG_LINES, lines_left
from leanwright.golf.golfer import SEARCHED_TOKENS, Golfer
from leanwright.golf.items import Item, Plan
from leanwright.golf.style import Change
from leanwright.golf.theorem import Theorem, revised
from leanwright.lean.refusal import refusal
from leanwright.lean.syntax import Syntax, UnparsableText
from leanwright.models import Model, ModelFault, prompt
from leanwright.source.text import Edit

FAILURES_IN_A_ROW = 3
LEAST_SUCCESS = 0.2
CONTEXT_LINES = 80
HELPERS = "You may put helper lemmas first: each a `private theorem` with a telling name."


def ask_for_shorter(
    golfers: Sequence[Golfer], model: Model, calls: int, has_time: Callable[[], bool]
) -> None:
    """Longest proof first, until the calls are spent or too few of them pay."""
    outcomes: list[bool] = []
    worthwhile = [golfer for golfer in golfers if golfer.best.tokens >= SEARCHED_TOKENS]
    for golfer in sorted(worthwhile, key=lambda golfer: -golfer.best.tokens)[:calls]:
        if not (model.usable and has_time() and _is_paying(outcomes)):
            return
        before = golfer.best
        if answer := _ask(model, "golf", before.draft, may_add_helpers=False):
            golfer.consider(Change(answer[0], "model"))
        outcomes.append(golfer.best is not before)


def _is_paying(outcomes: list[bool]) -> bool:
    if len(outcomes) < FAILURES_IN_A_ROW:
        return True
    return any(outcomes[-FAILURES_IN_A_ROW:]) and sum(outcomes) >= LEAST_SUCCESS * len(outcomes)


def plan_advice(plan: Plan, model: Model, calls: int, may_add_helpers: bool) -> None:
    """For the longest proofs that nothing else in the plan touches."""
    left = [t for t in plan.theorems if plan.is_free(t.draft.start + 1, t.draft.stop)]
    long = [theorem for theorem in left if lines_left(plan, theorem) > LONG_LINES // 3]
    for theorem in sorted(long, key=lambda theorem: -lines_left(plan, theorem))[:calls]:
        answer = model.usable and _ask(model, "refactor", theorem.draft, may_add_helpers)
        if answer and (item := _item(plan, theorem, *answer)):
            plan.items.append(item)


def _item(plan: Plan, theorem: Theorem, proof: Edit, helpers: list[Syntax]) -> Item | None:
    draft = theorem.draft
    names = tuple(_declared(helper) for helper in helpers)
    declared = "".join(f"{helper.text}\n\n" for helper in helpers)
    is_shorter = proof.text.count("\n") < draft.source.text.count("\n", proof.start, proof.stop)
    is_used = all(name in proof.text or declared.count(name) > 1 for name in names)
    if not (is_shorter and is_used and all(plan.is_new_name(name, theorem) for name in names)):
        return None
    version = revised(draft, [Edit(draft.start, draft.start, declared), proof])
    if theorem.judge(version, may_cite_twin=not helpers).objection:
        return None
    at = place_above(draft.source, draft.command)
    edits = (Edit(at, at, declared), proof) if helpers else (proof,)
    description = "a model's proof" + "".join(f", with `{name}`" for name in names)
    return Item("model", (theorem,), description, edits, names)


def _ask(
    model: Model, task: str, draft: Draft, may_add_helpers: bool
) -> tuple[Edit, list[Syntax]] | None:
    """Only the proof is taken from the theorem in its answer, so the statement cannot change."""
    if len(draft.bodies) != 1:
        return None
    line = draft.source.position(draft.start).line
    context = draft.source.lines(max(1, line - CONTEXT_LINES), line - 1)
    rule = HELPERS if may_add_helpers else "Add no other declaration."
    try:
        code = model.ask_code(prompt(task, context=context, theorem=draft.text, helpers=rule))
        commands = draft.document.parse(code, "commands", draft.command).children
    except ModelFault:
        return None
    except UnparsableText as error:
        model.blame("malformed", str(error))
        return None
    helpers = list(commands[:-1])
    bodies = [body for theorem in commands[-1:] for body in theorem.outermost(*BODIES)]
    if len(bodies) != 1:
        model.blame("malformed", "it does not end in one theorem")
        return None
    faults = [refusal(part, allow_native=False) for part in (*helpers, *bodies)]
    faults += [_helper_fault(helper, may_add_helpers) for helper in helpers]
    faults += ["it declares a name" for n in bodies[0].walk() if kind_of(n) == "letRecDecl"]
    if fault := next(filter(None, faults), None):
        model.blame("cheat", fault)
        return None
    old = draft.bodies[0]
    start, joint = len(draft.source.text[: old.start].rstrip()), _joint(bodies[0])
    return Edit(start, old.stop, joint + bodies[0].text), helpers


def _joint(body: Syntax) -> str:
    return "\n" + " " * body.column if body.text.startswith("|") else " "


def _helper_fault(command: Syntax, is_allowed: bool) -> str | None:
    docstrings = (n for n in command.children[0].children if kind_of(n) == "null")
    start = max((n.stop for n in docstrings if n.text.startswith("/--")), default=command.start)
    words = command.source[start : command.stop].split()[:2]
    if is_allowed and words in (["private", "theorem"], ["private", "lemma"]):
        return None
    return "it adds a command" + (" that is not a plain private theorem" if is_allowed else "")


def _declared(command: Syntax) -> str:
    return next(command.outermost("Lean.Parser.Command.declId")).children[0].text
