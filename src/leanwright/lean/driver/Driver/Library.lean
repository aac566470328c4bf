import Driver.Base.Document
import Driver.Goal

/-! The theorems in scope: their symbols, their sources, and whether they fit a goal. -/

open Lean Elab Meta

namespace Driver

/-- Axioms count. A `module` exports its theorems as axioms, but its hidden definitions too. -/
def isTheorem (env : Environment) (info : ConstantInfo) : Bool :=
  (info matches .thmInfo _) || ((info matches .axiomInfo _) && !isHiddenDefinition env info.name)

def sidesOf (conclusion : Expr) : Option (Expr × Expr) :=
  conclusion.iff? <|> conclusion.eq?.map (·.2)

/-- `[name, first line, last line, symbols, left, right]`, the last three as positions in a
table of symbols. For a theorem that is no equation, `left` is the whole conclusion. -/
def theoremRow (env : Environment) (info : ConstantInfo) :
    StateM (Array Name × Std.HashMap Name Nat) Json := do
  let number (e : Expr) : StateM (Array Name × Std.HashMap Name Nat) Json := toJson <$>
    (symbols env e).mapM fun symbol => modifyGet fun (table, positions) =>
      match positions[symbol]? with
      | some position => (position, table, positions)
      | none => (table.size, table.push symbol, positions.insert symbol table.size)
  let conclusion := info.type.cleanupAnnotations.getForallBody.cleanupAnnotations
  let (left, right) := (sidesOf conclusion).getD (conclusion, .sort 0)
  let lines := ((sourceRange? env info.name).map fun range => (range.pos.line, range.endPos.line)).getD (0, 0)
  return .arr #[toJson (shownName info.name), toJson lines.1, toJson lines.2,
    ← number info.type, ← number left, ← number right]

/-- The theorems of one imported module, or of the open file if none is named. -/
def listTheorems (request : Json) : IO Json := do
  let opened ← openDocument
  let (env, constants) ← match request.getObjValAs? Nat "module" with
    | .ok index => pure (opened.imported.env, opened.imported.env.header.moduleData[index]!.constants)
    | .error _ => pure (withoutExports opened.final.env, localConstants opened.final.env)
  let theorems := constants.filter fun info =>
    isTheorem env info && !(privateToUserName info.name).isInternalDetail &&
      !Linter.isDeprecated env info.name && !isReservedName env info.name
  let (rows, table, _) := (theorems.mapM (theoremRow env)).run (#[], {})
  return Json.mkObj [("theorems", toJson rows), ("symbols", namesJson table)]

def occursIn (pattern formula : Expr) : MetaM Bool := withoutModifyingMCtx do
  if pattern.getAppFn.isMVar then return false
  return (← kabstract formula pattern).hasLooseBVars

def followsFromHypothesis (arguments : Array Expr) : MetaM Bool := do
  let facts ← (← getPropHyps).mapM (·.getType)
  arguments.anyM fun argument => do
    let premise ← instantiateMVars (← inferType argument)
    pure (!premise.getAppFn.isMVar) <&&> isProp premise <&&> pure (← isClass? premise).isNone <&&>
      facts.anyM fun fact => withoutModifyingMCtx (withReducible (isDefEq premise fact))

/-- Letters: `a` its conclusion unifies with the target; `r`, `l` it rewrites the target rightwards,
leftwards; `h` it rewrites a hypothesis; `f` one of its premises is a hypothesis; `s` simp has it. -/
def fitOf (goal : MVarId) (info : ConstantInfo) : MetaM String := withoutModifyingMCtx do
  let target ← instantiateMVars (← goal.getType)
  let type ← inferType (← mkConstWithFreshMVarLevels info.name)
  let (arguments, _, conclusion) ← forallMetaTelescope type
  let mut fit := if (← getSimpTheorems).isLemma (.decl info.name) then "s" else ""
  if ← withoutModifyingMCtx (withReducibleAndInstances (isDefEq conclusion target)) then
    fit := fit.push 'a'
  if ← followsFromHypothesis arguments then fit := fit.push 'f'
  if let some (left, right) := sidesOf conclusion.cleanupAnnotations then
    withReducibleAndInstances do
      let mut fit := fit
      if ← occursIn left target then fit := fit.push 'r'
      if ← occursIn right target then fit := fit.push 'l'
      for hypothesis in ← getPropHyps do
        if ← occursIn left (← instantiateMVars (← hypothesis.getType)) then return fit.push 'h'
      return fit
  else return fit

/-- For each name, how to write it here and how it fits; null if it is not in scope. -/
def fitTheorems (request : Json) (cancel : IO.CancelToken) : IO Json := do
  let names ← field (Array String) request "names"
  atGoal request cancel fun goal => do
    let fits ← names.mapM fun name => do
      let some info ← findConstant? name | return Json.null
      let fit ← tryCatchRuntimeEx (fitOf goal info) fun _ => pure ""
      let spelling ← unresolveNameGlobalAvoidingLocals info.name
      return toJson #[shownName spelling.eraseMacroScopes, fit]
    return Json.mkObj [("fits", toJson fits)]

/-- The printed types of constants, as seen from the end of the open file. -/
def showTypes (request : Json) : IO Json := do
  let opened ← openDocument
  let names ← field (Array String) request "names"
  let types : MetaM (Array (Option String)) := names.mapM fun name => do
    (← findConstant? name).mapM (oneLine ·.type)
  let (types, _) ← types.run'.toIO { fileName := opened.fileName, fileMap := default }
    { env := withoutExports opened.final.env }
  return Json.mkObj [("types", toJson types)]

end Driver
