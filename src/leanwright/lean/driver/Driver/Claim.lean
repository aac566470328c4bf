import Driver.Code
import Driver.Base.Parse

/-! Closed statements: negating one, supposing one, and turning one into code that can be tested. -/

open Lean Elab Meta

namespace Driver

/-- As low as a universe of `e` goes while `Sort u` still holds data. -/
def lowestLevel (e : Expr) (name : Name) : Level :=
  if (e.find? (· == .sort (.param name))).isSome then .one else .zero

def lowestUniverses (e : Expr) : Expr :=
  let names := (collectLevelParams {} e).params.toList
  (e.instantiateLevelParams names (names.map (lowestLevel e))).replaceLevel (some ·.normalize)

def visibleContext : MetaM (Array Expr) :=
  return (← getLCtx).foldl (init := #[]) fun found entry =>
    if entry.isImplementationDetail then found else found.push entry.toExpr

def closedStatement (goal : MVarId) : MetaM Expr := do
  let closed ← instantiateMVars (← mkForallFVars (← visibleContext) (← goal.getType))
  if closed.hasMVar || closed.hasFVar then throwError "the goal has unknown parts"
  zetaReduce closed

def closedTerm (text : String) : TermElabM Expr := withLCtx {} {} <| Term.withoutErrToSorry do
  let stx ← ofExcept (parseWith (Parser.categoryParserFnImpl `term) (← currentScope) text)
  withTheReader Core.Context ({ · with fileMap := text.toFileMap, ref := stx }) do
    let term ← Term.levelMVarToParam (← instantiateMVars (← Term.withSynthesize (Term.elabType stx)))
    if term.hasMVar then throwError "`{text}` has unknown parts"
    return term

def newGoal (statement : Expr) : TermElabM Json := withLCtx {} {} do
  let goal ← mkFreshExprSyntheticOpaqueMVar statement
  return Json.mkObj [("state", toJson (← (← State.current [goal.mvarId!]).store))]

/-- A state whose goal denies this one, context and all. -/
def negateGoal (request : Json) (cancel : IO.CancelToken) : IO Json :=
  atGoal request cancel fun goal => do newGoal (mkNot (lowestUniverses (← closedStatement goal)))

/-- A state whose goal is `statement`, in the same environment. -/
def conjecture (request : Json) (cancel : IO.CancelToken) : IO Json := do
  let text ← field String request "statement"
  atGoal request cancel fun _ => do newGoal (← closedTerm text)

/-- The same goal, with `lemmas` taken on trust. Such a state serves search only. -/
def assumeLemmas (request : Json) (cancel : IO.CancelToken) : IO Json := do
  let lemmas ← field (Array (String × String)) request "lemmas"
  atGoal request cancel fun goal => do
    for (name, text) in lemmas do
      let name := (← getCurrNamespace) ++ name.toName
      if (← getEnv).contains name then continue
      let type ← closedTerm text
      let levelParams := (collectLevelParams {} type).params.toList
      addDecl (.axiomDecl { name, levelParams, type, isUnsafe := false })
    return Json.mkObj [("state", toJson (← (← State.current [goal]).store))]

/-- The goal as Lean prints it, with the `pp` options that are named switched on. -/
def printGoal (request : Json) (cancel : IO.CancelToken) : IO Json := do
  let switches ← field (Array String) request "options"
  atGoal request cancel fun goal =>
    withOptions (switches.foldl (·.setBool ·.toName true)) do
      let target ← instantiateMVars (← goal.getType)
      let universes := (collectLevelParams {} target).params.map (·.toString)
      return Json.mkObj [("text", toJson (← oneLine target)), ("universes", toJson universes)]

def isTypeVariable (type : Expr) : Bool := type.isSort && !type.isProp

/-- The value that a variable of this type must take once types are chosen, if it is not free. -/
def forcedValue? (type chosen : Expr) : MetaM (Option Expr) := do
  if isTypeVariable type then
    unless ← isDefEq (← inferType chosen) type do throwError "`{chosen}` is no `{type}`"
    return chosen
  if (← isClass? type).isNone then return none
  if let some found ← synthInstance? type then return found
  if ← isProp type then return none
  forallTelescopeReducing type fun _ result => do
    unless result.isAppOfArity ``Decidable 1 do throwError "no instance of `{type}`"
    return none

partial def claimJson (statement chosen : Expr) (binders : Array Json := #[]) : MetaM Json := do
  let statement := statement.cleanupAnnotations
  let .forallE name type body info := statement
    | return Json.mkObj [("binders", toJson binders), ("conclusion", ← Code.code statement),
        ("head", toJson (headName statement))]
  let type := type.cleanupAnnotations
  let binder (kind : String) (rest : List (String × Json)) := binders.push <| Json.mkObj <| [
    ("name", toJson name.eraseMacroScopes.toString), ("kind", toJson kind),
    ("explicit", toJson info.isExplicit)] ++ rest
  if let some value ← forcedValue? type chosen then
    let kind := if isTypeVariable type then "type" else "instance"
    return ← claimJson (body.instantiate1 value) chosen (binder kind [])
  withLocalDeclD name type fun bound => do
    let (kind, code) ←
      if ← isProp type then pure ("premise", ← Code.code type)
      else if (← isClass? type).isSome then
        forallTelescopeReducing type fun arguments result =>
          return ("decision", ← Code.code (← mkLambdaFVars arguments result.appArg!))
      else pure ("value", ← Code.code type)
    claimJson (body.instantiate1 bound) chosen
      (binder kind [("id", Code.variableId bound), ("code", code)])

/-- For a goal `¬ P`, the binders and conclusion of `P`, with `type` for each type variable. -/
def claimCode (request : Json) (cancel : IO.CancelToken) : IO Json := do
  let chosen ← field String request "type"
  atGoal request cancel fun goal => do
    let some claim := (← instantiateMVars (← goal.getType)).cleanupAnnotations.not?
      | throwError "the goal is no negation"
    let mut claim := claim.headBeta
    if flag request "unfold" then claim ← whnfD claim
    claimJson claim (← closedTerm chosen)

end Driver
