import hashlib
import os

import pytest

from leanwright.errors import BadInput, EnvironmentFailure
from leanwright.source.baseline import advance, check, of_content, record


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "A.lean"
    path.write_bytes(b"one")
    return path


def outcome(baseline):
    found = check(baseline)
    return found.result, *(entry.status for entry in found.entries)


def test_record_keeps_the_link_and_hashes_its_target(file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "link").symlink_to(file)
    [entry] = record(["./link"]).files
    assert (entry.path, entry.realpath) == (str(tmp_path / "link"), str(file))
    assert (entry.sha256, entry.size) == (hashlib.sha256(b"one").hexdigest(), 3)


def test_a_rewrite_with_the_same_bytes_matches(file):
    baseline = record([file])
    file.unlink()
    assert outcome(baseline) == ("drift", "deleted")
    file.write_bytes(b"two")
    assert outcome(baseline) == ("drift", "modified")
    file.write_bytes(b"one")
    assert outcome(baseline) == ("match", "unchanged")


def test_an_absent_file_that_appears_is_created(tmp_path):
    baseline = record([tmp_path / "New.lean"])
    assert outcome(baseline) == ("match", "unchanged")
    (tmp_path / "New.lean").touch()
    assert outcome(baseline) == ("drift", "created")


@pytest.mark.parametrize("targets_exist", [True, False])
def test_a_moved_link_is_retargeted(tmp_path, targets_exist):
    link = tmp_path / "link"
    for name in "ab" if targets_exist else "":
        (tmp_path / name).touch()
    link.symlink_to("a")
    baseline = record([link])
    link.unlink()
    link.symlink_to("b")
    assert outcome(baseline) == ("drift", "retargeted")


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo, lambda path: path.symlink_to(path)])
def test_what_is_no_regular_file_is_an_error_and_beats_drift(file, tmp_path, make):
    other = tmp_path / "B.lean"
    baseline = record([file, other])
    file.write_bytes(b"two")
    make(other)
    assert outcome(baseline) == ("error", "modified", "error")
    assert ["detail" in entry for entry in check(baseline).to_json()["entries"]] == [False, True]
    with pytest.raises(EnvironmentFailure):
        record([other])


def test_only_and_advance_touch_just_the_named_files(file, tmp_path):
    other = tmp_path / "B.lean"
    baseline = record([file, other])
    other.touch()
    partial = check(baseline, only=[file])
    assert (partial.result, partial.unchecked) == ("match", (str(other),))
    file.write_bytes(b"two")
    assert outcome(advance(baseline, [file])) == ("drift", "unchanged", "created")


def test_of_content_sees_an_edit_made_after_the_read(file):
    data = file.read_bytes()
    assert of_content(file, data) == record([file])
    file.write_bytes(b"two")
    assert outcome(of_content(file, data)) == ("drift", "modified")


def test_bad_input(file, tmp_path):
    (tmp_path / "link").symlink_to(file)
    with pytest.raises(BadInput, match="same file"):
        record([file, tmp_path / "link"])
    with pytest.raises(BadInput, match="at least one"):
        record([])
    for operation in (check, advance):
        with pytest.raises(BadInput, match="not in the baseline"):
            operation(record([file]), [tmp_path / "link"])
