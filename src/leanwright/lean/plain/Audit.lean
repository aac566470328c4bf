import Driver.Base.Wire

/-! Lets commands be elaborated where they cannot be audited. -/

def Driver.auditJson (_before _after : Lean.Environment) : IO (List (String × Lean.Json)) :=
  throw (.userError "unknown request audit")
