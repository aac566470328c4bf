import Driver.Base.Parse
import Driver.Compat

/-! Runs tactics on a state. -/

open Lean Elab Meta

namespace Driver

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
    parts.push entry.type ++ (boundValue? entry).toArray
  let given ← parts.mapM instantiateMVars
  let isGiven (place : Position) := given.any fun part => (part.find? (sorryPosition? · == place)).isSome
  return !given.any (·.hasSorry) || proof.hasSyntheticSorry ||
    (proof.find? fun term => (sorryPosition? term).any (!isGiven ·)).isSome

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
finished proof, `audit` lists unfinished lemmas, `suggest` collects what `?` tactics offer.
`heartbeats`, if given, limits it as the option `maxHeartbeats` would. -/
def attempt (request : Json) (cancel : IO.CancelToken) : IO Json := do
  let text ← field String request "tactic"
  let limit := (request.getObjValAs? Nat "heartbeats").toOption.map (· * 1000)
  let (started, began) := (← IO.monoNanosNow, ← IO.getNumHeartbeats)
  let result ← atState (← field Nat request "state") cancel fun goals => do
    let tactics ← match parseWith Parser.Tactic.tacticSeq.fn (← currentScope) text with
      | .ok tactics => pure tactics
      | .error message => return [("syntax_error", toJson message)]
    let options := (← getOptions).setBool `debug.skipKernelTC (!flag request "kernel")
    withTheReader Core.Context ({ · with fileMap := text.toFileMap, ref := tactics, options }) do
    withTheReader Core.Context (fun core => { core with maxHeartbeats := limit.getD core.maxHeartbeats }) do
    withReader ({ · with errToSorry := flag request "explain" }) do
      enableInfoTree (flag request "suggest")
      let outcome ← tryCatchRuntimeEx (runTactics request goals tactics) fun exception => do
        if flag request "explain" then logException exception
        return [("exhausted", toJson exception.isMaxHeartbeat)]
      let lacksSuggestions := flag request "suggest" && outcome.lookup "suggestions" == some (.arr #[])
      if !flag request "explain" && !lacksSuggestions then return outcome
      return ("messages", toJson (← messagesJson (← Core.getMessageLog))) :: outcome
  let elapsed := ("nanoseconds", toJson ((← IO.monoNanosNow) - started))
  let heartbeats := ("heartbeats", toJson (((← IO.getNumHeartbeats) - began) / 1000))
  return Json.mkObj (elapsed :: heartbeats :: result.toOption.getD [])

end Driver
