"""A run's models. Calls block, may come from any thread, and stop when cancelled."""

import json
import threading
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol, TypeVar

from leanwright.errors import BadInput, EnvironmentFailure
from leanwright.invocation.model_names import Program, read_model_name
from leanwright.lean.cancel import check_cancelled
from leanwright.lean.process import POLL_SECONDS
from leanwright.models import prompting
from leanwright.models.cache import ReplyCache
from leanwright.models.choice import ModelChoice
from leanwright.models.faults import Cause, ModelFault, redacted
from leanwright.models.program import ProgramBackend
from leanwright.models.prompting import Shape
from leanwright.models.usage import Meter, Reply, Usage
from leanwright.state.phases import phase

T = TypeVar("T")

OUTAGES: frozenset[Cause] = frozenset(
    {"key", "refused", "rate-limit", "unreachable", "failed", "stall"}
)
MAX_OUTAGES = 6
"""After this many in a row, a model is not called again in the run."""


class Backend(Protocol):
    label: str

    def send(self, prompt: str, temperature: float | None, tokens: int | None) -> Reply: ...


class Models:
    """One for each run. If only one model is named, it is both the strong and the fast one."""

    def __init__(self, root: Path, choice: ModelChoice | None = None) -> None:
        self._root, self.choice = root, (choice := choice or ModelChoice())
        self.meter = Meter(choice.tokens)
        self.cache = ReplyCache(root) if choice.cache else None
        self.slots = threading.Semaphore(choice.jobs)
        names = dict.fromkeys(name for name in (choice.model, choice.fast_model) if name)
        models = [Model(name, self) for name in names]
        self.strong = models[0] if models else None
        self.fast = models[-1] if models else None

    def renewed(self) -> "Models":
        """For a further run in this process. What it asks again is a retry, not a resumption."""
        other = Models(self._root, self.choice)
        other.cache, other.slots = self.cache, self.slots
        return other

    def require(self, needer: str) -> "Model":
        """The strong model, for work that cannot be done without one."""
        if self.strong is None:
            raise BadInput(f"{needer} needs a model; name one with --model")
        return self.strong

    def usage(self) -> Usage | None:
        """So far; None if no model is named."""
        return self.meter.usage() if self.strong else None


class Model:
    """Each `ask` raises `ModelFault`, already counted in the run's usage, or gives an answer."""

    def __init__(self, name: str, run: Models) -> None:
        self._name = name
        self._run = run
        self._backend = _backend(name, run.choice.timeout)
        self._outages = 0
        self._last_fault: ModelFault | None = None
        self.label = self._backend.label

    @property
    def usable(self) -> bool:
        """False once the tokens are spent or it keeps failing: a loop should stop asking."""
        return self._last_fault is None

    def ask(self, prompt: str, temperature: float | None = None) -> str:
        return self.ask_with(str, prompt, temperature)

    def ask_code(self, prompt: str, temperature: float | None = None) -> str:
        """The Lean code in the reply."""
        return self.ask_with(prompting.code_in, prompt, temperature)

    def ask_for(self, shape: type[Shape], prompt: str, temperature: float | None = None) -> Shape:
        """A reply of that shape. One that does not fit is sent back once, with what is wrong."""
        schema = json.dumps(shape.model_json_schema(), ensure_ascii=False)
        request = prompting.prompt("typed", request=prompt.rstrip(), schema=schema)
        return self.ask_with(lambda text: prompting.value_in(text, shape), request, temperature, 1)

    def ask_with(
        self,
        read: Callable[[str], T],
        prompt: str,
        temperature: float | None = None,
        corrections: int = 0,
    ) -> T:
        """`read` raises `ModelFault` for a reply that is of no use, and that is not cached."""
        check_cancelled()
        cache = self._run.cache
        key = cache.next_key(self._name, prompt, temperature) if cache else ""
        if cache and (kept := cache.read(key)) is not None:
            try:
                value = read(kept)
            except ModelFault:
                pass
            else:
                self._run.meter.cached()
                return value
        text, value = self._fresh(read, prompt, temperature, corrections)
        if cache:
            cache.write(key, text)
        return value

    def blame(self, cause: Cause, detail: str) -> ModelFault:
        """Counts a fault, such as one that the caller found in an answer."""
        fault = ModelFault(cause, detail, self.label)
        self._run.meter.failed(fault)
        return fault

    def _fresh(
        self, read: Callable[[str], T], prompt: str, temperature: float | None, corrections: int
    ) -> tuple[str, T]:
        if last := self._last_fault:
            raise last.with_traceback(None)
        try:
            text = prompting.answer_in(redacted(self._call(prompt, temperature)))
            self._outages = 0
            return text, read(text)
        except ModelFault as raised:
            fault = self.blame(raised.cause, raised.detail)
        self._outages = self._outages + 1 if fault.cause in OUTAGES else 0
        if fault.cause == "budget" or self._outages >= MAX_OUTAGES:
            self._last_fault, fault.is_lasting = fault, True
        if not corrections or fault.cause != "malformed":
            raise fault
        again = prompting.prompt("again", request=prompt.rstrip(), fault=fault.detail)
        return self._fresh(read, again, temperature, corrections - 1)

    @phase("model")
    def _call(self, prompt: str, temperature: float | None) -> str:
        while not self._run.slots.acquire(timeout=POLL_SECONDS):
            check_cancelled()
        try:
            with self._run.meter.call(prompt) as tokens:
                reply = self._backend.send(prompt, temperature, tokens)
                self._run.meter.paid(prompt, reply)
        finally:
            self._run.slots.release()
        if reply.fault:
            raise reply.fault
        return reply.text


def _backend(text: str, timeout: float) -> Backend:
    try:
        name = read_model_name(text)
    except ValueError as error:
        raise BadInput(f"--model or --fast-model: {error}") from None
    if isinstance(name, Program):
        return ProgramBackend(name, timeout)
    if find_spec("pydantic_ai") is None:
        raise EnvironmentFailure("this model needs an extra; run: pip install 'leanwright[models]'")
    from leanwright.models.provider import ProviderBackend

    return ProviderBackend(name, timeout)
