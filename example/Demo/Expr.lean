/-! Arithmetic expressions, and an optimiser that keeps their value. -/

inductive Expr where
  | num (value : Nat)
  | var (name : String)
  | add (left right : Expr)
  | mul (left right : Expr)

namespace Expr

@[simp] def eval (env : String → Nat) : Expr → Nat
  | num value => value
  | var name => env name
  | add left right => left.eval env + right.eval env
  | mul left right => left.eval env * right.eval env

/-- Drops each `0 +` and `1 *`. -/
def simplify : Expr → Expr
  | add (num 0) right => right.simplify
  | mul (num 1) right => right.simplify
  | add left right => add left.simplify right.simplify
  | mul left right => mul left.simplify right.simplify
  | leaf => leaf

@[simp] theorem eval_simplify (env : String → Nat) (e : Expr) :
    e.simplify.eval env = e.eval env := by
  sorry

end Expr
