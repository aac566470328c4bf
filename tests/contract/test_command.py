import json

import pytest
from click.testing import CliRunner

from leanwright.cli.contract_command import command
from leanwright.errors import BadInput


def run(*words, stdin=""):
    result = CliRunner().invoke(command, words, stdin, catch_exceptions=False)
    return result.exit_code, json.loads(result.stdout)


def test_validate(records):
    valid = json.dumps(records["handoff-solved-edit"])
    assert run("validate", "--json", stdin=valid) == (0, {"valid": True, "errors": []})
    assert run("validate", "--json", stdin="{}")[0] == 1
    assert run("validate", "--json", stdin="{")[0] == 2


def test_schema():
    assert "next_action" in run("schema", "handoff")[1]["required"]


def test_record_check_advance(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = tmp_path / "A.lean"
    before = json.dumps(run("baseline", "record", "A.lean", "B.lean")[1])
    check = ("baseline", "check", "--baseline", "-")
    file.touch()
    assert run(*check, stdin=before)[0] == 3
    assert run(*check, "--only", "B.lean", stdin=before)[0] == 0
    after = json.dumps(run("baseline", "advance", "--baseline", "-", "A.lean", stdin=before)[1])
    assert run(*check, stdin=after)[0] == 0
    (tmp_path / "B.lean").mkdir()
    assert run(*check, stdin=after)[0] == 4


@pytest.mark.parametrize("text", ["", "[]", '{"schema": "file-baseline/v1", "files": []}'])
def test_a_malformed_baseline_is_bad_input(text):
    with pytest.raises(BadInput):
        run("baseline", "check", "--baseline", "-", stdin=text)
