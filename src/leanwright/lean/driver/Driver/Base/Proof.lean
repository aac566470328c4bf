import Driver.State

/-! Stored goals, and what the proof of one leans on. -/

open Lean Elab Meta

namespace Driver

/-- Answers a request about the first goal of the state that it names. -/
def atGoal (request : Json) (cancel : IO.CancelToken) (action : MVarId → TermElabM Json) :
    IO Json := do
  let result ← atState (← field Nat request "state") cancel fun goals =>
    goals.head!.withContext (action goals.head!)
  match result with
  | .ok reply => return reply
  | .error exception => throw (.userError (← exception.toMessageData.toString))

def showGoal (request : Json) (cancel : IO.CancelToken) : IO Json :=
  atGoal request cancel fun goal => return Json.mkObj [("text", toJson (toString (← ppGoal goal)))]

def release (request : Json) : IO Json := do
  let ids ← field (Array Nat) request "states"
  states.modify (ids.foldl (·.erase ·))
  return Json.mkObj []

/-- The third argument is a label, which a skipped proof lacks. -/
def isAdmission (e : Expr) : Bool := e.isSyntheticSorry || e.isAppOfArity ``sorryAx 3

/-- The theorems that `proof` cites and that rest on a hole or an error. -/
partial def unfinishedLemmas (proof : Expr) : CoreM (Array Name) := do
  let rec isUnfinished (name : Name) : StateRefT (NameMap Bool) CoreM Bool := do
    if let some known := (← get).find? name then return known
    modify (·.insert name false)
    let env ← getEnv
    let result ←
      if (env.getModuleIdxFor? name).isSome then
        pure (name != ``sorryAx && (← collectAxioms name).contains ``sorryAx)
      else if let some value := (env.find? name).bind valueOf? then
        pure (value.find? isAdmission).isSome <||> value.getUsedConstants.anyM isUnfinished
      else pure false
    modify (·.insert name result)
    return result
  let rec cited (e : Expr) : StateRefT (NameMap Bool) CoreM (Array Name) := do
    (← e.getUsedConstants.filterM isUnfinished).flatMapM fun name => do
      match valueOf? (← getConstInfo name) with
      | some value =>
        if (privateToUserName name).isInternalDetail && !value.hasSorry then cited value
        else return #[name]
      | none => return #[name]
  (cited proof).run' {}

/-- Equal for goals that differ only in the ids of their variables. -/
def goalHash (goal : MVarId) : MetaM UInt64 := goal.withContext do
  let mut variables := #[]
  let mut result := 7
  for entry in ← getLCtx do
    if entry.isImplementationDetail then continue
    let name := if entry.userName.hasMacroScopes then .anonymous else entry.userName
    result := mixHash result (mixHash name.hash ((← instantiateMVars entry.type).abstract variables).hash)
    variables := variables.push entry.toExpr
  return mixHash result ((← instantiateMVars (← goal.getType)).abstract variables).hash

def hasUnknowns (goal : MVarId) : MetaM Bool := do
  let declaration ← goal.getDecl
  pure (← instantiateMVars declaration.type).hasExprMVar <||> declaration.lctx.anyM fun entry =>
    return !entry.isImplementationDetail && (← instantiateMVars entry.type).hasExprMVar

/-- Goals that share a metavariable must be solved in one state; others get a state each. -/
def storeGoals (goals : List MVarId) : TermElabM (List Json) := do
  let groups := if ← goals.anyM (hasUnknowns ·) then [goals] else goals.map ([·])
  groups.mapM fun group => do
    let mut key := 0
    let mut size := 0
    for goal in group do
      key := mixHash key (← goalHash goal)
      size := size + (← (← instantiateMVars (← goal.getType)).numObjs)
    return Json.mkObj [
      ("state", toJson (← (← State.current group).store)), ("key", toJson (key >>> 12).toNat),
      ("count", toJson group.length), ("size", toJson size),
      ("tag", toJson (lastComponent (← group.head!.getTag)).toString)]

def citesItself (goal : MVarId) (proof : Expr) : MetaM Bool := do
  let context := (← goal.getDecl).lctx
  return proof.hasAnyFVar fun id => (context.find? id).any (·.isAuxDecl)

end Driver
