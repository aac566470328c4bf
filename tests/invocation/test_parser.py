import pytest

from leanwright.errors import BadInput
from leanwright.invocation import duration_seconds, parse, parse_words

PAPER = "--source=p.pdf --claim-select=first"


@pytest.mark.parametrize(
    ("command", "tail", "says"),
    [
        ("draft", "--source --overwrite", "--source needs a value"),
        ("draft", "Zorn's lemma", "double quotes"),
        ("draft", "claim\\", "cannot split"),
        ("draft", "--source=a --claim-select=last", "not a selector"),
        ("draft", "--source=a --claim-select=named:", "not a selector"),
        ("draft", "--source=a --claim-select=regex:(", "bad pattern"),
        ("draft", "--source=a --claim-select=regex:a{99999999999}", "bad pattern"),
        ("prove", "--checkpoint=maybe", "not a bool"),
        ("prove", "--deep-time-budget=+5m", "not a duration"),
        ("prove", "--review-every=0", "not a cadence"),
        ("prove", "--review-every=often", "not a cadence"),
        ("prove", "--batch-size=٣", "whole number"),
        ("prove", "--jobs=0", "1 or more"),
        ("prove", "--comit never", "did you mean --commit?"),
        ("prove", "--plan=on", "did you mean --planning?"),
        ("prove", "--commit=nevr", "did you mean never?"),
        ("prove", "--commit=ASK", "did you mean ask?"),
        ("prove", "--no-checkpoint", "--checkpoint=false"),
        ("prove", "--max-cycles=3", "belongs to autoformalize, autoprove, disprove"),
        ("draft", "claim --dry-run", "unknown flag '--dry-run'"),
        ("autoprove", f"Absent.lean --formalize=auto {PAPER}", "--formalize-out"),
        ("disprove", "λ", "neither"),
    ],
)
def test_one_clear_error(command, tail, says, tmp_path):
    [error] = parse(command, tail, tmp_path).errors
    assert says in error


def test_reports_every_error_of_the_first_failing_stage_only(tmp_path):
    assert len(parse("draft", "--a --b --level=x", tmp_path).errors) == 2
    assert len(parse("draft", "--level=x --mode=y --output=file", tmp_path).errors) == 2
    assert len(parse("autoformalize", "", tmp_path).errors) == 3


def test_autoformalize_keeps_its_fences(tmp_path):
    tail = f"{PAPER} --out=P.lean --deep-rollback=never --deep-regression-gate=off"
    result = parse("autoformalize", tail, tmp_path)
    assert result.value("--deep-rollback") == "on-regression"
    assert result.options["--deep-regression-gate"].coerced_from == "off"
    assert (len(result.coercions), result.warnings) == (2, [])


def test_redrafting_changes_only_an_unchosen_statement_policy(tmp_path):
    unchosen = parse("autoprove", "--formalize=restage", tmp_path)
    assert unchosen.value("--statement-policy") == "rewrite-generated-only"
    assert not unchosen.given("--statement-policy")
    chosen = parse("autoprove", "--formalize=restage --statement-policy=preserve", tmp_path)
    assert chosen.value("--statement-policy") == "preserve"
    assert len(chosen.warnings) == 1


def test_an_existing_scope_file_stands_in_for_formalize_out(tmp_path):
    (tmp_path / "A.lean").touch()
    assert not parse("autoprove", f"A.lean --formalize=auto {PAPER}", tmp_path).errors


@pytest.mark.parametrize("target", ["add_comm'", "List.head?_eq", "«my lemma».x", "α.β", "ℕ.x"])
def test_lean_names_are_targets(target, tmp_path):
    assert not parse_words("disprove", [target], tmp_path).errors


@pytest.mark.parametrize(
    ("command", "tail"),
    [
        ("draft", "claim --output=file --overwrite --out"),
        ("autoformalize", f"{PAPER} --out"),
        ("autoprove", f"--formalize=auto {PAPER} --formalize-out"),
    ],
)
def test_an_output_path_is_a_file_inside_the_working_directory(command, tail, tmp_path):
    cwd = tmp_path / "project"
    (cwd / "Src").mkdir(parents=True)
    (cwd / "link").symlink_to(tmp_path)
    for bad in ["Src", "../A.lean", tmp_path / "A.lean", "link/A.lean", "a\0b", "x" * 5000]:
        assert parse(command, f"{tail}={bad}", cwd).errors, bad
    for good in ["Src/../A.lean", cwd / "A.lean"]:
        assert not parse(command, f"{tail}={good}", cwd).errors, good


def test_an_unused_output_path_is_not_checked(tmp_path):
    assert not parse("draft", "claim --out=../A.lean", tmp_path).errors
    assert not parse("autoprove", "--formalize-out=../A.lean", tmp_path).errors


def test_settings_replace_defaults_and_typing_beats_them(tmp_path):
    settings = {"--hole-time": "2", "--jobs": "bad", "--commit": "ask", "--track": "ignored"}
    result = parse_words("autoprove", ["--jobs", "3", "--deep=ask"], tmp_path, settings)
    assert not result.errors
    assert (result.value("--hole-time"), result.options["--hole-time"].source) == ("2m", "default")
    assert (result.value("--jobs"), result.value("--commit")) == (3, "auto")
    assert [flag for flag in result.options if result.given(flag)] == ["--jobs", "--deep"]


def test_a_bad_setting_says_where_it_came_from(tmp_path):
    [error] = parse("prove", "", tmp_path, {"--jobs": "many"}).errors
    assert error.startswith("--jobs (set in leanwright.toml")


def test_duration_seconds():
    assert [duration_seconds(text) for text in ("90s", "2", "2H", "0")] == [90, 120, 7200, 0]
    with pytest.raises(ValueError, match="not a duration"):
        duration_seconds("1.5h")


def test_unknown_command(tmp_path):
    with pytest.raises(BadInput, match="did you mean autoprove"):
        parse("autoprov", "", tmp_path)


def test_a_target_may_have_a_space_if_its_file_exists(tmp_path):
    assert parse("disprove", "'My File.lean:3'", tmp_path).errors
    (tmp_path / "My File.lean").touch()
    assert not parse("disprove", "'My File.lean:3'", tmp_path).errors
