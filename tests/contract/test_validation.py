import copy
import json
import random

import pytest

from leanwright.contract import RECORDS, Dispatch, json_schema, receive, validate

COMPARE_PATHS = {
    "dispatch-owned-file-not-in-baseline",
    "handoff-owned-file-not-in-baseline",
    "baseline-repeated-realpath",
}
ODD_VALUES = [
    None,
    True,
    -1,
    1.5,
    10**30,
    "",
    "1",
    "/\ud800",
    [],
    [[]],
    {},
    {"\ud800": 1},
    {"a": 1},
]


def test_case(case):
    assert (not validate(case["record"])) == case["valid"]
    if case["valid"]:
        record = RECORDS[case["record"]["record"]].model_validate(case["record"])
        assert record.to_json() == {key: case["record"][key] for key in record.to_json()}


def test_json_schema_agrees(case):
    jsonschema = pytest.importorskip("jsonschema")
    schema = json_schema(case["record"]["record"])
    accepted = jsonschema.Draft202012Validator(schema).is_valid(case["record"])
    assert accepted == (case["valid"] or case["name"] in COMPARE_PATHS)


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("dispatch-repair-line-string", "parameters.error.line: should be a valid integer"),
        ("dispatch-search-result-no-top", "context.search_results[0].top: is missing"),
        ("dispatch-owned-file-not-in-baseline", "owned_files: "),
        ("baseline-relative-path", "file_baseline.files[0].path: should be an absolute path"),
        ("handoff-stopped-no-reason", 'stop_reason: must not be null when status is "stopped"'),
        ("handoff-drift-null-baseline", "file_baseline: may be null only when"),
    ],
)
def test_errors_name_the_field(records, name, start):
    assert validate(records[name])[0].startswith(start)


@pytest.mark.parametrize(
    ("path", "valid"),
    [("C:\\a", True), ("c:/a", True), ("\\\\host\\a", True), ("C:a", False), ("\\a", False)],
)
def test_paths_of_any_host_are_absolute(records, path, valid):
    record = copy.deepcopy(records["dispatch-repair"])
    record["file_baseline"]["files"][0]["path"] = path
    assert (not validate(record)) == valid


@pytest.mark.parametrize("value", [*ODD_VALUES, {"record": []}, {"record": "other"}], ids=ascii)
def test_what_is_no_record(value):
    assert validate(value)[0].startswith("record: ")


def slots(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


def test_any_damage_is_judged_and_has_a_valid_answer(case):
    rng = random.Random(case["name"])
    for _ in range(40):
        record = copy.deepcopy(case["record"])
        holder, key = rng.choice(list(slots(record)))
        holder[key] = rng.choice(ODD_VALUES)
        answer = receive(json.dumps(record))
        assert validate(answer.to_json()) == []
        assert bool(validate(record)) <= (not isinstance(answer, Dispatch))
