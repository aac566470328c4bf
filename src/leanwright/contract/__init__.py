"""run-contract/v1: the dispatch that a parent sends a worker, and the handoff that answers it."""

from leanwright.contract.answers import Blocker, protocol_error, receive, solved, stopped, stuck
from leanwright.contract.baseline import FileBaseline
from leanwright.contract.checks import budget_errors, handoff_errors, rerun_refusal
from leanwright.contract.dispatch import Dispatch
from leanwright.contract.handoff import Handoff
from leanwright.contract.validation import RECORDS, json_schema, load_json, validate

__all__ = [
    "RECORDS",
    "Blocker",
    "Dispatch",
    "FileBaseline",
    "Handoff",
    "budget_errors",
    "handoff_errors",
    "json_schema",
    "load_json",
    "protocol_error",
    "receive",
    "rerun_refusal",
    "solved",
    "stopped",
    "stuck",
    "validate",
]
