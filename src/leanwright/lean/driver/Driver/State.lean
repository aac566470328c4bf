import Driver.Base.Wire

/-! Proof states: the whole elaboration context at a point, so that work can resume there. -/

open Lean Elab Meta

namespace Driver

structure State where
  coreContext : Core.Context
  core : Core.State
  metaContext : Meta.Context
  metaState : Meta.State
  termContext : Term.Context
  term : Term.State
  goals : List MVarId

initialize states : IO.Ref (Std.HashMap Nat State) ← IO.mkRef {}
initialize stateCount : IO.Ref Nat ← IO.mkRef 0

def State.current (goals : List MVarId) : TermElabM State :=
  return {
    coreContext := ← readThe Core.Context
    core := { ← getThe Core.State with
      messages := {}, infoState := { enabled := false }, traceState := {}, snapshotTasks := #[] }
    metaContext := ← readThe Meta.Context
    metaState := ← getThe Meta.State
    termContext := { ← readThe Term.Context with tacSnap? := none }
    term := { ← getThe Term.State with pendingMVars := [] }
    goals }

def State.store (state : State) : IO Nat := do
  let id ← stateCount.modifyGet fun count => (count, count + 1)
  states.modify (·.insert id state)
  return id

def State.load (id : Nat) : IO State := do
  let some state := (← states.get)[id]? | throw (.userError s!"no state {id}")
  return state

/-- Runs `action` at a stored state. As when a tactic backtracks, the state keeps the caches and
fresh-name counters, which makes the next action there quicker, and nothing else. -/
def atState (id : Nat) (cancel : IO.CancelToken) (action : List MVarId → TermElabM α) :
    IO (Except Exception α) := do
  let state ← State.load id
  let core ← IO.mkRef state.core
  let metaState ← IO.mkRef state.metaState
  let context := { state.coreContext with
    cancelTk? := cancel, initHeartbeats := ← IO.getNumHeartbeats, currRecDepth := 0 }
  let result ← (action state.goals state.termContext (← IO.mkRef state.term) state.metaContext
    metaState context core).toBaseIO
  unless ← cancel.isSet do
    let { ngen, nextMacroScope, .. } ← core.get
    let { cache, .. } ← metaState.get
    states.modify (·.insert id { state with
      core := { state.core with ngen, nextMacroScope }
      metaState := { state.metaState with cache } })
  return result

end Driver
