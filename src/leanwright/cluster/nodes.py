"""The nodes of a cluster, as a place to run one job after another."""

import threading
import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import ray
from ray.exceptions import RayError

from leanwright.lean.cancel import check_cancelled

POLL_SECONDS = 0.25
ROLL_CALL_SECONDS = 2


class Lost(Exception):
    """The job's worker or node died."""


class NoNode(Exception):
    """No live node that has a processor is left for the job."""


@dataclass(frozen=True)
class Reply:
    node: str
    """Ray's id for it."""
    host: str
    text: str
    """What the job returned, or else the error that it raised."""
    has_run: bool


class Nodes:
    """Safe to share between threads."""

    def __init__(self) -> None:
        # Being local, it travels by value: it runs even on a node that lacks this package.
        def call(job: str, *arguments: str) -> tuple[str, str, str, bool]:
            import pkgutil
            import socket

            where = ray.get_runtime_context().get_node_id(), socket.gethostname()
            try:
                return *where, pkgutil.resolve_name(job)(*arguments), True
            except Exception as error:
                return *where, f"{type(error).__name__}: {error}", False

        self._call: Any = ray.remote(num_cpus=1, max_retries=0)(call)
        self._lock = threading.Lock()
        self._roll_call: tuple[float, dict[str, int]] = (-float("inf"), {})

    def processors(self) -> dict[str, int]:
        """Of each live node that has any."""
        with self._lock:
            if time.monotonic() - self._roll_call[0] > ROLL_CALL_SECONDS:
                listed = ray.nodes()  # type: ignore[no-untyped-call]
                alive = (node for node in listed if node["Alive"])
                counts = {node["NodeID"]: int(node["Resources"].get("CPU", 0)) for node in alive}
                self._roll_call = time.monotonic(), {n: c for n, c in counts.items() if c}
            return self._roll_call[1]

    def run(self, job: str, *arguments: str, avoiding: Collection[str] = ()) -> Reply:
        """`job` is `module:function`, from strings to a string. Raises `Lost` and `NoNode`."""
        labels = {"ray.io/node-id": f"!in({','.join(avoiding)})"} if avoiding else None
        running = None
        try:
            # Ray would keep a job that no node can take waiting for ever.
            while self.processors().keys() - avoiding:
                check_cancelled()
                running = running or self._call.options(label_selector=labels).remote(
                    job, *arguments
                )
                if ray.wait([running], timeout=POLL_SECONDS)[0]:
                    node, host, text, has_run = ray.get(running)
                    return Reply(str(node), str(host), str(text), bool(has_run))
        except RayError as error:
            raise Lost(type(error).__name__) from error
        if running:
            ray.cancel(running, force=True)
        raise NoNode
