import Driver.Base.Hole
import Driver.State

/-! Finds the holes of a command afterwards, in the record that Lean keeps for editors. -/

open Lean Elab Meta

namespace Driver

/-- Each `sorry` that was elaborated, with the number of goals that were open if it was a tactic. -/
def sorriesOf (tree : InfoTree) : Array (ContextInfo × TermInfo × Nat) :=
  Prod.snd <| tree.foldInfo (init := (1, #[])) fun context info (openGoals, found) =>
    match info with
    | .ofTacticInfo step =>
      let isHole := step.stx.isOfKind ``Parser.Tactic.exact && step.stx[1].isOfKind ``Parser.Term.sorry
      (if isHole then step.goalsBefore.length else 1, found)
    | .ofTermInfo term =>
      if term.stx.isOfKind ``Parser.Term.sorry && !found.any (·.2.1.expr == term.expr) then
        (1, found.push (context, term, openGoals))
      else (openGoals, found)
    | _ => (openGoals, found)

/-- A recorded environment may already hold the sorried theorem, which would then prove itself. The
one from `before` the command does not, but may lack a matcher that the goal mentions. -/
def goalAt (before : Environment) (declaration : Name) (term : TermInfo) : TermElabM MVarId := do
  let entries := term.lctx.foldl (fun entries entry => entry :: entries) []
  let type ← instantiateMVars (← inferType term.expr)
  let parts ← entries.mapM (instantiateMVars ·.type)
  if (← getEnv).contains declaration && (type :: parts).all (·.getUsedConstants.all before.contains) then
    setEnv before
  withLocalInstances entries.reverse do
    return (← mkFreshExprSyntheticOpaqueMVar type).mvarId!

def recordingHoles (state : IO.Ref Command.State) (action : IO α) : IO (α × Array Capture) := do
  state.modify ({ · with infoState.enabled := true })
  let before := (← state.get).env
  let result ← action
  let mut holes := #[]
  for tree in (← state.get).infoState.trees do
    for (context, term, openGoals) in sorriesOf tree do
      let declaration := context.parentDecl?.getD .anonymous
      let capture : TermElabM Capture := Term.withDeclName declaration do
        let goal ← goalAt before declaration term
        return { ref := term.stx, declaration, openGoals, isProof := ← isProp (← goal.getType)
                 state := ← (← State.current [goal]).store }
      holes := holes.push (← context.runMetaM term.lctx capture.run')
  return (result, holes)

end Driver
