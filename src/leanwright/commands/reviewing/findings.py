"""Reviews one file, or some lines of it."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from leanwright.commands.falsity import shown_false
from leanwright.commands.file_work import FileWork, Task
from leanwright.commands.golf import golf_opportunities
from leanwright.commands.golf_result import Opportunity
from leanwright.commands.options import ProvingOptions
from leanwright.commands.reviewing import exchange, style
from leanwright.commands.reviewing.audit import Audit, AxiomUse, Lines
from leanwright.commands.reviewing.blockers import SHOWN, Blocker
from leanwright.commands.reviewing.report import ProofSize, Remark, Sorry
from leanwright.commands.reviewing.triage import error_blocker, hole_blocker, look_into
from leanwright.commands.scope import Scope
from leanwright.contract.model import Attempt
from leanwright.editing.draft import Draft, drafts_of
from leanwright.lean.document import Document
from leanwright.lean.driver_process import RequestFailed, Stopped
from leanwright.lean.workspace import Workspace
from leanwright.repair.signature import text_key
from leanwright.source.text import Source

PROBE_SECONDS = 1.0
PROVES = re.compile(r"\b(theorem|lemma)\b")


@dataclass
class Findings:
    audit: Audit
    sent: exchange.ReviewedFile
    errors: list[Remark] = field(default_factory=list)
    sorries: list[Sorry] = field(default_factory=list)
    axioms: list[AxiomUse] = field(default_factory=list)
    style: list[Remark] = field(default_factory=list)
    golf: list[Opportunity] = field(default_factory=list)
    sizes: list[ProofSize] = field(default_factory=list)
    blockers: list[Blocker] = field(default_factory=list)


def findings_of(
    workspace: Workspace, source: Source, scopes: list[Scope], with_lemmas: bool, is_stuck: bool
) -> Findings:
    """`with_lemmas` adds the declarations of this file that those in `scopes` use."""
    lines = [(scope.line, scope.line) for scope in scopes if scope.line is not None]
    audit = Audit.of(workspace.project, source, lines or None)
    used = [span for span, _ in audit.declarations] if with_lemmas else []
    with workspace.open(source) as document:
        return _Reader(document, audit, scopes, [*lines, *used]).read(is_stuck)


class _Reader:
    def __init__(
        self, document: Document, audit: Audit, scopes: list[Scope], spans: list[Lines]
    ) -> None:
        """No `spans` means the whole file."""
        self._document, self._audit, self._name = document, audit, audit.name
        source = document.source
        self._drafts = [
            draft
            for draft in drafts_of(document)
            if not spans or any(_meets(_lines(draft), span) for span in spans)
        ]
        self._spans = list(map(_lines, self._drafts)) if spans else []
        work = FileWork(source, source, self._name)
        work.list_holes(document, Scope([source.path]), ProvingOptions())
        named = {command.index for scope in scopes for command in scope.commands(document)}
        chosen = {hole.start for scope in scopes for hole in scope.holes(document)}
        left_out = {h.start for h in document.holes if h.command in named and h.start not in chosen}
        self._listed = {(task.result.line, task.result.column) for task in work.tasks or []}
        self._tasks = [
            task
            for task in work.tasks or []
            if self._covers(task.result.line) and source.position(task.offset) not in left_out
        ]

    def _covers(self, line: int) -> bool:
        return not self._spans or any(_meets((line, line), span) for span in self._spans)

    def read(self, is_stuck: bool) -> Findings:
        document, name = self._document, self._name
        holes, survey = [task.result for task in self._tasks], self._audit.survey
        axioms = self._audit.custom_axioms()
        messages = [m for m in self._audit.facts.candidate_messages if self._covers(m.start.line)]
        sent = exchange.ReviewedFile(
            path=name,
            content=document.source.text,
            sorries=[exchange.OpenGoal.of(hole.line, hole.column, hole.goal) for hole in holes],
            axioms=sorted({use.axiom for use in axioms}),
            diagnostics=list(map(exchange.Said.of, messages)),
        )
        errors = [message for message in messages if message.is_error]
        found = Findings(self._audit, sent, axioms=axioms)
        found.errors = self._remarks([(error.start.line, error.text) for error in errors])
        found.sorries = [
            Sorry(file=name, line=hole.line, theorem=hole.declaration, goal=hole.goal)
            for hole in holes
        ] + [
            Sorry(file=name, line=at.line, theorem=theorem, goal="")
            for at, theorem in survey.sorries
            if at not in self._listed and self._covers(at.line)
        ]
        fragile = [(d, note) for d in self._drafts for note in style.fragile_steps(d)]
        found.style = self._remarks(
            [note for note in style.line_notes(document.source.text) if self._covers(note[0])]
            + list(style.warning_notes(messages))
            + [note for draft in self._drafts for note in style.command_notes(draft)]
            + [note for _, note in fragile]
        )
        if is_stuck:
            found.blockers = [
                *(error_blocker(name, e, self._owner(e.start.line), "repair") for e in errors),
                *self._hole_blockers(),
                *(
                    self._blocker("axiom", u.line, u.declaration, f"it rests on {u.axiom}")
                    for u in axioms
                ),
                *(self._blocker("fragile", line, d.name, said) for d, (line, said) in fragile),
            ]
        else:
            chances = golf_opportunities(document, Scope([document.source.path]), name)
            found.golf = [chance for chance in chances if self._covers(chance.line)]
            found.sizes = [size for draft in self._drafts if (size := self._size(draft))]
        return found

    def _remarks(self, notes: list[style.Note]) -> list[Remark]:
        return [Remark(file=self._name, line=line, message=said) for line, said in sorted(notes)]

    def _owner(self, line: int) -> str:
        return next((d.name for d in self._drafts if _meets(_lines(d), (line, line))), "")

    def _size(self, draft: Draft) -> ProofSize | None:
        if not (PROVES.search(draft.text) and any(map(draft.is_theorem, draft.bodies))):
            return None
        lines = max(1, sum(body.text.count("\n") for body in draft.bodies))
        return ProofSize(file=self._name, line=_lines(draft)[0], theorem=draft.name, lines=lines)

    def _blocker(
        self, kind: Literal["axiom", "fragile"], line: int, declaration: str, message: str
    ) -> Blocker:
        return Blocker(
            kind=kind,
            file=self._name,
            line=line,
            declaration=declaration,
            signature=f"{self._name}:{line}:{text_key(message)}",
            message=message,
            next_action="golf" if kind == "fragile" else "deep",
        )

    def _hole_blockers(self) -> list[Blocker]:
        """Each is tested, and the first few get a short search."""
        blockers, searches = [], SHOWN
        for task in self._tasks:
            proof, is_searched = None, False
            with suppress(Stopped, RequestFailed):
                hole = task.hole_in(self._document) if task.is_fillable else None
                time = ProvingOptions.hole_time
                if hole and not shown_false(self._document, hole, task, time) and searches:
                    searches, is_searched = searches - 1, True
                    proof = task.prover.prove(self._document, hole, PROBE_SECONDS)
            blockers.append(self._hole_blocker(task, is_searched, proof.tactics if proof else None))
        return blockers

    def _hole_blocker(self, task: Task, is_searched: bool, proof: str | None) -> Blocker:
        task.result.tried = task.prover.experience.ledger.tries()
        task.result.seconds = task.prover.seconds_spent
        blocker = hole_blocker(task)
        if is_searched:
            look_into(blocker, task, self._document)
        if proof:
            blocker.attempts = [Attempt(snippet=proof, result="closes the goal")]
            blocker.reason, blocker.next_action = f"search closes it: {proof}", "continue"
        elif task.is_fillable and task.result.outcome == "open" and not is_searched:
            blocker.reason, blocker.next_action = "it was not searched", "continue"
        return blocker


def _lines(draft: Draft) -> Lines:
    return draft.source.position(draft.start).line, draft.source.position(draft.stop).line


def _meets(one: Lines, other: Lines) -> bool:
    return one[0] <= other[1] and other[0] <= one[1]
