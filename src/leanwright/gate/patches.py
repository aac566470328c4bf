"""The gate before a write: admits the good patches to a file, whatever the bad ones do."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from leanwright.gate.evidence import Evidence
from leanwright.gate.facts import CandidateConstant, Facts
from leanwright.gate.meaning import compare_meaning
from leanwright.gate.support import support_of
from leanwright.lean.driver_process import Stopped
from leanwright.lean.imports import once_more_if_crashed
from leanwright.lean.project import Project, Setup
from leanwright.lean.wire import Header, Message
from leanwright.source.text import Edit, Position, Shifts, Source, landing_spans
from leanwright.state.phases import phase


@dataclass(frozen=True)
class Patch:
    """Edits that stand or fall together. Its targets are the declarations that they touch."""

    edits: tuple[Edit, ...]
    needs_target: bool = True
    """False for edits that prove nothing, such as one to an import."""
    rereads: frozenset[str] = frozenset()
    """Definitions whose text stays, but which a `backward.*` option gives their older value."""


@dataclass(frozen=True)
class Ruling:
    """With no `reasons`, the targets are proved, or conditional on what is `unfinished`."""

    reasons: tuple[str, ...] = ()
    unfinished: tuple[str, ...] = ()
    has_other_holes: bool = False
    native: bool = False
    axioms: tuple[str, ...] = ()
    is_vetoed: bool = False
    """The gate would have admitted it; the reason is its caller's."""

    def rests_on(self, declaration: str) -> list[str]:
        """What keeps a proof in that declaration conditional."""
        return [*self.unfinished, *[declaration] * self.has_other_holes]


@dataclass
class Admission:
    result: Source
    """The original with the admitted patches: the very text that was judged."""
    rulings: dict[Patch, Ruling] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    facts: Facts | None = None
    """About `result`, if any patch was admitted."""


@phase("gate")
def admit(
    project: Project,
    original: Source,
    patches: Sequence[Patch],
    allow_native: bool = False,
    known: tuple[Header, Setup] | None = None,
    veto: Callable[[Patch, Ruling], str | None] = lambda patch, ruling: None,
) -> Admission:
    """One compilation if all are good. `veto` may turn down a patch that the gate would admit."""
    admission = Admission(original)

    def extend(admitted: list[Patch], batch: list[Patch]) -> list[Patch]:
        if not batch:
            return admitted
        trial = _try(evidence, original, [*admitted, *batch], allow_native)
        for patch in batch:
            ruling = trial.rulings[patch]
            if not (ruling.reasons or trial.problems) and (reason := veto(patch, ruling)):
                trial.rulings[patch] = Ruling((reason,), ruling.unfinished, is_vetoed=True)
        blamed = [patch for patch in batch if trial.rulings[patch].reasons]
        problems = trial.problems + [r for patch in admitted for r in trial.rulings[patch].reasons]
        # Where a meaning has changed, a patch may have failed through another's fault.
        if blamed and not (trial.changes_meaning and len(batch) > 1):
            admission.rulings |= {patch: trial.rulings[patch] for patch in blamed}
            return extend(admitted, [patch for patch in batch if patch not in blamed])
        if not problems:
            admission.result, admission.facts, admission.notes = (
                trial.source,
                trial.facts,
                trial.notes,
            )
            admission.rulings |= trial.rulings
            return [*admitted, *batch]
        if len(batch) == 1:
            admission.rulings[batch[0]] = Ruling(tuple(problems))
            return admitted
        half = len(batch) // 2
        return extend(extend(admitted, batch[:half]), batch[half:])

    with closing(Evidence(project, original, known)) as evidence:
        extend([], list(patches))
    return admission


@phase("gate")
def rule_again(
    project: Project, original: Source, source: Source, offsets: Sequence[int], allow_native: bool
) -> list[Ruling]:
    """Rulings on proofs already admitted, each named by an offset in it, as things now stand."""
    spans = [(source.position(offset), source.position(offset + 1)) for offset in offsets]
    with closing(Evidence(project, original)) as evidence:
        evidence.compile_original_proofs()
        facts = evidence.about(source, [(start.line, start.line) for start, _ in spans])
    if facts.inspection.kernel_error:
        return [Ruling((facts.inspection.kernel_error,)) for _ in spans]
    return [_rule(Patch(()), [span], facts, allow_native) for span in spans]


@dataclass
class Trial:
    source: Source
    rulings: dict[Patch, Ruling]
    problems: list[str]
    """Faults that cannot be laid at one patch's door."""
    notes: list[str] = field(default_factory=list)
    facts: Facts | None = None
    changes_meaning: bool = False


def _try(evidence: Evidence, original: Source, patches: list[Patch], allow_native: bool) -> Trial:
    edits = [edit for patch in patches for edit in patch.edits]
    source = original.edited(edits)
    spans = {
        edit: (source.position(span.start), source.position(span.stop))
        for edit, span in landing_spans(edits).items()
    }
    lines = [(start.line, stop.line) for start, stop in spans.values()]
    reread = frozenset(name for patch in patches for name in patch.rereads)

    def judge(facts: Facts) -> Trial:
        rulings = {
            patch: _rule(patch, [spans[edit] for edit in patch.edits], facts, allow_native)
            for patch in patches
        }
        meaning = compare_meaning(facts, reread)
        problems = meaning.changes + [
            _describe(e) for e in _new_errors(facts, original, source, edits)
        ]
        if facts.inspection.kernel_error:
            problems.append(f"the kernel rejects it: {facts.inspection.kernel_error}")
        return Trial(source, rulings, problems, meaning.not_compared, facts, bool(meaning.changes))

    try:
        trial = judge(once_more_if_crashed(lambda: evidence.about(source, lines)))
        if not evidence.has_original_proofs and (
            trial.problems or any(ruling.reasons for ruling in trial.rulings.values())
        ):
            evidence.compile_original_proofs()
            trial = judge(evidence.about(source, lines))
    except Stopped as stopped:
        return Trial(source, dict.fromkeys(patches, Ruling()), [f"not judged: {stopped}"])
    return trial


def _rule(
    patch: Patch, spans: list[tuple[Position, Position]], facts: Facts, allow_native: bool
) -> Ruling:
    near = {c.name: c for start, stop in spans for c in facts.constants_on(start.line, stop.line)}
    targets = [constant for constant in near.values() if _touches(constant, spans)]
    reasons = [
        _describe(error)
        for error in facts.candidate_errors
        if any(target.covers(error.start) for target in targets)
        or any(start <= error.start < stop for start, stop in spans)
    ]
    if patch.needs_target and not targets:
        reasons.append("it lies in no declaration")
    supports = [support_of(target, facts) for target in targets]
    for target, support in zip(targets, supports, strict=True):
        reasons += [f"{target.label} {fault}" for fault in support.faults(allow_native)]
        if any(at is None or any(a <= at < b for a, b in spans) for at in support.own_sorries):
            reasons.append(f"{target.label} admits a goal")
    own = {target.label for target in targets}
    unfinished = {name for support in supports for name in support.unfinished}
    return Ruling(
        tuple(reasons),
        tuple(sorted(unfinished - own)),
        any(support.own_sorries for support in supports) or bool(unfinished & own),
        any(support.native for support in supports),
        tuple(sorted({name for support in supports for name in support.inherited_axioms})),
    )


def _touches(constant: CandidateConstant, spans: list[tuple[Position, Position]]) -> bool:
    if constant.range is None:
        return False
    first, last = constant.range
    # A deletion leaves an empty span, which may stand just past its declaration's new end.
    return any((start < last and first < stop) or start == stop == last for start, stop in spans)


def _new_errors(facts: Facts, original: Source, source: Source, edits: list[Edit]) -> list[Message]:
    old = Counter[int | None](original.offset(error.start) for error in facts.original_errors)
    new, shifts = [], Shifts(edits)
    for error in facts.candidate_errors:
        before = shifts.before(source.offset(error.start))
        old[before] -= 1
        if old[before] < 0:
            new.append(error)
    return new


def _describe(error: Message) -> str:
    return f"error at line {error.start.line}: {error.summary}"
