"""Joins a Ray cluster that the user has started. It never starts one."""

import logging
import os
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from importlib.util import find_spec
from typing import TYPE_CHECKING

from leanwright.errors import BadInput, EnvironmentFailure
from leanwright.invocation.kinds import cluster_endpoint

if TYPE_CHECKING:
    from leanwright.cluster.nodes import Nodes

KNOCK_SECONDS = 5


@contextmanager
def connected(address: str) -> Iterator["Nodes"]:
    try:
        endpoint = cluster_endpoint(address)
    except ValueError as error:
        raise BadInput(f"--cluster: {error}") from error
    if find_spec("ray") is None:
        raise EnvironmentFailure("--cluster needs Ray; install leanwright's extra `cluster`")
    if endpoint:
        _knock(endpoint)
    # Under `uv run`, Ray would upload the working directory, which the nodes already have.
    os.environ.setdefault("RAY_ENABLE_UV_RUN_RUNTIME_ENV", "0")
    import ray

    from leanwright.cluster.nodes import Nodes

    if ray.is_initialized():
        raise EnvironmentFailure("this process already uses Ray; call `ray.shutdown()` first")
    with redirect_stdout(sys.stderr):  # Ray prints a node's death, which would spoil `--json`
        try:
            _join(address)
            yield Nodes()
        finally:
            ray.shutdown()  # which ends the jobs that are still running


def _join(address: str) -> None:
    import ray

    on_termination = signal.getsignal(signal.SIGTERM)
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except Exception as error:  # Ray's failures have no common class
        cause = str(error.__cause__ or error).strip()
        raise EnvironmentFailure(
            f"cannot join the Ray cluster at {address}: {cause}\n"
            "Run this on one of its nodes, with its versions of Python and Ray"
        ) from error
    finally:
        if on_termination is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, on_termination)  # Ray puts its own in place


def _knock(endpoint: tuple[str, int]) -> None:
    """Ray itself would go on trying a dead address for minutes."""
    try:
        socket.create_connection(endpoint, KNOCK_SECONDS).close()
    except OSError as error:
        raise EnvironmentFailure(
            f"no Ray cluster answers at {endpoint[0]}:{endpoint[1]} ({error.strerror or error}); "
            "check the address, or run without --cluster"
        ) from error
