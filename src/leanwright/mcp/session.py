"""What the tools of one server share: a workspace, its boundary, and threads to work on."""

import os
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import anyio
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from leanwright.commands.scope import PLACE, Scope, resolve
from leanwright.errors import BadInput, LeanwrightError
from leanwright.lean.cancel import cancellable
from leanwright.lean.driver_process import RequestFailed, Stopped
from leanwright.lean.workspace import Workspace
from leanwright.literature.arxiv import Arxiv
from leanwright.models import ModelChoice, Models
from leanwright.rounds.memory import Memory
from leanwright.rounds.prose.verifier import ModelVerifier, Verifier
from leanwright.state.folder import state_folder

T = TypeVar("T")
Say = Callable[[str], None]
Call = Context[Any, Any]

MAX_PATH_CHARACTERS = 4096
PROGRESS_SECONDS = 0.25
HEARTBEAT_SECONDS = 15.0
"""Hosts abort a call that stays silent for long."""


class Session:
    """Relative paths start at the working directory, which must be the project's root."""

    def __init__(
        self,
        workspace: Workspace,
        allow_native: bool,
        choice: ModelChoice | None = None,
        arxiv: Arxiv | None = None,
        verifier: Verifier | None = None,
    ) -> None:
        self.workspace, self.allow_native = workspace, allow_native
        self.choice, self.arxiv, self._verifier = choice or ModelChoice(), arxiv, verifier
        self.root = workspace.project.root.resolve()
        self._models = Models(self.root, self.choice)
        # Two queues, so that a long search never holds up a question.
        self._questions = anyio.CapacityLimiter(max(2, workspace.jobs))
        self._searches = anyio.CapacityLimiter(workspace.jobs)

    def inside(self, path: str | Path) -> Path:
        """The real path, so that a file has one warm driver however it is named."""
        if "\0" in str(path) or len(str(path)) > MAX_PATH_CHARACTERS:
            raise BadInput("that is not a path; name a file of the project")
        real = Path(os.path.realpath(path))
        if not real.is_relative_to(self.root):
            raise BadInput(f"{path} is outside the project; name a path under {self.root}")
        return real

    def state_root(self, folder: str) -> Path:
        """The project's root, once it is sure that no link leads this folder of its state away."""
        for name in (folder, ".gitignore"):
            self.inside(self.root / ".leanwright" / name)
        return self.root

    def memory(self) -> Memory:
        return Memory(state_folder(self.state_root("memory"), "memory"))

    def models(self) -> Models:
        """A tool call is a run, with limits of its own."""
        if self._models.strong:
            self.state_root("replies")
        return self._models.renewed()

    def verifier(self) -> Verifier | None:
        """Of proofs in prose, if the user named one or a model."""
        if self._verifier or not (model := self.models().strong):
            return self._verifier
        return ModelVerifier(model, self.state_root("verifier"), self.arxiv)

    def lean_file(self, path: str) -> Path:
        real = self.inside(path)
        if real.suffix != ".lean" or not real.is_file():
            raise BadInput(f"{path} is not a Lean file in {self.root}; name a .lean file there")
        return real

    def target(self, text: str, writes: bool = False) -> tuple[str, Scope]:
        """A file, folder, `File.lean:LINE` or declaration, none of whose files leads outside."""
        place = PLACE.fullmatch(text)
        path = place.group(1) if place else text
        real = self.inside(path)
        if place or real.exists():
            text = f"{real}{text[len(path) :]}"
        scope = resolve(self.workspace, text)
        for file in scope.files:
            if ".lake" in self.inside(file).relative_to(self.root).parts and writes:
                raise BadInput(f"{path} is in a dependency; work in a file of your own")
        return text, scope

    async def at_once(self, work: Callable[[], T]) -> T:
        """For work that needs no Lean."""
        return await _in_thread(work, None)

    async def ask(self, work: Callable[[], T]) -> T:
        return await _in_thread(work, self._questions)

    async def search(self, call: Call, work: Callable[[Say], T]) -> T:
        """For long work. What it says, from any thread, reaches the caller as progress."""
        said: deque[str] = deque()
        failure: ToolError
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(_relay, call, said)
            try:
                return await _in_thread(lambda: work(said.append), self._searches)
            except ToolError as error:
                failure = error  # raised below, where the task group will not wrap it
            finally:
                tasks.cancel_scope.cancel()
        raise failure


async def _in_thread(work: Callable[[], T], limiter: anyio.CapacityLimiter | None) -> T:
    stop = threading.Event()

    def run() -> T:
        with cancellable(stop):
            return work()

    try:
        return await anyio.to_thread.run_sync(run, abandon_on_cancel=True, limiter=limiter)
    except (Stopped, RequestFailed) as error:
        raise ToolError(f"{error}; call again, and a new Lean process will answer") from error
    except LeanwrightError as error:
        raise ToolError(str(error)) from error
    except OSError as error:
        raise ToolError(f"{error}; check the path and its permissions") from error
    finally:
        stop.set()


async def _relay(call: Call, said: deque[str]) -> None:
    count, last = 0, anyio.current_time()
    while True:
        await anyio.sleep(PROGRESS_SECONDS)
        if not said and anyio.current_time() - last > HEARTBEAT_SECONDS:
            said.append("still working")
        while said:
            count, last = count + 1, anyio.current_time()
            await call.report_progress(count, message=said.popleft())
