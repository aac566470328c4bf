import json
import tomllib
from pathlib import Path

import pytest

CASES = Path(__file__).parent / "cases"


def each_case(kind):
    """Runs a test on each case of `cases/KIND.jsonl` and `cases/KIND.toml`."""
    lines = (CASES / f"{kind}.jsonl").read_text("utf-8").split("\n")
    cases = [json.loads(line) for line in lines if line]
    tables = tomllib.loads((CASES / f"{kind}.toml").read_text("utf-8"))
    cases += [{"name": name, **case} for name, case in tables.items()]
    return pytest.mark.parametrize("case", cases, ids=[case["name"] for case in cases])
