import Driver.Compat

/-! What the proofs of some newly declared constants lean on. -/

open Lean

namespace Driver

def statementOf (info : ConstantInfo) : Expr :=
  info.type.instantiateLevelParams info.levelParams (info.levelParams.map fun _ => .zero)

/-- The theorems that a proof cites and that state just what it proves. Simp cites most theorems
through an auxiliary lemma under their name. -/
def twinsOf (env : Environment) (info : ConstantInfo) : Array Name :=
  let cited := ((valueOf? info).map (·.getUsedConstants)).getD #[]
  let meant := cited.map fun name =>
    if (privateToUserName name).isInternalDetail then name.getPrefix else name
  meant.filter fun name =>
    name != info.name && (env.find? name).any (statementOf · == statementOf info)

def auditJson (before after : Environment) : IO (List (String × Json)) := do
  let env := withoutExports after
  let added := (localConstants env).filter fun info =>
    !before.toKernelEnv.constants.contains info.name && (sourceRange? env info.name).isSome
  let collect : CoreM (Array Name) := added.flatMapM (collectAxioms ·.name)
  let (axioms, _) ← collect.toIO { fileName := "<audit>", fileMap := default } { env }
  return [("axioms", toJson (axioms.map shownName)),
    ("twins", toJson ((added.flatMap (twinsOf env)).map shownName))]

end Driver
