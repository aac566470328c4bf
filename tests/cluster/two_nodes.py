"""A Ray cluster on loopback, until stdin closes. Prints its address and its raylets' ids as JSON.

The head has the project at the path given, and the other node has it where the parent does.
"""

import json
import os
import signal
import sys
from contextlib import suppress
from unittest.mock import patch

import psutil
from ray._private.node import Node
from ray.cluster_utils import Cluster

# With no count of TPUs, Ray would ask a cloud's metadata server about any that it finds.
NODE = {"node_ip_address": "127.0.0.1", "num_cpus": 1, "resources": {"TPU": 0}}
LEAN = {"include_log_monitor": False, "no_monitor": True, "include_dashboard": False}

# This server probes metadata addresses even with the dashboard and usage statistics off.
with patch.object(Node, "start_api_server"):
    cluster = Cluster()
    head = cluster.add_node(**NODE, **LEAN, env_vars={"LEANWRIGHT_NODE_PROJECT": sys.argv[1]})
    other = cluster.add_node(**NODE)
raylets = [node.all_processes["raylet"][0].process.pid for node in (head, other)]
print(json.dumps({"address": cluster.address, "raylets": raylets}), flush=True)
sys.stdin.read()
for process in psutil.Process().children(recursive=True):
    with suppress(psutil.NoSuchProcess):
        process.kill()
if os.getpgrp() == os.getpid():
    os.killpg(0, signal.SIGKILL)  # a killed raylet's agents are no longer our descendants
