"""What is left to do in a file, going by a full compilation and not by the driver's quick look."""

from contextlib import closing
from dataclasses import dataclass

from leanwright.gate.evidence import Evidence
from leanwright.gate.facts import Facts
from leanwright.lean.project import Project
from leanwright.lean.wire import Message
from leanwright.source.text import Position, Source
from leanwright.state.phases import phase


@dataclass(frozen=True)
class Survey:
    errors: list[Message]
    sorries: list[tuple[Position, str]]
    """Each with its declaration. One that a macro wrote stands where the macro was used."""

    @classmethod
    def of(cls, facts: Facts) -> "Survey":
        sorries = {
            position or (constant.range[0] if constant.range else Position(1, 0)): constant.label
            for constant in facts.constants.values()
            if constant.sorries
            if not any(constant.covers(error.start) for error in facts.candidate_errors)
            for position in constant.sorries
            if position or constant.range
        }
        return cls(facts.candidate_errors, sorted(sorries.items()))


@phase("gate")
def survey(project: Project, source: Source) -> Survey:
    with closing(Evidence(project, source)) as evidence:
        return Survey.of(evidence.about(source, lines=[]))
