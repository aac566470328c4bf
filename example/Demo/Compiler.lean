import Demo.Expr

/-! A compiler from expressions to a stack machine, and its correctness. -/

inductive Instruction where
  | push (value : Nat)
  | load (name : String)
  | add
  | mul

@[simp] def step (env : String → Nat) : Instruction → List Nat → List Nat
  | .push value, stack => value :: stack
  | .load name, stack => env name :: stack
  | .add, b :: a :: stack => (a + b) :: stack
  | .mul, b :: a :: stack => (a * b) :: stack
  | _, stack => stack

@[simp] def run (env : String → Nat) : List Instruction → List Nat → List Nat
  | [], stack => stack
  | instruction :: rest, stack => run env rest (step env instruction stack)

def compile : Expr → List Instruction
  | .num value => [.push value]
  | .var name => [.load name]
  | .add left right => compile left ++ compile right ++ [.add]
  | .mul left right => compile left ++ compile right ++ [.mul]

@[simp] theorem run_append (env : String → Nat) (xs ys : List Instruction) (stack : List Nat) :
    run env (xs ++ ys) stack = run env ys (run env xs stack) := by
  sorry

@[simp] theorem run_compile (env : String → Nat) (e : Expr) (stack : List Nat) :
    run env (compile e) stack = e.eval env :: stack := by
  sorry

theorem run_compile_simplify (env : String → Nat) (e : Expr) :
    run env (compile e.simplify) [] = [e.eval env] :=
  sorry
