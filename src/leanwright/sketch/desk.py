"""Works on sketches in one document, which is left holding the last of them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from leanwright.editing.above import lemma_header, openings_of, place_above
from leanwright.editing.draft import drafts_of
from leanwright.lean.document import Document
from leanwright.lean.holes import Hole
from leanwright.lean.syntax import UnparsableText
from leanwright.search.placement import place
from leanwright.search.prover import Prover
from leanwright.search.words import last_component
from leanwright.sketch.answers import Answer, Lemma
from leanwright.sketch.outline import Sketch
from leanwright.sketch.placing import Placed, placed
from leanwright.sketch.reading import forgivingly, has_a_step, screen
from leanwright.sketch.salvage import salvaged
from leanwright.sketch.setback import Unusable
from leanwright.sketch.steps import Step, falsity, goal_text, obstacle
from leanwright.source.text import Edit

TEST_SECONDS = 0.5
REPAIR_SHARE = 0.3
"""Of a step's time, for each error."""
LEAST_ELABORATION_SECONDS = 20.0


class FalseStep(Unusable):
    def __init__(self, step: Step) -> None:
        super().__init__("error", step.complaint)
        self.step = step


@dataclass
class Desk:
    document: Document
    allow_native: bool
    step_seconds: float
    """Of search, for each hole of a sketch."""
    on_step: Callable[[Hole, str], None] = lambda hole, goal: None
    said: list[str] = field(default_factory=list)
    """Lean's errors for the steps that were given up. The caller empties it."""

    def __post_init__(self) -> None:
        self._lemmas: list[str] = []
        self._tested: dict[str, Step] = {}
        self._searched: set[tuple[str, int]] = set()
        self._timeout = max(LEAST_ELABORATION_SECONDS, self.step_seconds)

    def already_searched(self, goal: str) -> None:
        """It is not searched again until there is a new lemma."""
        self._searched.add((goal, len(self._lemmas)))

    def holes(self, sketch: Sketch) -> list[Hole]:
        if self.document.source != sketch.source:
            self.document.update(sketch.source, skip_proofs=True)
        return [h for h in self.document.holes if sketch.owns(sketch.source.offset(h.start))]

    def salvaged(self, hole: Hole, proof: str) -> Placed:
        """What can be kept of a proof for that hole. Raises `Unusable` if nothing can."""
        tactics, said = forgivingly(self.document, hole, proof, self.allow_native)
        if has_a_step(tactics):
            whole = placed(self.document, hole, tactics, self.allow_native, self._timeout)
            seconds = REPAIR_SHARE * self.step_seconds
            kept, errors = salvaged(whole, seconds, self._timeout, self._lemmas, self._test)
            said += errors
            if has_a_step(kept.edit.text):
                self.said += said
                return kept
        raise Unusable("error", *(said or ["it proves nothing"]))

    def answered(self, sketch: Sketch, answers: Mapping[int, Answer]) -> Sketch:
        """Puts each answer in the hole of that number. Raises `Unusable`.

        New lemmas are tested before any proof is tried, and new steps before any search."""
        proofs = {number: answer.proof for number, answer in answers.items()}
        before, failures = sketch, []
        for number, answer in sorted(answers.items(), reverse=True):
            self.said += answer.errors
            if answer.lemmas:
                sketch, at = self._stated(sketch, number, answer.lemmas)
                proofs = {n + len(answer.lemmas) * (n >= at): text for n, text in proofs.items()}
                proofs |= {at + n: lemma.proof for n, lemma in enumerate(answer.lemmas)}
        self._require_true(sketch)
        holes, edits = self.holes(sketch), []
        for number, proof in proofs.items():
            try:
                edits += [self.salvaged(holes[number], proof).edit] if has_a_step(proof) else []
            except Unusable as unusable:
                if unusable.outcome == "refused":
                    raise
                failures += unusable.messages
        sketch = sketch.edited(edits)
        if sketch == before:
            raise Unusable("error", *(failures or ["it proves nothing"]))
        self.said += failures
        self._require_true(sketch)
        return sketch

    def closed(self, sketch: Sketch) -> tuple[Sketch, list[Step]]:
        """With the holes that search closes filled, and a step for each hole that it had."""
        holes = self.holes(sketch)
        steps = list(map(self._step, holes))
        edits = [self._close(hole, step) for hole, step in zip(holes, steps, strict=True)]
        sketch = sketch.edited([edit for edit in edits if edit])
        return self.without_unused_lemmas(sketch) if sketch.lemmas.text else sketch, steps

    def _stated(self, sketch: Sketch, number: int, lemmas: tuple[Lemma, ...]) -> tuple[Sketch, int]:
        """With the lemmas unproved above that hole, and the number of the first one's hole."""
        document, holes = self.document, self.holes(sketch)
        command = document.commands[holes[number].command]
        headers = (lemma_header(x.name, x.binders, x.conclusion) for x in lemmas)
        text = "".join(f"{openings_of(document, command)}{head}\n  sorry\n\n" for head in headers)
        try:
            screen(document.parse(text, "commands", command), self.allow_native)
        except UnparsableText as error:
            raise Unusable("error", f"a lemma does not parse: {error.reason}") from error
        commands = document.elaborate(command, "\n" + text, self._timeout)
        if errors := [f"in a lemma's statement: {e.text}" for c in commands for e in c.errors]:
            raise Unusable("error", *errors)
        stated = [hole for elaborated in commands for hole in elaborated.holes]
        if len(stated) != len(lemmas):
            raise Unusable("error", "a lemma's statement has a hole")
        self._lemmas += [hole.declaration for hole in stated]
        above = place_above(document.source, command)
        earlier = sum(hole.command < command.index for hole in holes)
        return sketch.edited([Edit(above, above, text)]), earlier

    def _require_true(self, sketch: Sketch) -> None:
        for hole in self.holes(sketch):
            step = self._step(hole)
            if step.is_false:
                raise FalseStep(step)
            if step.note:
                raise Unusable("error", f"it leaves a `sorry` that cannot be filled: {step.note}")

    def _step(self, hole: Hole) -> Step:
        note = obstacle(self.document, hole)
        return Step(goal=goal_text(self.document, hole), note=note) if note else self._test(hole)

    def _test(self, hole: Hole) -> Step:
        goal = goal_text(self.document, hole)
        if goal not in self._tested:
            witness, note = falsity(self.document, hole, TEST_SECONDS) or (None, None)
            self._tested[goal] = Step(goal=goal, witness=witness, note=note)
        return self._tested[goal].model_copy()

    def _close(self, hole: Hole, step: Step) -> Edit | None:
        if step.note or (step.goal, len(self._lemmas)) in self._searched:
            return None
        self.on_step(hole, step.goal)
        prover = Prover(self.allow_native)
        found = prover.prove(self.document, hole, self.step_seconds, self._lemmas)
        found = found or prover.fallback
        edit = place(self.document, hole, found.tactics) if found else None
        self.document.release()
        if found and edit:
            step.proof = found.tactics
        else:
            self.already_searched(step.goal)
        return edit

    def without_unused_lemmas(self, sketch: Sketch) -> Sketch:
        """A lemma is kept while a hole below it is open, since that may come to need it."""
        open_commands = {hole.command for hole in self.holes(sketch)}
        drafts, stop = list(drafts_of(self.document)), sketch.lemma_span.stop
        below, edits = sketch.proof.text, []
        is_open = drafts[-1].command.index in open_commands
        for draft in reversed([draft for draft in drafts if draft.start in sketch.lemma_span]):
            name = re.escape(last_component(draft.name))
            if is_open or re.search(rf"(?<![\w']){name}(?![\w'])", below):
                below += "\n" + draft.text
                is_open |= draft.command.index in open_commands
            else:
                edits.append(Edit(draft.start, stop, ""))
            stop = draft.start
        return sketch.edited(edits)
