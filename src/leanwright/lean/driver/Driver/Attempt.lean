import Driver.Parse

/-! Runs tactics on a state. -/

open Lean Elab Meta

namespace Driver

def isAdmission (e : Expr) : Bool := e.isSyntheticSorry || (sorryPosition? e).isSome

/-- The theorems that `proof` cites and that rest on a hole or an error. -/
partial def unfinishedLemmas (proof : Expr) : CoreM (Array Name) := do
  let rec isUnfinished (name : Name) : StateRefT (NameMap Bool) CoreM Bool := do
    if let some known := (← get).find? name then return known
    modify (·.insert name false)
    let env ← getEnv
    let result ←
      if (env.getModuleIdxFor? name).isSome then
        pure (name != ``sorryAx && (← collectAxioms name).contains ``sorryAx)
      else if let some value := (env.find? name).bind (·.value? (allowOpaque := true)) then
        pure (value.find? isAdmission).isSome <||> value.getUsedConstants.anyM isUnfinished
      else pure false
    modify (·.insert name result)
    return result
  let rec cited (e : Expr) : StateRefT (NameMap Bool) CoreM (Array Name) := do
    (← e.getUsedConstants.filterM isUnfinished).flatMapM fun name => do
      match (← getConstInfo name).value? (allowOpaque := true) with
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

def kernelCheck (goal : MVarId) (proof : Expr) : MetaM Unit := goal.withContext do
  if ← hasUnknowns goal then return
  if proof.hasExprMVar then throwError "the proof has unassigned metavariables"
  let claim ← instantiateMVars (← mkExpectedTypeHint proof (← goal.getType))
  let context ← instantiateLCtxMVars (← getLCtx)
  if claim.hasMVar || context.any (·.type.hasMVar) then return
  discard <| ofExceptKernelException (Kernel.check (← getEnv) context claim)

/-- A proof may repeat the `sorry`s of its goal, such as a data hole's, but add none. -/
def admits (goal : MVarId) (proof : Expr) : MetaM Bool := do
  unless proof.hasSorry do return false
  let declaration ← goal.getDecl
  let parts := declaration.lctx.foldl (init := #[declaration.type]) fun parts entry =>
    parts.push entry.type ++ (entry.value? (allowNondep := true)).toArray
  let given ← parts.mapM instantiateMVars
  let isGiven (place : Position) := given.any fun part => (part.find? (sorryPosition? · == place)).isSome
  return !given.any (·.hasSorry) || proof.hasSyntheticSorry ||
    (proof.find? fun term => (sorryPosition? term).any (!isGiven ·)).isSome

def citesItself (goal : MVarId) (proof : Expr) : MetaM Bool := do
  let context := (← goal.getDecl).lctx
  return proof.hasAnyFVar fun id => (context.find? id).any (·.isAuxDecl)

def runTactics (request : Json) (goals : List MVarId) (tactics : Syntax) :
    TermElabM (List (String × Json)) := do
  let localDefinitions := (← get).letRecsToLift.length
  let remaining ← Tactic.run goals.head! do
    Tactic.setGoals goals
    withReader ({ · with recover := flag request "explain" }) (Tactic.evalTactic tactics)
    Term.synthesizeSyntheticMVarsNoPostponing
  if ← MonadLog.hasErrors then throwAbortTactic
  -- A `let rec` is filled in and checked only when its whole declaration is.
  let deferred : Bool := (← get).letRecsToLift.length > localDefinitions
  let isFinished := remaining.isEmpty && !deferred
  let mut recursive := deferred
  let mut unfinished := #[]
  for goal in goals do
    let proof ← instantiateMVars (.mvar goal)
    if ← admits goal proof then throwError "the tactic admits a goal"
    if isFinished && proof.hasExprMVar && !(← hasUnknowns goal) then
      throwError "the proof has unassigned metavariables"
    recursive := recursive || (← citesItself goal proof)
    if flag request "audit" then unfinished := unfinished ++ (← unfinishedLemmas proof)
    if flag request "kernel" && isFinished then kernelCheck goal proof
  let suggestions := (← getInfoTrees).toList.flatMap fun tree =>
    tree.foldInfo (fun _ info found => found ++ (suggestion? info).toList) []
  let shown ← if flag request "explain" then remaining.mapM (toString <$> Meta.ppGoal ·) else pure []
  return [("ok", true), ("recursive", toJson recursive), ("suggestions", toJson suggestions),
    ("unfinished", toJson (unfinished.map shownName)), ("shown", toJson shown),
    ("goals", toJson (← if flag request "keep" then storeGoals remaining else pure [])),
    ("remaining", toJson remaining.length)]

/-- Flags: `keep` stores the new goals, `explain` prints goals and messages, `kernel` checks a
finished proof, `audit` lists unfinished lemmas, `suggest` collects what `?` tactics offer. -/
def attempt (request : Json) (cancel : IO.CancelToken) : IO Json := do
  let text ← field String request "tactic"
  let started ← IO.monoNanosNow
  let result ← atState (← field Nat request "state") cancel fun goals => do
    let tactics ← match parseWith Parser.Tactic.tacticSeq.fn (← currentScope) text with
      | .ok tactics => pure tactics
      | .error message => return [("syntax_error", toJson message)]
    let options := (← getOptions).setBool `debug.skipKernelTC (!flag request "kernel")
    withTheReader Core.Context ({ · with fileMap := text.toFileMap, ref := tactics, options }) do
    withReader ({ · with errToSorry := flag request "explain" }) do
      enableInfoTree (flag request "suggest")
      let outcome ← tryCatchRuntimeEx (runTactics request goals tactics) fun exception => do
        if flag request "explain" then logException exception
        return [("exhausted", toJson exception.isMaxHeartbeat)]
      if !flag request "explain" then return outcome
      return ("messages", toJson (← messagesJson (← Core.getMessageLog))) :: outcome
  let elapsed := ("nanoseconds", toJson ((← IO.monoNanosNow) - started))
  return Json.mkObj (elapsed :: result.toOption.getD [])

end Driver
