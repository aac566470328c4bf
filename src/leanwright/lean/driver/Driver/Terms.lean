import Driver.Claim

/-! A goal as first-order terms. A symbol is a term with places for its arguments, such as
`§0 + §1`; it comes with that template, its sorts and its code. -/

open Lean Elab Meta

namespace Driver.Terms

open Code

structure Setting where
  /-- The type variables and instances, which every symbol may mention. -/
  parameters : Array Expr
  /-- Puts concrete types and instances in their place. -/
  concrete : Expr → Expr
  known : Std.HashSet Nat

abbrev ViewM := ReaderT Setting (StateRefT (Std.HashMap Nat Json) MetaM)

/-- Describes `e` once. Its key is the same in every goal that names the parameters alike.
Only `arity` tells `§0 * §1` from `fun x => §0 * x`. -/
def register (e : Expr) (arity : Nat) (description : ViewM Json) : ViewM Json := do
  let { parameters, known, .. } ← read
  if e.hasAnyFVar (fun id => !parameters.contains (.fvar id)) then throwError "`{e}` depends on a value"
  let names ← parameters.mapM fun parameter => return mkConst (← parameter.fvarId!.getUserName)
  let named := e.replaceFVars parameters names
  let key := (hash (named.dbgToString, arity) >>> 12).toNat
  unless known.contains key || (← get).contains key do
    let described ← description
    modify (·.insert key described)
  return toJson key

/-- Binder names would otherwise tell equal symbols apart. -/
def anonymous (e : Expr) : CoreM Expr :=
  Core.transform e (post := fun
    | .lam _ type body info => return .done (.lam `x type body info)
    | .forallE _ type body info => return .done (.forallE `x type body info)
    | .mdata _ inner => return .done inner
    | other => return .done other)

def sort (type : Expr) : ViewM Json := do
  let type ← anonymous (← instantiateMVars type).cleanupAnnotations.headBeta
  register type 0 do
    return Json.mkObj [("text", toJson (← oneLine type)), ("code", ← code ((← read).concrete type))]

def symbol (function : Expr) (arity : Nat) : ViewM Json := do
  let function ← instantiateMVars function
  let named ← anonymous function
  register named arity <| lambdaBoundedTelescope function arity fun places body => do
    let mut context ← getLCtx
    for place in places, index in [:arity] do
      context := context.setUserName place.fvarId! (.mkSimple s!"place_{index}_")
    let head := body.getAppFn.constName?
    return Json.mkObj [
      ("template", toJson (← withLCtx context (← getLocalInstances) (oneLine body))),
      ("head", toJson (headName body)), ("name", (head.map nameJson).getD .null),
      ("is_generic", toJson body.isApp),
      ("is_constructor", toJson (← isConstructorApp body)),
      ("arguments", toJson (← places.mapM fun place => do sort (← inferType place))),
      ("positions", toJson (places.map (body.getAppArgs.idxOf? ·))),
      ("result", ← sort (← inferType body)), ("code", ← code ((← read).concrete function))]

/-- The positions of the arguments that any term of the same type could replace. -/
def freePositions (e : Expr) : MetaM (Array Nat) := do
  if !e.isApp || (← isMatcherApp e) then return #[]
  let info ← getFunInfoNArgs e.getAppFn e.getAppNumArgs
  (Array.range info.paramInfo.size).filterM fun index => do
    let parameter := info.paramInfo[index]!
    let argument := e.getArg! index
    pure (parameter.isExplicit && !parameter.hasFwdDeps && !parameter.isProp) <&&>
      (isProp argument <||> not <$> isTypeFormer argument)

partial def term (e : Expr) : ViewM Json := withIncRecDepth do
  let e := e.consumeMData.headBeta
  if let .fvar id := e then
    return node "variable" #[toJson (← id.getUserName).toString, ← sort (← id.getType)]
  if let .forallE name domain body _ := e then
    if (← isProp domain) && !body.hasLooseBVars then
      return node "implies" #[← term domain, ← term body]
    let name := (← getLCtx).getUnusedName name.eraseMacroScopes
    return ← withLocalDeclD name domain fun bound =>
      return node "all" #[← term bound, ← term (body.instantiate1 bound)]
  let positions ← freePositions e
  let given := positions.map (e.getArg! ·)
  let types ← given.mapM (inferType ·)
  withLocalDeclsD (types.map fun type => (`x, fun _ => pure type)) fun places => do
    let arguments := (positions.zip places).foldl (fun all (index, place) => all.set! index place)
      e.getAppArgs
    let skeleton := mkAppN e.getAppFn arguments
    let parameters := (← read).parameters
    let others := (collectFVars {} skeleton).fvarIds.map Expr.fvar |>.filter fun found =>
      !places.contains found && !parameters.contains found
    let key ← symbol (← mkLambdaFVars (others ++ places) skeleton) (others.size + places.size)
    return node "apply" #[key, toJson (← (others ++ given).mapM term)]

def termOrNull (e : Expr) : ViewM Json := do
  try term (← instantiateMVars e) catch _ => return .null

def setting (chosen : Expr) (known : Array Nat) : MetaM Setting := do
  let whole ← instantiateMVars (← mkForallFVars (← visibleContext) (mkConst ``True))
  let names := (collectLevelParams {} whole).params.toList
  let levels := names.map (lowestLevel whole)
  let (parameters, values) ← (← visibleContext).foldlM (init := (#[], #[]))
    fun (parameters, values) bound => do
      let type := (← instantiateMVars (← inferType bound)).replaceFVars parameters values
      let type := type.instantiateLevelParams names levels
      let some value ← withLCtx (← getLCtx) {} (forcedValue? type.cleanupAnnotations chosen)
        | return (parameters, values)
      return (parameters.push bound, values.push value)
  return { parameters := parameters, known := .ofArray known
           concrete := (·.replaceFVars parameters values |>.instantiateLevelParams names levels) }

def entryJson (bound : Expr) : ViewM Json := do
  let entry ← bound.fvarId!.getDecl
  let shadowed := ((← getLCtx).findFromUserName? entry.userName).any (·.fvarId != entry.fvarId)
  let described ←
    if (← read).parameters.contains bound then
      pure [("parameter", toJson (← oneLine entry.type)),
        ("is_instance", toJson (← isClass? entry.type).isSome)]
    else if ← isProp entry.type then pure [("states", ← termOrNull entry.type)]
    else pure [("variable", ← termOrNull bound)]
  return Json.mkObj <| described ++ [("name", toJson entry.userName.eraseMacroScopes.toString),
    ("hidden", toJson (entry.userName.hasMacroScopes || shadowed))]

end Terms

open Terms in
/-- `known` lists the keys of the sorts and symbols that need no description. -/
def goalTerms (request : Json) (cancel : IO.CancelToken) : IO Json := do
  let (chosen, known) := (← field String request "type", ← field (Array Nat) request "known")
  atGoal request cancel fun goal => do
    let view : ViewM (List (String × Json)) := do
      let context ← visibleContext
      let target ← instantiateMVars (← goal.getType)
      let branches (e : Expr) : ViewM Json := do
        return toJson (← (← branchedOn (← instantiateMVars e)).mapM termOrNull)
      return [("context", toJson (← context.mapM entryJson)), ("target", ← termOrNull target),
        ("branches", ← branches target),
        ("context_branches", toJson (← context.mapM fun bound => do branches (← inferType bound)))]
    let (reply, described) ← (view.run (← setting (← closedTerm chosen) known)).run {}
    return Json.mkObj (("described", toJson described.toArray) :: reply)

end Driver
