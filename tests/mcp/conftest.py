import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psutil
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from leanwright.lean.process import lean_environment

LAKEFILE = 'name = "case"\n\n[[lean_lib]]\nname = "Lib"\n'


class Server:
    """`leanwright mcp` in a process of its own, behind the SDK's client."""

    def __init__(self, root, portal, session):
        self.root, self.portal, self.session = root, portal, session
        self.process = next(
            child
            for child in psutil.Process().children()
            if child.status() != psutil.STATUS_ZOMBIE
            and "mcp" in child.cmdline()
            and child.cwd() == str(root)
        )

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def start(self, tool, progress=None, **arguments):
        call = partial(self.session.call_tool, tool, arguments, progress_callback=progress)
        return self.portal.start_task_soon(call)

    def call(self, tool, **arguments):
        result = self.start(tool, **arguments).result()
        assert not result.is_error, result.content
        return result.structured_content

    def error(self, tool, **arguments):
        result = self.start(tool, **arguments).result()
        assert result.is_error, result.content
        return result.content[0].text

    def statuses(self, file, line, *tactics):
        tried = self.call("try_tactics", file=file, line=line, tactics=tactics)
        return [attempt["status"] for attempt in tried["attempts"]]

    def drivers(self):
        return {c for c in self.process.children() if c.status() != psutil.STATUS_ZOMBIE}


@contextmanager
def serving(root):
    launch = StdioServerParameters(
        command=str(Path(sys.executable).with_name("leanwright")),
        args=["mcp", "--jobs=2"],
        cwd=root,
        env=lean_environment(),
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(stdio_client(launch, errlog=sys.__stderr__)) as pipes,
        portal.wrap_async_context_manager(ClientSession(*pipes)) as session,
    ):
        portal.call(session.initialize)
        yield Server(root, portal, session)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """In a folder with no Lake project, which saves Lake's start-up on each file."""
    with serving(tmp_path_factory.mktemp("served").resolve()) as running:
        yield running


@pytest.fixture
def lake_server(tmp_path):
    (tmp_path / "lakefile.toml").write_text(LAKEFILE)
    with serving(tmp_path.resolve()) as running:
        yield running
