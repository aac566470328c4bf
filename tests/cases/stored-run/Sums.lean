def sumTo : Nat → Nat
  | 0 => 0
  | n + 1 => n + 1 + sumTo n

def sumAcc : Nat → Nat → Nat
  | 0, acc => acc
  | n + 1, acc => sumAcc n (acc + n + 1)

theorem sum_ok (n : Nat) : sumAcc n 0 = sumTo n := sorry

theorem small (a b : Nat) (h : a < b) : a + 1 ≤ b := by
  sorry

theorem wrong (xs ys : List Nat) : xs ++ ys = ys ++ xs := by
  sorry

def size : Nat := sorry

theorem broken (a b : Nat) : a + b = b + a := by
  exact Nat.add_com a b
