"""Repair of one file: propose for each failing declaration, gate together, write once, repeat."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from leanwright.commands.file_work import FileWork
from leanwright.commands.repair_declaration import Entry, propose
from leanwright.commands.repair_result import DeclarationResult, RepairOptions
from leanwright.commands.scope import Scope
from leanwright.gate.patches import Patch, Ruling, rule_again
from leanwright.lean.document import Document
from leanwright.lean.project import ImportFailure
from leanwright.lean.scratch_build import ScratchBuild
from leanwright.repair.draft import Draft, drafts_of
from leanwright.repair.parent import Case
from leanwright.repair.upgrade.deprecations import deprecations
from leanwright.repair.upgrade.duplicates import taken_name
from leanwright.repair.upgrade.imports import moved_imports
from leanwright.repair.worker import Aids
from leanwright.search.words import IDENTIFIER, last_component
from leanwright.source.diff import unified_diff
from leanwright.source.text import Edit, offset_after
from leanwright.source.writer import require_writable, write

MAX_ROUNDS = 5
KNOCK_ON_SHARE = 0.1
"""Of its time, for a proof about a definition that itself fails."""


class FileRepair:
    def __init__(
        self, work: FileWork, build: ScratchBuild, scope: Scope, options: RepairOptions, aids: Aids
    ) -> None:
        self._work, self._build, self._scope, self._options = work, build, scope, options
        self._aids = replace(aids, settled=set())
        self._opened = work.source
        self._entries: list[Entry] = []
        self._imports: list[DeclarationResult] = []

    @property
    def results(self) -> list[DeclarationResult]:
        entries = sorted(self._entries, key=lambda entry: entry.offset)
        shown = [e.result for e in entries if e.result.error or e.result.outcome != "stuck"]
        return [*self._imports, *shown]

    def run(self, is_imported: bool) -> None:
        """If other files import this one, they get what it is by the end."""
        work = self._work
        with closing(self._open()) as document:
            self._opened, work.known_setup = work.source, (document.header, document.setup)
            if self._scope.line is not None and work.extent is None:
                spans = [(c.start, c.stop) for c in self._scope.commands(document)]
                offsets = [work.source.offset(at) for span in spans for at in span]
                work.extent = min(offsets, default=0), max(offsets, default=0)
            self._rounds(document)
            self._discharge()
            if is_imported:
                self._refresh(document)
                self._build.add(document)

    def _rounds(self, document: Document) -> None:
        for _ in range(MAX_ROUNDS):
            self._refresh(document)
            proposals = dict(self._proposals(document))
            if not proposals or not self._write(proposals):
                return
            if not self._has_news():
                return

    def _has_news(self) -> bool:
        """Whether the gate saw other errors than those that are already known to be stuck."""
        survey = self._work.survey
        stuck = [entry for entry in self._entries if entry.result.outcome == "stuck"]
        if survey is None or not all(entry.is_done for entry in stuck):
            return True
        known = Counter(summary for entry in stuck for summary in entry.said)
        return known != Counter(error.summary for error in survey.errors)

    def _discharge(self) -> None:
        """Asks the gate again about proofs whose lemmas were repaired in a later round."""
        repaired = {e.result.declaration for e in self._entries if e.result.outcome != "stuck"}
        entries = [entry for entry in self._entries if repaired & {*entry.result.rests_on}]
        entries = [e for e in entries if e.result.rests_on != [e.result.declaration]]
        if entries:
            offsets, native = [e.inside for e in entries], self._options.proving.allow_native
            rulings = rule_again(self._build, self._opened, self._work.source, offsets, native)
            for entry, ruling in zip(entries, rulings, strict=True):
                if not ruling.reasons:
                    entry.abide_by(ruling)

    def _refresh(self, document: Document) -> None:
        if document.source != self._work.source:
            document.update(self._work.source, skip_proofs=False)

    def _open(self) -> Document:
        work = self._work
        try:
            return Document(self._build, work.source, skip_proofs=False)
        except ImportFailure as failure:
            moves = dict(moved_imports(self._build, work.source))
            if not moves:
                raise
            if not self._options.upgrade:
                raise ImportFailure(
                    f"{failure}\nIt may have moved; run with --upgrade"
                ) from failure
        # The original does not elaborate at all, so the gate has nothing to compare it with.
        moved = work.source.edited(moves)
        document = Document(self._build, moved, skip_proofs=False)
        try:
            if not self._options.proving.dry_run:
                write(work.source, moved)
        except BaseException:
            document.close()
            raise
        self._imports = [
            DeclarationResult(
                file=work.name,
                line=work.source.position(edit.start).line,
                declaration="import",
                outcome="repaired",
                error="the module does not exist",
                methods=[said],
                diff=unified_diff(work.source, work.source.edited([edit]), work.name),
            )
            for edit, said in moves.items()
        ]
        work.notes.append(f"{work.name}: its imports moved, so its statements were not compared")
        work.source, work.survey = moved, None
        return document

    def _proposals(self, document: Document) -> Iterator[tuple[Patch, Entry]]:
        work, upgrade = self._work, self._options.upgrade
        broken_definitions: dict[str, str] = {}
        is_scope_changing = False
        known = {e.offset: e for e in self._entries if e.result.outcome != "removed"}
        for draft in drafts_of(document):
            entry = known.get(draft.start)
            if work.extent and not work.extent[0] <= draft.start <= work.extent[1]:
                continue
            if (
                entry
                and entry.result.error
                and entry.result.outcome == "stuck"
                and not draft.problems
            ):
                entry.result.outcome, entry.result.reason = "repaired", None
                entry.result.methods, entry.result.blocker_kind = ["its cause was repaired"], None
            if not (draft.problems or (upgrade and deprecations(draft))):
                continue
            entry = entry or self._entry(draft)
            if is_scope_changing and not taken_name(draft):
                entry.is_done = False
                continue
            errors = tuple(message.summary for message in draft.messages if message.is_error)
            cause = _knock_on(draft, broken_definitions)
            if not entry.is_done or errors != entry.said:
                entry.is_done, entry.said = True, errors
                if patch := self._propose(entry, draft, cause):
                    self._aids.settled.add(draft.name)
                    # Later proofs wait for the next round, to see the new name or attribute.
                    is_scope_changing |= bool(taken_name(draft) and patch.edits[0].text)
                    yield patch, entry
                    continue
            if draft.problems and not any(map(draft.is_theorem, draft.bodies)):
                broken_definitions[last_component(draft.name)] = draft.name

    def _propose(self, entry: Entry, draft: Draft, cause: str | None) -> Patch | None:
        if not self._options.proving.dry_run:
            require_writable(draft.source.path)
        result, case = entry.result, entry.case
        entry.inside = draft.bodies[0].start if draft.bodies else draft.start
        if draft.problems:
            result.outcome = "stuck"
            result.error = result.error or draft.problems[0].message.summary
        withheld = case.seconds_left * (1 - KNOCK_ON_SHARE) if cause else 0
        case.seconds_left -= withheld
        patch = propose(entry, draft, self._aids, self._options.upgrade)
        case.seconds_left += withheld
        if cause and not patch:
            result.reason = f"it mentions {cause}, which fails; {result.reason}"
        return patch

    def _entry(self, draft: Draft) -> Entry:
        name, line = self._work.name, draft.source.position(draft.start).line
        result = DeclarationResult(file=name, line=line, declaration=draft.name)
        result.error = draft.problems[0].message.summary if draft.problems else None
        self._entries.append(
            Entry(draft.start, result, Case(name, self._options.proving.hole_time))
        )
        return self._entries[-1]

    def _write(self, proposals: dict[Patch, Entry]) -> bool:
        work, before = self._work, self._work.source
        admission = work.apply(self._build, list(proposals), self._options.proving)
        edits: list[Edit] = []
        for patch, entry in proposals.items():
            ruling = admission.rulings[patch]
            if ruling.reasons:
                entry.result.reason = f"the gate refused its patch: {ruling.reasons[0]}"
                entry.result.debt = None
                # The attributes that it kept may be what broke another proof.
                entry.is_done = entry.was_refused or not (entry.is_removal and patch.edits[0].text)
                entry.was_refused = True
                continue
            edits += patch.edits
            entry.result.diff += unified_diff(before, before.edited(patch.edits), work.name)
            self._record(entry, ruling)
        for entry in self._entries:
            entry.offset = offset_after(edits, entry.offset - 1) + 1 if entry.offset else 0
            entry.inside = offset_after(edits, entry.inside)
            entry.result.line = work.source.position(entry.offset).line
        return bool(edits) or not all(entry.is_done for entry in self._entries)

    def _record(self, entry: Entry, ruling: Ruling) -> None:
        result, methods = entry.result, entry.case.methods
        result.methods = list(dict.fromkeys([*result.methods, *methods]))
        result.reason = result.blocker_kind = None
        if entry.is_removal:
            result.outcome = "removed"
        elif result.error:
            entry.abide_by(ruling)
        else:
            result.outcome = "updated"
        self._work.uncommitted.append(f"repair {result.declaration}")


def _knock_on(draft: Draft, broken_definitions: dict[str, str]) -> str | None:
    words = {part for name in IDENTIFIER.findall(draft.text) for part in name.split(".")}
    return next((full for last, full in broken_definitions.items() if last in words), None)
