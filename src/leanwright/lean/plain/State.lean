import Driver.Base.Wire

/-! Proof states as an editor keeps them, without the elaborator's own records. -/

open Lean Elab Meta

namespace Driver

structure State where
  context : ContextInfo
  goals : List MVarId

initialize states : IO.Ref (Std.HashMap Nat State) ← IO.mkRef {}
initialize stateCount : IO.Ref Nat ← IO.mkRef 0

def State.current (goals : List MVarId) : TermElabM State :=
  return { goals, context := { ← CommandContextInfo.save with parentDecl? := ← Term.getDeclName? } }

def State.store (state : State) : IO Nat := do
  stateCount.modify (· + 1)
  let id ← stateCount.get
  states.modify (·.insert id state)
  return id

/-- Where Lean cannot be told of a cancellation, its process is killed instead. -/
def cancellable (cancel : IO.CancelToken) (action : MetaM α) : MetaM α := by
  first
  | exact withTheReader Core.Context (fun context => { context with cancelTk? := some cancel }) action
  | exact action

def atState (id : Nat) (cancel : IO.CancelToken) (action : List MVarId → TermElabM α) :
    IO (Except Exception α) := do
  let some { context, goals } := (← states.get)[id]? | throw (.userError s!"no state {id}")
  context.runMetaM {} <| cancellable cancel do
    -- The counter is not saved, and names made from here on must differ from those in the goals.
    modifyThe Core.State fun core => { core with nextMacroScope := (id + 1) * 2 ^ 20 }
    let named := Term.withDeclName (context.parentDecl?.getD `hole) (action goals)
    tryCatchRuntimeEx (.ok <$> withFreshMacroScope named |>.run') (pure ∘ .error)

end Driver
