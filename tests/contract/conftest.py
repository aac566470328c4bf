import json
from pathlib import Path

import pytest

from leanwright.contract import Dispatch

CASES = [
    json.loads(line)
    for line in (Path(__file__).parents[1] / "cases/run-contract.jsonl").read_bytes().splitlines()
]


@pytest.fixture(params=CASES, ids=lambda case: case["name"])
def case(request):
    return request.param


@pytest.fixture
def records():
    return {case["name"]: case["record"] for case in CASES}


@pytest.fixture
def make_dispatch(records):
    def make(name="dispatch-inline", **changes):
        return Dispatch.model_validate(records[name] | changes)

    return make
