import Driver.Base.Hole
import Driver.State

/-! Stores the proof state at each `sorry` as Lean elaborates it. -/

open Lean Elab Meta

namespace Driver

/-- `none` while nothing is being recorded. -/
initialize captures : IO.Ref (Option (Array Capture)) ← IO.mkRef none
initialize openGoals : IO.Ref Nat ← IO.mkRef 1

def recordingHoles (_ : IO.Ref Command.State) (action : IO α) : IO (α × Array Capture) := do
  captures.set (some #[])
  try return (← action, (← captures.get).getD #[]) finally captures.set none

/-- A `by` block would run only once its goal is known, so the capture is queued like one. -/
def queueCapture : Term.TermElab := fun _ expected? => do
  if (← captures.get).isNone then throwUnsupportedSyntax
  let type ← expected?.getDM mkFreshTypeMVar
  let goal ← mkFreshExprSyntheticOpaqueMVar type
  let ref ← getRef
  let capture := mkNode `Driver.capture #[mkIdent goal.mvarId!.name,
    Syntax.mkNatLit (← openGoals.swap 1), ref]
  discard <| Term.mkTacticMVar (mkConst ``True) (mkNullNode #[.missing, capture]) .term
  mkLabeledSorry type (synthetic := false) (unique := true)

def capture : Tactic.Tactic := fun stx => do
  let goal : MVarId := ⟨stx[0].getId⟩
  instantiateMVarDeclMVars goal
  let isProof ← goal.withContext do isProp (← goal.getType)
  let found : Capture := {
    ref := stx[2], isProof, openGoals := stx[1].toNat
    state := ← (← State.current [goal]).store
    declaration := (← Term.getDeclName?).getD .anonymous }
  captures.modify (·.map (·.push found))
  Tactic.closeMainGoal `capture (mkConst ``True.intro)

def countGoals : Tactic.Tactic := fun stx => do
  if stx[1].isOfKind ``Parser.Term.sorry then openGoals.set (← Tactic.getUnsolvedGoals).length
  throwUnsupportedSyntax

initialize
  Term.termElabAttribute.addBuiltin ``Parser.Term.sorry ``queueCapture queueCapture
  Tactic.tacticElabAttribute.addBuiltin `Driver.capture ``capture capture
  Tactic.tacticElabAttribute.addBuiltin ``Parser.Tactic.exact ``countGoals countGoals

end Driver
