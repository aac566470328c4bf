import Driver.Base.Parse

/-! Runs tactics on a state, with no early word from the kernel. Suggestions come as messages. -/

open Lean Elab Meta

namespace Driver

def outcomeOf (request : Json) (goals : List MVarId) (tactics : Syntax) :
    TermElabM (List (String × Json)) := do
  let remaining ← Term.withSynthesize <| Tactic.run goals.head! do
    Tactic.setGoals goals
    Tactic.withoutRecover (Tactic.evalTactic tactics)
  if (← Core.getMessageLog).hasErrors then throwAbortTactic
  let proofs ← goals.mapM fun goal => instantiateMVars (.mvar goal)
  if proofs.any (·.hasSorry) then throwError "the tactic admits a goal"
  if remaining.isEmpty && proofs.any (·.hasExprMVar) && !(← goals.anyM (hasUnknowns ·)) then
    throwError "the proof has unassigned metavariables"
  let cited ← if flag request "audit" then proofs.mapM (unfinishedLemmas ·) else pure []
  let shown ← if flag request "explain" then remaining.mapM (toString <$> Meta.ppGoal ·) else pure []
  return [("ok", toJson true), ("remaining", toJson remaining.length), ("shown", toJson shown),
    ("recursive", toJson (← (goals.zip proofs).anyM fun (goal, proof) => citesItself goal proof)),
    ("unfinished", toJson ((cited.foldl (· ++ ·) #[]).map shownName)), ("suggestions", .arr #[]),
    ("goals", toJson (← if flag request "keep" then storeGoals remaining else pure []))]

def attempt (request : Json) (cancel : IO.CancelToken) : IO Json := do
  let text ← field String request "tactic"
  let (started, began) := (← IO.monoNanosNow, ← IO.getNumHeartbeats)
  let result ← atState (← field Nat request "state") cancel fun goals => do
    match parseWith Parser.Tactic.tacticSeq.fn (← currentScope) text with
    | .error message => return [("syntax_error", toJson message)]
    | .ok tactics =>
      let usual := (← readThe Core.Context).maxHeartbeats
      let maxHeartbeats := ((request.getObjValAs? Nat "heartbeats").toOption.map (· * 1000)).getD usual
      let run := withTheReader Core.Context ({ · with fileMap := text.toFileMap, maxHeartbeats }) <|
        withRef tactics <| Term.withoutErrToSorry (outcomeOf request goals tactics)
      let outcome ← tryCatchRuntimeEx run fun exception => do
        if flag request "explain" then logException exception
        return [("exhausted", toJson exception.isMaxHeartbeat)]
      unless flag request "explain" || flag request "suggest" do return outcome
      return ("messages", toJson (← messagesJson (← Core.getMessageLog))) :: outcome
  return Json.mkObj <| result.toOption.getD [] ++ [
    ("nanoseconds", toJson ((← IO.monoNanosNow) - started)),
    ("heartbeats", toJson (((← IO.getNumHeartbeats) - began) / 1000))]

end Driver
