import json

import pytest
from click.testing import CliRunner

from leanwright.cli.parse_command import command as parse_command
from leanwright.errors import BadInput
from leanwright.invocation import (
    COMMANDS,
    help_text,
    parse,
    read_block,
    resolved_inputs,
    write_block,
)


def test_block_has_a_fixed_key_order_and_unescaped_text(tmp_path):
    result = parse("learn", "'∀\u2028```' --track=nng-like", tmp_path)
    block = write_block(result)
    data = json.loads("\n".join(block.split("\n")[1:-1]))
    assert " ".join(data) == "command raw_tail positionals options coercions warnings errors"
    assert list(data["options"]["--track"]) == ["value", "source", "enforcement", "coerced_from"]
    assert "coerced_from" not in data["options"]["--style"]
    assert "∀" in block
    assert read_block(f"before\n{block}\nafter") == result


def test_no_block():
    assert read_block("plain text") is None


@pytest.mark.parametrize("rest", ["{}", "{}\n```", "[]\n```", '{"options": 1}\n```', "{\n```"])
def test_damaged_block(rest):
    with pytest.raises(BadInput, match="damaged"):
        read_block(f"```validated-invocation\n{rest}")


def test_resolved_inputs_accounts_for_every_flag(tmp_path):
    result = parse("autoprove", "A.lean --commit=ask --max-cycles 3 --source=p.pdf", tmp_path)
    text = resolved_inputs(result)
    assert text.startswith("Resolved Inputs\n  scope: A.lean\n  --max-cycles: 3\n")
    assert "--source: p.pdf (ignored in this run)" in text
    assert "--commit: ask became auto" in text
    assert "warning: --source" in text
    assert all(flag in text for flag in result.options)
    assert text.count("\n") < 16


@pytest.mark.parametrize("command", COMMANDS)
def test_help_describes_every_flag_within_the_width(command):
    text = help_text(command)
    for name, flag in COMMANDS[command].flags.items():
        assert f"\n  {name}" in text
        assert flag.description in text
    assert max(map(len, text.split("\n"))) <= 100


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["prove", "--", "--deep stuck"], 0),
        (["draft", "--", "\udcff"], 0),
        (["prove", "--", "--help"], 2),
        (["prove"], 1),
        (["prove", "--", "one", "two"], 1),
        (["golf", "--", ""], 1),
    ],
)
def test_exit_codes(words, code):
    run = CliRunner().invoke(parse_command, words)
    assert run.exit_code == code
    if code != 1:
        assert bool(json.loads(run.stdout)["errors"]) == (code == 2)


def test_cwd_is_where_relative_paths_start(tmp_path):
    (tmp_path / "Taken.lean").touch()
    tail = ["--", "claim --output=file --out=Taken.lean"]
    assert CliRunner().invoke(parse_command, ["draft", *tail]).exit_code == 0
    there = CliRunner().invoke(parse_command, ["draft", f"--cwd={tmp_path}", *tail])
    assert "exists" in json.loads(there.stdout)["errors"][0]
