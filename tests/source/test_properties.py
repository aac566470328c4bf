"""Spans, diffs and records, on texts as editors really save them."""

import json
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leanwright.contract.baseline import FileBaseline
from leanwright.editing.edits import differences
from leanwright.errors import BadInput
from leanwright.invocation.tokens import split_tail
from leanwright.rounds.memory import Memory
from leanwright.source import baseline
from leanwright.source.diff import LineMatcher, diff_of_edits, unified_diff
from leanwright.source.text import Edit, Shifts, Source, landing_spans
from leanwright.state.counters import Counters
from leanwright.state.run_record import load_run, save_run, stored_runs


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, database=None, deadline=None)


SCRAPS = [
    "a",
    "a\n",
    "a\n",
    "\n",
    "𝓝",
    " ",
    "\t",
    "\u2028",
    "\f",
    "-- a/b\n",
    "@@ -1\n",
    "\\",
]
TEXT = st.lists(st.sampled_from(SCRAPS), max_size=30).map("".join)
NAMES = st.sampled_from(["A.lean", "in ner/é b.lean", 'q"u\\o.lean', "t\tab.lean"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)
RECORD = st.dictionaries(st.text(), JSON, max_size=3)


@st.composite
def edited_sources(draw, endings=("\n", "\r\n")):
    lines = draw(TEXT).split("\n")
    chosen = st.sampled_from(draw(st.lists(st.sampled_from(endings), min_size=1)))
    source = Source(Path("A.lean"), "".join(line + draw(chosen) for line in lines[:-1]) + lines[-1])
    cuts = sorted(draw(st.lists(st.integers(0, len(source.text)), min_size=2, max_size=6)))
    spans = dict(zip(cuts[::2], cuts[1::2], strict=False))
    return source, [Edit(start, stop, draw(TEXT)[:9]) for start, stop in spans.items()]


@seeded(150)
@given(edited_sources())
def test_edits_land_where_said_and_keep_every_other_byte(case):
    source, edits = case
    result, shifts = source.edited(edits), Shifts(edits)
    expected = source.text
    for edit in reversed(edits):
        expected = expected[: edit.start] + edit.text + expected[edit.stop :]
    assert result.text == expected
    for edit, span in landing_spans(edits).items():
        assert expected[span.start : span.stop] == edit.text
        assert all(shifts.before(at) is None for at in span)
    for at in range(len(source.text)):
        if not any(edit.start <= at < edit.stop for edit in edits):
            now = shifts.after(at)
            assert shifts.before(now) == at
            assert (
                result.raw[result.raw_offset(now) : result.raw_offset(now + 1)]
                == source.raw[source.raw_offset(at) : source.raw_offset(at + 1)]
            )
    for at in range(len(expected) + 1):
        above = expected[:at].split("\n")
        assert result.position(at) == (len(above), len(above[-1]))
        assert result.offset(result.position(at)) == at


@seeded(100)
@given(TEXT, TEXT, TEXT)
def test_differences_make_the_replacement(lead, old, new):
    source = Source(Path("A.lean"), lead + old + lead)
    edits = differences(source.text, len(lead), len(lead + old), new)
    assert source.edited(edits).text == lead + new + lead


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


def applied(folder, name, source, diff):
    (file := folder / name).parent.mkdir(exist_ok=True)
    file.write_bytes(source.raw.encode())
    if diff:
        command = ["git", "-c", "core.autocrlf=false", "apply", "--whitespace=nowarn"]
        subprocess.run(command, cwd=folder, input=diff.encode(), check=True)
    return Source.read(file)


@seeded(150)
@given(case=edited_sources(), name=NAMES)
def test_git_applies_every_diff(scratch, case, name):
    source, edits = case
    result = source.edited(edits)
    assert applied(scratch, name, source, unified_diff(source, result, name)).raw == result.raw
    assert applied(scratch, name, source, diff_of_edits(source, edits, name)).text == result.text


@seeded(20)
@given(st.randoms(use_true_random=True), st.sampled_from([2, 30, 10_000]))
def test_long_texts_are_matched_rightly_and_closely(random, kinds):
    old = [f"{random.randrange(kinds)}\n" for _ in range(800)]
    new = list(old)
    for _ in range(40):
        at = random.randrange(len(new))
        new[at : at + random.randrange(3)] = ["new\n"] * random.randrange(3)
    kept = [op for op in LineMatcher(old, new).get_opcodes() if op[0] == "equal"]
    assert all(old[i:j] == new[k:m] for _, i, j, k, m in kept)
    assert sum(j - i for _, i, j, _, _ in kept) >= len(old) - 3 * 40


@seeded(100)
@given(st.lists(st.text(st.characters(exclude_characters="\0"), max_size=6), max_size=4), st.data())
def test_the_tokenizer_undoes_each_way_of_quoting(words, data):
    ways = [
        lambda word: "'" + word.replace("'", "'\\''") + "'",
        lambda word: '"' + word.replace("\\", "\\\\").replace('"', '\\"') + '"',
    ]
    gaps = st.sampled_from([" ", "\t ", "\r\n"])
    tail = "".join(data.draw(st.sampled_from(ways))(word) + data.draw(gaps) for word in words)
    assert split_tail(tail) == words


@seeded(30)
@given(summary=RECORD, kept=st.floats(0, 0.99))
def test_a_run_record_comes_back_and_a_torn_one_is_refused(scratch, summary, kept):
    assert save_run(scratch, "autoprove", Counters(), summary) == []
    (path,) = stored_runs(scratch)
    assert load_run(path).summary == summary
    data = path.read_bytes()
    path.write_bytes(data[: int(kept * len(data))])
    with pytest.raises(BadInput):
        load_run(path)
    path.unlink()


@seeded(30)
@given(records=st.lists(RECORD, max_size=3))
def test_memory_gives_back_its_records(scratch, records):
    memory = Memory(scratch)
    before = memory.records("problem", "subgoals")
    for record in records:
        memory.memory_append("problem", "subgoals", record)
    assert memory.records("problem", "subgoals") == before + records


@seeded(30)
@given(name=NAMES, old=st.binary(max_size=2), new=st.binary(max_size=2))
def test_a_baseline_survives_json_and_sees_any_change(scratch, name, old, new):
    (file := scratch / name).parent.mkdir(exist_ok=True)
    file.write_bytes(old)
    stored = json.dumps(baseline.record([file]).to_json())
    file.write_bytes(new)
    checked = baseline.check(FileBaseline.model_validate_json(stored).to_baseline())
    assert (checked.result == "match") == (old == new)
