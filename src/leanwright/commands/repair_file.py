"""Repair of one file: propose for each failing declaration, gate together, write once, repeat."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from leanwright.commands.file_work import FileWork
from leanwright.commands.repair_declaration import Entry, propose
from leanwright.commands.repair_imports import open_for_repair
from leanwright.commands.repair_result import DeclarationResult, RepairOptions
from leanwright.commands.scope import Scope
from leanwright.editing.draft import Draft, drafts_of
from leanwright.gate.patches import Patch, Ruling, rule_again
from leanwright.lean.document import Document
from leanwright.lean.scratch_build import ScratchBuild
from leanwright.repair.parent import Case
from leanwright.repair.upgrade.deprecations import deprecations
from leanwright.repair.upgrade.duplicates import taken_name
from leanwright.repair.upgrade.old_loops import OPTION, old_loops
from leanwright.repair.worker import Aids
from leanwright.search.words import last_component
from leanwright.source.diff import diff_of_edits
from leanwright.source.text import Edit, Shifts
from leanwright.source.writer import require_writable

MAX_ROUNDS = 12
KNOCK_ON_SHARE = 0.1
"""Of its time, for a proof about a definition that itself fails."""


class FileRepair:
    def __init__(
        self, work: FileWork, build: ScratchBuild, scope: Scope, options: RepairOptions, aids: Aids
    ) -> None:
        self._work, self._build, self._scope, self._options = work, build, scope, options
        self._aids = replace(aids, settled=set())
        self._opened = work.source
        self.holes_left = 0
        self._entries: list[Entry] = []
        self._imports: list[DeclarationResult] = []

    @property
    def results(self) -> list[DeclarationResult]:
        entries = sorted(self._entries, key=lambda entry: entry.offset)
        shown = [e.result for e in entries if e.is_failing or e.result.outcome != "stuck"]
        return [*self._imports, *shown]

    def run(self, is_imported: bool) -> None:
        """If other files import this one, they get what it is by the end."""
        work = self._work
        document, self._imports = open_for_repair(work, self._build, self._options)
        try:
            self._opened = work.source
            if self._scope.line is not None and work.extent is None:
                spans = [(c.start, c.stop) for c in self._scope.commands(document)]
                offsets = [work.source.offset(at) for span in spans for at in span]
                work.extent = min(offsets, default=0), max(offsets, default=0)
            for _ in range(MAX_ROUNDS):
                document = self._refreshed(document)
                work.known_setup = document.header, document.setup
                drafts = list(drafts_of(document))
                proposals = dict(self._proposals(drafts))
                if self._options.upgrade:
                    proposals = self._with_old_loops(drafts, proposals)
                if not (proposals and self._write(proposals) and self._has_news()):
                    break
            self._discharge()
            self._count_holes(document)
            if is_imported:
                document = self._refreshed(document)
                self._build.add(document)
        finally:
            work.known_setup = None
            document.close()

    def _count_holes(self, document: Document) -> None:
        work = self._work
        places = [at for at, _ in work.survey.sorries] if work.survey else []
        if document.source == work.source:
            places = [hole.start for hole in document.holes]
        first, last = work.extent or (0, len(work.source.text))
        self.holes_left = sum(first <= work.source.offset(place) <= last for place in places)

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

    def _refreshed(self, document: Document) -> Document:
        source = self._work.source
        if document.source == source:
            return document
        if document.accepts(source):
            document.update(source, skip_proofs=False)
            return document
        document.close()
        return Document(self._build, source, skip_proofs=False)

    def _proposals(self, drafts: list[Draft]) -> Iterator[tuple[Patch, Entry]]:
        upgrade = self._options.upgrade
        broken_definitions: dict[str, str] = {}
        is_scope_changing = False
        known = self._by_start()
        for draft in filter(self._is_in_scope, drafts):
            entry = known.get(draft.start)
            if entry and entry.is_failing and not draft.problems:
                result = entry.result
                result.outcome, result.reason, result.blocker_kind = "cleared", None, None
                result.methods = ["its error went with another's repair"]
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
                    is_scope_changing |= entry.changes_scope
                    yield patch, entry
                    continue
            if draft.problems and not any(map(draft.is_theorem, draft.bodies)):
                broken_definitions[last_component(draft.name)] = draft.name

    def _by_start(self) -> dict[int, Entry]:
        return {e.offset: e for e in self._entries if e.result.outcome != "removed"}

    def _is_in_scope(self, draft: Draft) -> bool:
        extent = self._work.extent
        return not extent or extent[0] <= draft.start <= extent[1]

    def _with_old_loops(
        self, drafts: list[Draft], proposals: dict[Patch, Entry]
    ) -> dict[Patch, Entry]:
        known, proposed = self._by_start(), set(proposals.values())
        stuck = {at for at, e in known.items() if e.is_failing and e.is_done and e not in proposed}
        failing = [draft for draft in drafts if draft.problems and draft.start in known]
        for draft in filter(self._is_in_scope, drafts if stuck else []):
            entry = known.get(draft.start)
            if "do" not in draft.words or (entry and entry.was_refused):
                continue
            if found := old_loops(draft, failing, stuck):
                entry = entry or self._entry(draft)
                dropped = {entry, *(known[other.start] for other in found.affected)}
                for other in dropped - {entry}:
                    other.start_again(self._options.proving.hole_time)
                    stuck.discard(other.offset)
                proposals = {patch: e for patch, e in proposals.items() if e not in dropped}
                proposals[entry.keep_old_behaviour(draft, found.edit, OPTION)] = entry
        return proposals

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
        case = Case(name, self._options.proving.hole_time)
        self._entries.append(Entry(draft.start, result, case, self._work.offers))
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
            entry.result.diff += diff_of_edits(before, patch.edits, work.name)
            self._record(entry, ruling)
        edits.sort()
        shifts = Shifts(edits)
        growth = [0, *accumulate(len(edit.text) - (edit.stop - edit.start) for edit in edits)]
        for entry in self._entries:
            # An option that it gained stands at its start, and is now part of it.
            above = bisect_right(edits, entry.offset, key=lambda edit: edit.stop)
            while entry.result.debt and above and edits[above - 1].start == entry.offset:
                above -= 1
            entry.offset += growth[above]
            entry.inside = shifts.after(entry.inside)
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
    return next((full for last, full in broken_definitions.items() if last in draft.words), None)
