import Driver.Base.Wire

/-! Admits the tactic proofs of theorems that have no hole, which is most of a file's cost. -/

open Lean Elab Command

namespace Driver

initialize skipping : IO.Ref Bool ← IO.mkRef false
/-- Last name components of the theorems found to be unfinished so far. -/
initialize unfinishedNames : IO.Ref NameSet ← IO.mkRef {}

/-- A macro of this file may hide a hole, and citing an unfinished theorem inherits one. -/
def mayHaveHole (env : Environment) (unfinished : NameSet) (proof : Syntax) : Bool :=
  Option.isSome <| proof.find? fun
    | .atom _ word => word == "sorry" || word == "admit" || word == "stop"
    | .ident _ _ name _ => name.eraseMacroScopes.components.any unfinished.contains
    | .node _ kind _ => kind.getRoot != `Lean && (env.getModuleIdxFor? kind).isNone && env.contains kind
    | .missing => true

/-- Term proofs stay, since `rfl` lemmas act differently; so do proofs that declare names. -/
def isSkippable (proof : Syntax) : Bool :=
  let has (kind : Name) := (proof.find? (·.isOfKind kind)).isSome
  has ``Parser.Term.byTactic && !has ``Parser.Term.letRecDecl

def skipProof : CommandElab := fun stx => do
  unless (← skipping.get) && stx[1].isOfKind ``Parser.Command.theorem do throwUnsupportedSyntax
  let proof := stx[1][3]
  if mayHaveHole (← getEnv) (← unfinishedNames.get) proof then
    unfinishedNames.modify (·.insert (lastComponent stx[1][1][0].getId))
    throwUnsupportedSyntax
  unless isSkippable proof do throwUnsupportedSyntax
  let admitted ← `(Parser.Command.declValSimple| := $(⟨mkNode `Driver.skipped #[]⟩):term)
  elabDeclaration (stx.setArg 1 (stx[1].setArg 3 admitted))

/-- Neither labelled nor synthetic, which tells it from a hole and from an error. -/
def skippedProof : Term.TermElab := fun _ expected? => do
  Meta.mkSorry (← expected?.getDM Meta.mkFreshTypeMVar) (synthetic := false)

initialize
  commandElabAttribute.addBuiltin ``Parser.Command.declaration ``skipProof skipProof
  Term.termElabAttribute.addBuiltin `Driver.skipped ``skippedProof skippedProof

def skippingOptions (options : Options) : Options :=
  options.setBool `warn.sorry false |>.setBool `debug.skipKernelTC true

end Driver
