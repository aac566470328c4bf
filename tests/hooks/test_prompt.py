import json
import sys

import pytest

from leanwright.hooks.prompt import answer_prompt
from leanwright.invocation import parse, read_block


def context(answer):
    return answer["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize("prompt", ["hello", "see /lean4:prove", "/lean4:golf --x", "", 3, None])
def test_other_prompts_get_no_answer(prompt):
    assert answer_prompt({"prompt": prompt}) is None


def test_good_arguments_travel_as_a_block(tmp_path):
    answer = answer_prompt({"prompt": " /lean4:autoprove\n A.lean --commit=ask "})
    assert read_block(context(answer)) == parse("autoprove", "A.lean --commit=ask ", tmp_path)


def test_errors_block_the_prompt_one_to_a_line(tmp_path):
    (tmp_path / "A.lean").touch()
    answer = answer_prompt(
        {"prompt": "/lean4:draft --output=file --out=A.lean", "cwd": str(tmp_path)}
    )
    assert answer["decision"] == "block"
    assert [line[:2] for line in answer["reason"].split("\n")[1:]] == ["- ", "- "]


def test_a_parser_that_does_not_load_lets_the_prompt_through(monkeypatch):
    monkeypatch.setitem(sys.modules, "leanwright.invocation", None)
    notice = context(answer_prompt({"prompt": "/lean4:prove --bad"}))
    assert "could not check" in notice
    assert "\n" not in notice


def test_the_result_is_saved_only_under_a_plain_name(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_SESSION_DIR", str(tmp_path))
    for name in ["abc", "../up", "..", "x" * 999, 7]:
        assert read_block(context(answer_prompt({"prompt": "/lean4:prove", "session_id": name})))
    [saved] = tmp_path.iterdir()
    assert saved.name == "lean4_invocation_abc.json"
    assert json.loads(saved.read_bytes())["command"] == "prove"


def test_a_block_that_the_host_would_cut_is_not_sent():
    notice = context(answer_prompt({"prompt": f"/lean4:learn {'𝓝' * 2500}"}))
    assert "too long" in notice and read_block(notice) is None
