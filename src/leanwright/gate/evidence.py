"""Gathers the facts: compiles in a fresh Lean, then inspects the result in another."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from leanwright.errors import EnvironmentFailure
from leanwright.gate import self_test
from leanwright.gate.facts import Facts, Inspection
from leanwright.lean.build import launcher_for
from leanwright.lean.driver_process import Driver, Stopped
from leanwright.lean.imports import FILE_SECONDS, importing, load_imports, read_header
from leanwright.lean.project import ImportFailure, Project, Setup
from leanwright.lean.wire import Header, Message, messages_of
from leanwright.source.scratch import scratch_folder
from leanwright.source.text import Source


@dataclass(frozen=True)
class Compiled:
    path: Path
    setup: Setup
    messages: list[Message]


class Evidence:
    """Facts about candidates for one original. Close it to remove its scratch files."""

    def __init__(
        self, project: Project, original: Source, known: tuple[Header, Setup] | None = None
    ) -> None:
        self._project, self._original = project, original
        self._setups = [known] if known else []
        self._scratch = scratch_folder()
        self._count = 0
        self._compiled: Compiled | None = None
        self._latest: tuple[Source, Compiled] | None = None
        self.has_original_proofs = False
        self.lints = False
        """Set it to have the linters' warnings among the messages."""

    def close(self) -> None:
        self._scratch.close()

    def compile_original_proofs(self) -> None:
        """Only its statements are compiled at first, which is enough when nothing is amiss."""
        with Driver(self._project) as driver:
            self._compiled = self._compile(
                driver, self._original, self._load(driver, self._original)
            )
        self.has_original_proofs = True

    def about(self, candidate: Source, lines: Sequence[tuple[int, int]] | None) -> Facts:
        """`lines` limits the kernel replay to the declarations there and what they rest on."""
        _require_self_test(self._project)
        return self._gather(candidate, lines)

    def _gather(self, candidate: Source, lines: Sequence[tuple[int, int]] | None) -> Facts:
        if self._latest is None or self._latest[0] != candidate:
            self._latest = candidate, self._compile_candidate(candidate)
        original, compiled = self._compiled, self._latest[1]
        assert original is not None
        with Driver(self._project) as reader:
            reply = importing(
                reader,
                self._project,
                "inspect",
                {"original_setup": original.setup, "setup": compiled.setup},
                original=str(original.path),
                candidate=str(compiled.path),
                lines=lines,
            )
        errors = [message for message in original.messages if message.is_error]
        return Facts(Inspection.model_validate(reply), errors, compiled.messages)

    def _compile_candidate(self, candidate: Source) -> Compiled:
        with Driver(self._project) as driver:
            has_same_imports = read_header(driver, candidate) == read_header(driver, self._original)
            try:
                setup = self._load(driver, candidate)
            except ImportFailure as failure:
                if has_same_imports:
                    raise
                raise Stopped("crashed", str(failure)) from failure  # the candidate's own fault
            if self._compiled is None and candidate == self._original:
                self._compiled = self._compile(driver, candidate, setup)
                self.has_original_proofs = True
                return self._compiled
            if self._compiled is None and has_same_imports:
                quick = self._compile(driver, self._original, setup, skip_proofs=True)
                # Skipping can itself cause an error, which must not excuse one in the candidate.
                self._compiled = None if any(m.is_error for m in quick.messages) else quick
            if self._compiled is None:
                self.compile_original_proofs()
            return self._compile(driver, candidate, setup)

    def _load(self, driver: Driver, source: Source) -> Setup:
        header = read_header(driver, source)
        setup = next((setup for known, setup in self._setups if known == header), None)
        if setup is None:
            setup = self._project.setup(source.path, header.lake)
            self._setups.append((header, setup))
        load_imports(driver, self._project, source, setup, ranges=False)
        return setup

    def _compile(
        self, driver: Driver, source: Source, setup: Setup, skip_proofs: bool = False
    ) -> Compiled:
        self._count += 1
        out = self._scratch.path / str(self._count)
        # Linters only warn, so they matter only where a warning can fail the build.
        may_fail = any(
            word in source.text or word in setup["options"]
            for word in ("warningAsError", "#guard_msgs")
        )
        reply = driver.request(
            "compile",
            FILE_SECONDS,
            text=source.text,
            out=str(out),
            skip_proofs=skip_proofs,
            lint=not skip_proofs and (may_fail or self.lints),
        )
        self._scratch.require_room()
        return Compiled(out, setup, [*read_header(driver, source).messages, *messages_of(reply)])


def _require_self_test(project: Project) -> None:
    toolchain = project.toolchain
    passed = launcher_for(toolchain).passed
    if passed.exists():
        return
    with scratch_folder() as folder:
        lone, file = Project(folder), folder / "SelfTest.lean"
        lone.toolchain = toolchain
        with closing(Evidence(lone, Source(file, self_test.ORIGINAL))) as evidence:
            missed = self_test.oversights(evidence._gather(Source(file, self_test.CANDIDATE), None))
    if missed:
        raise EnvironmentFailure(
            f"with {toolchain.name} the gate misjudges {' and '.join(missed)}, so it refuses to "
            "judge; update leanwright, or pin another Lean"
        )
    passed.touch()
