import json
from pathlib import Path

import pytest

from leanwright.invocation import COMMANDS, parse, read_block, write_block

CASES = Path(__file__).parents[1] / "cases"
INVOCATIONS = [json.loads(line) for line in (CASES / "invocations.jsonl").read_bytes().splitlines()]
DEFAULTS = json.loads((CASES / "invocation-defaults.json").read_bytes())
ENGINE_DEFAULTS = {
    "--json": False,
    "--dry-run": False,
    "--allow-native": False,
    "--jobs": None,
    "--hole-time": "30s",
}
MODEL_DEFAULTS = {
    "--model": None,
    "--fast-model": None,
    "--model-tokens": 2_000_000,
    "--model-jobs": 4,
    "--model-timeout": "5m",
    "--model-cache": True,
}


@pytest.mark.parametrize("case", INVOCATIONS, ids=lambda case: f"{case['command']} {case['tail']}")
def test_case(case, tmp_path):
    for name in case["files"]:
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.mkdir() if name.endswith("/") else path.touch()
    result = parse(case["command"], case["tail"], tmp_path)
    assert (not result.errors) == case["ok"]
    assert read_block(write_block(result)) == result
    if case["ok"]:
        assert result.positionals == case["positionals"]
        assert bool(result.warnings) == case["warns"]
        assert case["options"] == {
            flag: {"value": option.value, "source": option.source}
            for flag, option in result.options.items()
            if option.source != "default"
        }


@pytest.mark.parametrize("command", COMMANDS)
def test_defaults(command, tmp_path):
    extra = MODEL_DEFAULTS | (
        {"--json": False} if command in ("draft", "learn") else ENGINE_DEFAULTS
    )
    extra |= {"--cluster": None} if command == "autoprove" else {}
    if command in ("draft", "learn", "disprove"):
        del extra["--fast-model"], extra["--model-jobs"]
    options = parse(command, "", tmp_path).options
    assert {flag: option.value for flag, option in options.items()} == DEFAULTS[command] | extra
