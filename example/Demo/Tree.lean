/-! Binary trees. -/

inductive Tree (α : Type) where
  | leaf
  | node (left : Tree α) (value : α) (right : Tree α)

namespace Tree

variable {α : Type}

def size : Tree α → Nat
  | leaf => 0
  | node left _ right => left.size + 1 + right.size

def mirror : Tree α → Tree α
  | leaf => leaf
  | node left value right => node right.mirror value left.mirror

def toList : Tree α → List α
  | leaf => []
  | node left value right => left.toList ++ value :: right.toList

theorem length_toList (t : Tree α) : t.toList.length = t.size := by
  sorry

theorem toList_mirror (t : Tree α) : t.mirror.toList = t.toList.reverse := by
  induction t with
  | leaf => rfl
  | node left value right ih_left ih_right => sorry

/-- The hole here is a bounds proof inside a program. -/
def nth (t : Tree α) (i : Fin t.size) : α :=
  t.toList[i.val]'sorry

end Tree
