"""A verifier's verdict. A reply that strays from this shape or contradicts itself is none."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, StringConstraints, model_validator

Words = Annotated[str, StringConstraints(pattern=r"\S")]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Finding(Strict):
    location: Words
    issue: Words
    severity: str | None = None
    evidence: str | None = None


class VerificationReport(Strict):
    summary: str
    critical_errors: list[Finding]
    gaps: list[Finding]
    notes: str | None = None
    checked_items: list[str] | None = None
    external_reference_checks: list[str] | None = None


class Verdict(Strict):
    verification_report: VerificationReport
    verdict: Literal["correct", "wrong"]
    repair_hints: str

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        if self.verdict == "correct" and (self.findings or self.repair_hints):
            raise ValueError('`correct` needs no finding, and repair_hints equal to ""')
        if self.verdict == "wrong" and not (self.findings and self.repair_hints.strip()):
            raise ValueError("`wrong` needs a finding, and repair_hints")
        return self

    @property
    def findings(self) -> list[str]:
        """Critical errors first."""
        report = self.verification_report
        kinds = {"critical error": report.critical_errors, "gap": report.gaps}
        return [f"{kind} at {f.location}: {f.issue}" for kind in kinds for f in kinds[kind]]

    def as_received(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True)

    def with_gaps(self, gaps: list[Finding], hint: str) -> "Verdict":
        report = self.verification_report
        return Verdict(
            verification_report=report.model_copy(update={"gaps": [*report.gaps, *gaps]}),
            verdict="wrong",
            repair_hints=f"{self.repair_hints} {hint}".strip(),
        )
