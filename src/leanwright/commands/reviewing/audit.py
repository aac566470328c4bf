"""What a fresh compilation says of a file: its errors, its holes, and the axioms under it."""

from contextlib import closing
from dataclasses import dataclass

from pydantic import BaseModel

from leanwright.gate.evidence import Evidence
from leanwright.gate.facts import CandidateConstant, Facts
from leanwright.gate.support import STANDARD_AXIOMS, support_of
from leanwright.gate.survey import Survey
from leanwright.lean.project import Project
from leanwright.source.text import Source

Lines = tuple[int, int]


class AxiomUse(BaseModel):
    file: str
    line: int
    declaration: str
    axiom: str


@dataclass(frozen=True)
class Audit:
    name: str
    facts: Facts

    @classmethod
    def of(cls, project: Project, source: Source, lines: list[Lines] | None = None) -> "Audit":
        """`lines` limits the axioms to the declarations there, and the lemmas that they use."""
        with closing(Evidence(project, source)) as evidence:
            evidence.lints = True
            return cls(project.name_of(source.path), evidence.about(source, lines))

    @property
    def survey(self) -> Survey:
        return Survey.of(self.facts)

    @property
    def declarations(self) -> list[tuple[Lines, CandidateConstant]]:
        """Those that were looked into, in the file's order."""
        found = [
            ((constant.range[0].line, constant.range[1].line), constant)
            for constant in self.facts.constants.values()
            if constant.range and constant.replayed and not constant.is_native_axiom
        ]
        return sorted(found, key=lambda entry: (entry[0], entry[1].name))

    @property
    def standard_axioms(self) -> set[str]:
        constants = self.facts.constants.values()
        return {axiom for c in constants for axiom, _ in c.imported_axioms} & STANDARD_AXIOMS

    def custom_axioms(self) -> list[AxiomUse]:
        """Where each comes in: not at the theorems that have it from another in this file."""
        uses = []
        for (line, _), constant in self.declarations:
            support = support_of(constant, self.facts, transitive=False)
            stated = {
                used.shown
                for used in map(self.facts.constants.__getitem__, constant.uses)
                if used.is_stated_axiom
            }
            uses += [
                AxiomUse(file=self.name, line=line, declaration=constant.label, axiom=axiom)
                for axiom in sorted(
                    support.native | support.inherited_axioms | support.new_axioms | stated
                )
            ]
        return uses

    def unfinished_imports(self) -> set[str]:
        constants = self.facts.constants.values()
        through = {
            name for c in constants for axiom, name in c.imported_axioms if axiom == "sorryAx"
        }
        return through - {"sorryAx"}
