"""The checks on a statement, whoever wrote it."""

import pytest

from leanwright.commands.host_statement import check_statement
from leanwright.errors import BadInput

CASES = [
    ("theorem t (a b : Nat) : a + b = b + a := by omega", "stated", ""),
    ("open Nat\ndef two := succ 1\ntheorem t : two = succ 1 := sorry", "stated", ""),
    ("theorem t (n : Nat) (h : n < 0) : False := sorry", "stated", ""),
    ("theorem t (n : Nat) : ¬ n < 0 := sorry", "stated", ""),
    ("theorem t (n : Nat) : n - 1 < n := sorry", "false", "at n := 0"),
    ("theorem t : 2 + 2 = 5 := sorry", "false", "false"),
    ("theorem t (n : Nat) (h : 2 * n = 7) : n = 99 := sorry", "vacuous", "omega"),
    ("theorem t : ∀ p : Prop, p → ¬ p → 1 = 2 := sorry", "vacuous", "cannot all hold"),
    ("theorem t (n : Nat) : n + m = m + n := sorry", "ill-formed", "`m`"),
    ("theorem t : True := sorry", "ill-formed", "states nothing"),
    ("def d : Nat := sorry\ntheorem t : d = d := sorry", "ill-formed", "only the last"),
    ("theorem t : Nat := sorry", "ill-formed", "proposition"),
    ("theorem t : 1 = := sorry", "refused", "expected"),
    ("def d := 1", "refused", "one named theorem"),
    ("", "refused", "no theorem"),
    ("variable (n : Nat)\ntheorem t : n = n := sorry", "refused", "`variable`"),
    ("axiom a : False\ntheorem t : 1 = 1 := sorry", "refused", "axiom"),
    ("set_option autoImplicit true in\ntheorem t : n = n := sorry", "refused", "autoImplicit"),
    ('#eval IO.FS.writeFile "ran" ""\ntheorem t : 1 = 1 := sorry', "refused", "#eval"),
    ('theorem t : (by run_tac IO.FS.writeFile "ran" "") = 1 := sorry', "refused", ""),
    ("import Nowhere\ntheorem t : 1 = 1 := sorry", "refused", "Nowhere"),
]


@pytest.mark.parametrize(("code", "status", "reason"), CASES)
def test_status(lone, code, status, reason):
    statement = check_statement(lone, code).statement
    assert statement.status == status, statement.problems
    assert reason in "".join(statement.problems)
    assert not list(lone.project.root.iterdir())
    if status == "stated":
        assert statement.code.endswith(" := by\n  sorry") and "omega" not in statement.code
        assert "open Nat\n" not in statement.code


def test_strictness_is_about_warnings(lone):
    code = '@[deprecated Nat (since := "2020")] abbrev N := Nat\ntheorem t (n : N) : n = n := sorry'
    assert check_statement(lone, code).statement.warnings
    assert check_statement(lone, code, strict=True).statement.status == "ill-formed"


def test_appending_keeps_every_byte_and_merges_imports(lone):
    path = lone.project.root / "Kept.lean"
    path.write_bytes(b"import Init.Core -- mine\r\n\r\nnamespace N\r\ndef one := 1")
    code = "import Init.Core\nimport Init.Omega\ntheorem t : one = 1 := sorry"
    vetted = check_statement(lone, code, path, "Lemma\n1")
    lines = path.read_bytes().decode().split("\r\n")
    assert (vetted.statement.name, lines[vetted.line - 1]) == ("N.t", "  sorry")
    assert lines[:2] == ["import Init.Core -- mine", "import Init.Omega"]
    assert lines[4:6] == ["def one := 1", ""] and lines[6].startswith("-- draft: Lemma 1 as N.t (")

    before = path.read_bytes()
    for unwritten in (code, "theorem u : one = 2 := sorry"):
        assert check_statement(lone, unwritten, path).written_to is None
    assert path.read_bytes() == before
    path.write_bytes(before + b"/- never closed")
    with pytest.raises(BadInput, match="to its end"):
        check_statement(lone, "theorem u : 1 = 1 := sorry", path)
    path.unlink()
