"""What the model is asked for at each step. Most of it goes into memory as it stands."""

from typing import Literal

from pydantic import BaseModel, Field

from leanwright.rounds.prose.verdict import Words


class Conclusion(BaseModel):
    statement: Words
    justification_type: Literal["by_definition", "calculation", "known_fact", "logical_equivalence"]
    confidence: float = Field(ge=0, le=1)
    scope: Literal["global", "branch", "subgoal"] = "global"
    fragility_reason: str = Field("", description="Why it might be false; empty if it is safe.")

    def record(self) -> dict[str, object]:
        is_fragile = bool(self.fragility_reason.strip())
        followup = "construct-counterexamples" if is_fragile else "none"
        return self.model_dump() | {"is_fragile": is_fragile, "suggested_followup": followup}


class ToyExample(BaseModel):
    example: Words
    why_relevant: str = ""
    assumptions_satisfied: list[str] = []
    conclusion_verified: bool = False
    where_assumptions_take_effect: str = ""
    observed_pattern: str = ""


class Counterexample(BaseModel):
    target_claim: Words = Field(description="Word for word.")
    candidate_counterexample: str
    status: Literal["refuted", "not_refuted", "inconclusive"]
    assumptions_satisfied: list[str] = []
    failed_conclusion: str = ""
    impact: str = ""


class Query(BaseModel):
    query: Words = Field(description="A complete mathematical statement.")
    search_intent: Literal["theorem", "construction", "example", "counterexample", "background"]


class Exploration(BaseModel):
    immediate_conclusions: list[Conclusion]
    toy_examples: list[ToyExample] = []
    counterexamples: list[Counterexample] = []
    queries: list[Query] = []


class Usefulness(BaseModel):
    result: int = Field(description="Its number in the list.")
    why_useful: Words
    expanded_definitions: list[str] = []
    applicability_check: list[str] = []
    partial_result_analysis: list[str] = []
    proof_insights: list[str] = []


class Reading(BaseModel):
    useful: list[Usefulness]


class Idea(BaseModel):
    summary: Words
    subgoals: list[Words] = Field(description="Complete statements, in order.")
    motivation: list[str] = Field([], description="Reasons to hope; known failures that it avoids.")
    examples: list[str] = []
    counterexamples: list[str] = []
    search_results: list[str] = []


class Ideas(BaseModel):
    plans: list[Idea] = Field(min_length=1)


class Evidence(BaseModel):
    used_examples: list[str] = []
    used_counterexamples: list[str] = []
    used_results: list[str] = []
    adapted_from: list[str] = []
    migration_failures: list[str] = []


class Step(Evidence):
    subgoal: Words
    status: Literal["solved", "partial", "stuck"]
    argument: Words = Field(description="The full proof, or else how far you got.")
    key_stuck_points: list[str] = []
    delegate: bool = Field(False, description="Give this unsolved subgoal a round of its own.")


class Work(BaseModel):
    steps: list[Step]
    conclusion: str = Field(description="The proof of the goal from the subgoals; empty if none.")
    counterexamples: list[Counterexample] = []
    toy_examples: list[ToyExample] = []


class Lessons(BaseModel):
    common_failures: list[str]
    implications_for_next_plans: list[str]


class Lemma(BaseModel):
    statement: Words
    proof: Words


class Revision(BaseModel):
    lemmas: list[Lemma]
    conclusion: str = Field(description="The proof of the problem; empty if the plan must change.")
