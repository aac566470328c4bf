"""Statements go through the methods in one open file; the gate's part is in `test_disprove.py`."""

import pytest

from leanwright.commands.counterexample import Target
from leanwright.commands.scope import Scope
from leanwright.lean.workspace import Workspace
from leanwright.refute.methods import Methods
from leanwright.refute.quick import quick_refutation
from leanwright.refute.refuter import Refuter
from leanwright.source.text import Source

DEFINITIONS = """\
structure Account where
  owner : String
  balance : Int
structure Range where
  low : Nat
  high : Nat
  ordered : low ≤ high
inductive Tree (α : Type) | leaf | node (left : Tree α) (key : α) (right : Tree α)
inductive Rose | node (children : List Rose)
inductive Vec (α : Type) : Nat → Type | nil : Vec α 0 | cons : α → Vec α n → Vec α (n + 1)
def Tree.mirror : Tree α → Tree α
  | leaf => leaf
  | node l k r => node r.mirror k l.mirror
def Rose.width : Rose → Nat
  | node children => children.length
def Vec.total : Vec Nat n → Nat
  | nil => 0
  | cons x xs => x + xs.total
def Sorted : List Nat → Prop
  | x :: y :: rest => x ≤ y ∧ Sorted (y :: rest)
  | _ => True
def digits (n : Nat) : Nat := if h : n < 10 then 1 else digits (n / 10) + 1
def total (xs : Array Nat) : Nat := Id.run do
  let mut sum := 0
  for x in xs do sum := sum + x
  return sum
def tower : Nat → Nat
  | 0 => 1
  | n + 1 => 2 ^ tower n
"""
FALSE = {
    "nat": ("(a b : Nat) : a - b + b = a", "a := 0, b := 1"),
    "large": ("(n : Nat) : n * 2 ≠ 24690", None),
    "literal": ("(n : Nat) (h : 5000 < n) : n % 7 ≠ 3", None),
    "int": ("(a : Int) : a / 2 * 2 ≥ a - 1 ∧ a.natAbs = a", "a := -1"),
    "fin": ("(n : Nat) (i j : Fin (n + 1)) : i ≤ i + j", None),
    "bitvec": ("(x : BitVec 32) : x < x + 1", "x := 4294967295#32"),
    "any_width": ("{w : Nat} (x y : BitVec w) : x &&& y = x", "w := 1, x := 1#1, y := 0#1"),
    "word": ("(x : UInt8) : x / 2 * 2 = x", "x := 1"),
    "list": ("{α : Type u} (xs : List α) : xs.reverse = xs", "α := Nat, xs := [0, 1]"),
    "array": ("(xs : Array Nat) (i : Nat) (h : i < xs.size) : xs[i] = xs[0]", None),
    "loop": ("(xs : Array Nat) : total xs ≤ xs.size", "xs := #[2]"),
    "option": ("(x : Option Nat) : x.getD 1 ≠ 0", "x := some 0"),
    "string": ("(s t : String) : s ++ t = t ++ s", None),
    "string_length": ("(s : String) : s.utf8ByteSize = s.length", 's := "é"'),
    "record": ("(a : Account) : 0 ≤ a.balance", 'a := ⟨"", -1⟩'),
    "invariant": ("(r : Range) : r.low = r.high", "r := ⟨0, 1, by decide⟩"),
    "no_deriving": ("(t : Tree Nat) : t.mirror = t", None),
    "nested": ("(r : Rose) : r.width < 2", "r := .node [.node [], .node []]"),
    "indexed": ("(v : Vec Nat 2) : v.total = 0", None),
    "function": ("(f : Nat → Nat) (xs : List Nat) : (xs.map f).sum = f xs.sum", None),
    "predicate": ("(p : Nat → Prop) (h : p 0) : p 1", None),
    "with_instance": ("[BEq α] (x : α) (xs : List α) : (xs.erase x).length < xs.length", None),
    "lawful": ("[BEq α] [LawfulBEq α] (x : α) (xs : List α) : x ∉ xs.erase x", None),
    "rational": ("(q : Rat) (h : 0 < q) : q ≤ q * q", "q := 1 / 2"),
    "only_int": ("[Neg α] (x : α) : -x = x", "α := Int, x := 1"),
    "recursive_prop": ("(xs : List Nat) (h : Sorted xs) : Sorted xs.reverse", "xs := [0, 1]"),
    "well_founded": ("(n : Nat) : digits n < 3", "n := 100"),
    "exists_": (": ∃ n : Nat, n + n = 7", None),
    "conjunction": (": (∀ n : Nat, 0 ≤ n) ∧ ∀ xs : List Nat, xs.tail = xs", None),
    "disjunction": (": (∀ n : Nat, n * n = n) ∨ 2 < 1", None),
    "inner_exists": ("(n : Nat) : ∃ m, m + 1 = n", "n := 0"),
    "closed": (": 2 ^ 10 = 1000", None),
}
TRUE = {
    "commutes": "(a b : Nat) : a + b = b + a",
    "vacuous": "(n : Nat) (h : n < 0) : n = 5",
    "far_witness": "(n : Nat) : ∃ m, n + 1000 < m",
    "explodes": "(n : Nat) : 0 < tower n",
    "quotient": "(a b : Quot fun _ _ : Nat => True) : a = b",
    "erased": "(p : Nat → Prop) [DecidablePred p] (a : Array Nat) : (a.filter p).size ≤ a.size",
    "involution": "(t : Tree Nat) : t.mirror.mirror = t",
}


@pytest.fixture(scope="module")
def document(tmp_path_factory):
    path = tmp_path_factory.mktemp("refute") / "Claims.lean"
    statements = {name: statement for name, (statement, _) in FALSE.items()} | TRUE
    theorems = "".join(f"theorem {name} {text} := sorry\n" for name, text in statements.items())
    path.write_text(DEFINITIONS + theorems)
    with Workspace(path, jobs=1) as workspace, workspace.open(Source.read(path)) as opened:
        assert not [message for message in opened.messages if message.is_error]
        yield opened


def hole_of(document, name):
    return next(hole for hole in document.holes if hole.declaration == name)


def findings(document, name, seconds):
    target = Target(document, Scope([], hole_of(document, name).start.line), name)
    refuter = Refuter(document, target.denial, lambda: seconds - clock())
    clock = document.clock()
    methods = Methods(refuter)
    for _ in range(3):
        if not methods.menu():
            return
        clock = document.clock()
        yield target, methods.run(methods.menu()[0])


@pytest.mark.parametrize("name", FALSE)
def test_false_statement_is_refuted(document, name):
    target, finding = next(pair for pair in findings(document, name, 3) if pair[1].refutation)
    assert target.draft(finding.refutation.tactics)
    if expected := FALSE[name][1]:
        assert str(finding.refutation.witness) == expected


@pytest.mark.parametrize("name", TRUE)
def test_true_statement_has_no_witness(document, name):
    for _, finding in findings(document, name, 0.2):
        assert (finding.refutation, finding.near_miss) == (None, None)


def test_quick_test_tells_false_from_true(document):
    found = quick_refutation(document, hole_of(document, "nat").states[0], 1)
    assert str(found.witness) == "a := 0, b := 1"
    for name in TRUE:
        assert quick_refutation(document, hole_of(document, name).states[0], 0.2) is None
