"""How one conversation teaches. Flags beat it, and it beats what is inferred."""

import re
from typing import Literal

from pydantic import BaseModel, Field

Intent = Literal["usage", "internals", "authoring", "math"]
Level = Literal["beginner", "intermediate", "expert"]
Style = Literal["tour", "socratic", "exercise", "game"]
Presentation = Literal["informal", "supporting", "formal"]

TURNS_OF_EVIDENCE = 2
SIGNS: dict[Intent, str] = {
    "internals": r"macro|elaborat|metaprogram|\bkernel\b(?! of)",
    "authoring": r"\bapi\b|library design|naming|contribut|style guide",
    "usage": r"tactic|syntax|notation|\b(simp|rw|omega|grind|calc|lake|lean)\b",
}


def is_claim(topic: str) -> bool:
    is_question = re.match(r"(how|what|why|when|which)\b", topic, re.I) or topic.endswith("?")
    states = re.search(r"\b(is|are|has|have|exists?|equals?|divides)\b|[=<>≤≥]", topic)
    return len(topic.split()) > 2 and bool(states) and not is_question


def inferred_intent(topic: str, has_source: bool) -> Intent | None:
    signs = (intent for intent, sign in SIGNS.items() if re.search(sign, topic, re.I))
    return next(signs, "math" if has_source or is_claim(topic) else None)


def presentation_for(chosen: Presentation | Literal["auto"], intent: str) -> Presentation:
    return chosen if chosen != "auto" else "informal" if intent == "math" else "formal"


class Profile(BaseModel):
    intent: Intent
    presentation: Presentation
    verify: Literal["best-effort", "strict"]
    style: Style
    track: str | None
    level: Level
    adaptive: list[Literal["style", "level"]]
    """What may still change: nothing that the user set."""
    evidence: dict[str, list[str | None]] = Field(default={}, exclude=True)

    def adapt(self, **suggested: str | None) -> list[str]:
        """Takes a suggestion once it has been made in enough turns running."""
        changes = []
        for name in self.adaptive:
            seen = self.evidence.setdefault(name, [])
            seen.append(value := suggested[name])
            if value not in (None, getattr(self, name)) and (
                seen[-TURNS_OF_EVIDENCE:] == [value] * TURNS_OF_EVIDENCE
            ):
                setattr(self, name, value)
                changes.append(f"The {name} is now {value}.")
        return changes
