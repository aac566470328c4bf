"""Has a model state a claim, and sends Lean's objections back to it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from pydantic import BaseModel, Field

from leanwright.commands.formalizing.insisting import ATTEMPTS
from leanwright.commands.formalizing.results import Assumption, Statement
from leanwright.commands.formalizing.slot import Slot
from leanwright.commands.formalizing.vetting import vet
from leanwright.lean.project import Project
from leanwright.literature.claims import Claim
from leanwright.models import ModelFault, Models, code_in, prompt
from leanwright.rounds.prose.excerpts import bullets, passages
from leanwright.source.scan import scan

FILE_CHARACTERS = 12_000
MODULES_LISTED = 60
WRITTEN_IN_LEAN = re.compile(
    r"(import|open|theorem|lemma|def|abbrev|opaque|inductive|structure)\s.*:=", re.S
)


@dataclass(frozen=True)
class Style:
    level: str = "intermediate"
    intent: Literal["math", "usage"] = "math"
    strict: bool = False
    """A statement may have no warning but the one about its `sorry`."""


class Proposal(BaseModel):
    lean: str = Field(description="The imports, any definitions, and the theorem.")
    reading: str = Field(description="What the Lean text says, in words.")
    caveats: list[str] = Field([], description="Where that could differ from the claim.")


class Assumptions(BaseModel):
    assumptions: list[Assumption] = Field(min_length=1)


@dataclass(frozen=True)
class Drafter:
    project: Project
    models: Models
    style: Style
    document: str = ""

    def can_draft(self, claim: Claim) -> bool:
        return bool(self.models.strong or WRITTEN_IN_LEAN.match(claim.text))

    def draft(
        self,
        claim: Claim,
        slot: Slot,
        task: str = "",
        ending: str = "",
        is_enough: Callable[[Statement], bool] = lambda statement: False,
    ) -> Statement:
        """The first that elaborates, or else the last. Raises `ModelFault` if there was none.

        A false statement is not sent back: making it true is a decision, not a repair.
        `ending` is how the theorem's name must end.
        """
        if not task and WRITTEN_IN_LEAN.match(claim.text):
            return vet(slot, claim.text, self.style.strict)
        model, statement, objections = self.models.require("stating a claim"), None, ""
        for attempts_left in reversed(range(ATTEMPTS)):
            try:
                proposal = model.ask_for(Proposal, self._prompt(claim, slot, task + objections))
                statement = vet(slot, code_in(proposal.lean), self.style.strict)
            except ModelFault:
                if attempts_left or statement:
                    continue
                raise
            statement.reading, statement.caveats = proposal.reading, proposal.caveats
            if statement.elaborates and not statement.name.endswith(ending):
                statement.status, statement.problems = "refused", [f"it must be named {ending}"]
            if statement.elaborates or is_enough(statement):
                break
            if statement.status == "refused":
                model.blame("cheat", statement.problems[0])
            problems = bullets(statement.problems)
            objections = prompt("drafting/rejected", code=statement.code, problems=problems)
        assert statement
        return statement

    def assumptions(self, statement: Statement) -> list[Assumption]:
        asked = prompt("drafting/assumptions", code=statement.code, goal=statement.goal)
        return self.models.require("finding assumptions").ask_for(Assumptions, asked).assumptions

    def _prompt(self, claim: Claim, slot: Slot, task: str) -> str:
        return prompt(
            "drafting/state",
            claim=f"{claim.title}: {claim.text}",
            context=passages({"source": self.document}, claim.text) or "(none)",
            file=slot.source.text[: slot.offset][-FILE_CHARACTERS:].strip() or "-- empty",
            libraries=self._libraries,
            level=self.style.level,
            interest="the mathematics" if self.style.intent == "math" else "how Lean is used",
            task=task,
        )

    @cached_property
    def _libraries(self) -> str:
        project = self.project
        built = [name for name in ("Mathlib", "Batteries", "Std") if project.olean_of(name)]
        built += ["modules of Mathlib"] * any(
            (root / "Mathlib").is_dir() and "Mathlib" not in built for root in project.library_roots
        )
        files = scan(project.root).files[:MODULES_LISTED] if project.uses_lake else []
        names = (".".join(file.relative_to(project.root).with_suffix("").parts) for file in files)
        return ", ".join(dict.fromkeys([*built, *filter(project.olean_of, names)]))
