"""The forms in which other versions of Lake and elan answer."""

from pathlib import Path

import pytest

from leanwright.lean.elan import installed_name
from leanwright.lean.lake_setup import setup_from, setup_question

LISTING = """\
leanprover/lean4:v4.9.0
leanprover/lean4:v4.20.0-rc5 (default)
leanprover/lean4:v4.21.0
leanprover/lean4-nightly:nightly-2025-06-01
mine
"""


@pytest.mark.parametrize(
    ("pin", "name"),
    [
        ("leanprover/lean4:v4.21.0", "leanprover/lean4:v4.21.0"),
        ("4.21.0", "leanprover/lean4:v4.21.0"),
        ("leanprover/lean4:stable", "leanprover/lean4:v4.21.0"),
        ("leanprover/lean4:nightly-2025-06-01", "leanprover/lean4-nightly:nightly-2025-06-01"),
        ("mine", "mine"),
        ("leanprover/lean4:v4.20.0", None),
        ("leanprover/lean4:nightly-2025-06-02", None),
        ("someone/lean4:v4.21.0", None),
    ],
)
def test_elan_is_only_asked_for_what_it_has(pin, name):
    assert installed_name(pin, LISTING) == name


def test_lake_before_4_22_takes_imports_and_names_no_module():
    header = {"imports": [{"module": "Init"}, {"module": "Lib.A"}], "isModule": False}
    assert setup_question((4, 21), header) == (["Init", "Lib.A"], "")
    answer = {"paths": {"loadDynlibPaths": ["a.so"]}, "setupOptions": {"autoImplicit": False}}
    setup = setup_from(answer, Path("/p/src/Lib/B c.lean"), [Path("/p"), Path("/p/src")])
    assert (setup["name"], setup["dynlibs"]) == ("Lib.«B c»", ["a.so"])
    assert (setup["options"], setup["importArts"]) == ({"autoImplicit": False}, {})


def test_artifacts_in_a_row_are_grouped():
    row = ["A.olean", "A.ir", "A.olean.server", "A.olean.private"]
    setup = setup_from({"name": "B", "importArts": {"A": row}}, Path("B.lean"), [])
    assert setup["importArts"] == {"A": [[row[0], row[2], row[3]], [row[1]]]}
