import Driver.Base.Proof
import Driver.Compat

/-! What a goal and the constants in it look like. -/

open Lean Elab Meta

namespace Driver

/-- The constants of `e`, without instances, which differ between equal terms. -/
partial def symbols (env : Environment) (e : Expr) : Array Name :=
  (visit e |>.run (#[], {})).2.1
where
  visit (e : Expr) : StateM (Array Name × Std.HashSet Expr) Unit := do
    if (← get).2.contains e then return
    modify fun (found, seen) => (found, seen.insert e)
    match e with
    | .const name _ =>
      unless namesInstance env name do
        modify fun (found, seen) => (if found.contains name then found else found.push name, seen)
    | .app .. =>
      unless e.getAppFn.constName?.any (namesInstance env) do
        visit e.getAppFn
        e.getAppArgs.forM visit
    | .forallE _ domain body _ | .lam _ domain body _ => visit domain; visit body
    | .letE _ _ value body _ => visit value; visit body
    | .mdata _ inner | .proj _ _ inner => visit inner
    | _ => pure ()

def namesJson (names : Array Name) : Json := toJson (names.map shownName)

def headName (e : Expr) : String :=
  let e := e.cleanupAnnotations.headBeta
  if e.isForall then "∀" else (e.getAppFn.constName?.map shownName).getD ""

def oneLine (e : Expr) : MetaM String := return (← ppExpr e).pretty (width := 100000)

def formulaJson (e : Expr) : MetaM (List (String × Json)) := do
  let conclusion := e.cleanupAnnotations.getForallBody.cleanupAnnotations
  let sides := match conclusion.eq? with
    | some (type, left, right) => #[type, left, right].map headName
    | none => #[]
  return [("head", toJson (headName e)), ("conclusion", toJson (headName conclusion)),
    ("sides", toJson sides), ("symbols", namesJson (symbols (← getEnv) e))]

/-- The terms that `e` branches on: conditions of `if` and discriminants of `match`. -/
def branchedOn (e : Expr) : MetaM (Array Expr) := do
  let env ← getEnv
  let found ← IO.mkRef (#[] : Array Expr)
  e.forEach fun term => do
    let inspected :=
      if term.isAppOfArity ``ite 5 || term.isAppOfArity ``dite 5 || term.isAppOfArity ``cond 4 then
        #[term.getArg! 1]
      else if let some matcher := isMatcherAppCore? env term then
        term.getAppArgs.extract matcher.getFirstDiscrPos (matcher.getFirstDiscrPos + matcher.numDiscrs)
      else #[]
    for term in inspected do
      unless term.hasLooseBVars || (← found.get).contains term do found.modify (·.push term)
  return (← found.get).take 6

def scrutinees (e : Expr) : MetaM (Array Json) := do
  (← branchedOn e).mapM fun term => do
    return Json.mkObj [("text", toJson (← oneLine term)), ("is_prop", toJson (← isProp term)),
      ("type", toJson (headName (← whnfR (← inferType term))))]

/-- Small terms of the goal that could be the witness of an existential target. -/
def witnesses (target : Expr) : MetaM (Array String) := do
  let_expr Exists type _ := ← whnfD target | return #[]
  if ← isProp type then return #[]
  let found ← IO.mkRef (#[] : Array Expr)
  let facts ← (← getPropHyps).mapM fun fact => do instantiateMVars (← fact.getType)
  for formula in #[target] ++ facts.reverse do
    formula.forEach fun term => do
      if term.isApp && !term.hasLooseBVars && !term.hasMVar && (← found.get).size < 8 then
        if !(← found.get).contains term && (← withReducible (isDefEq (← inferType term) type)) then
          found.modify (·.push term)
  let mut variables := #[]
  for entry in ← getLCtx do
    if !entry.isImplementationDetail && (← withNewMCtxDepth (isDefEq entry.type type)) then
      variables := variables.push entry.toExpr
  (variables.reverse ++ (← found.get)).mapM oneLine

def describeGoal (request : Json) (cancel : IO.CancelToken) : IO Json :=
  atGoal request cancel fun goal => do
    let target ← instantiateMVars (← goal.getType)
    let context ← getLCtx
    let mut hypotheses := #[]
    for entry in context do
      if entry.isImplementationDetail then continue
      let type ← instantiateMVars entry.type
      let isProof ← isProp type
      let shadowed := (context.findFromUserName? entry.userName).any (·.fvarId != entry.fvarId)
      hypotheses := hypotheses.push <| Json.mkObj <| (← formulaJson type) ++ [
        ("name", toJson entry.userName.eraseMacroScopes.toString),
        ("hidden", toJson (entry.userName.hasMacroScopes || shadowed)),
        ("is_proof", toJson isProof), ("is_type", toJson type.getForallBody.isSort),
        ("is_instance", toJson (← isClass? type).isSome),
        ("in_target", toJson (target.containsFVar entry.fvarId)),
        ("reduced", toJson (headName (← whnfD type))),
        ("type", toJson (← if isProof then pure "" else oneLine type))]
    let binders ← forallTelescope target fun variables _ => variables.mapM fun bound => do
      let entry ← bound.fvarId!.getDecl
      let name := if entry.userName.hasMacroScopes then "" else entry.userName.toString
      return Json.mkObj [("name", toJson name), ("is_proof", toJson (← isProp entry.type)),
        ("type", toJson (headName entry.type))]
    return Json.mkObj [("hypotheses", toJson hypotheses), ("binders", toJson binders),
      ("target", Json.mkObj (← formulaJson target)), ("is_prop", toJson (← isProp target)),
      ("reduced", toJson (headName (← whnfD target))), ("scrutinees", toJson (← scrutinees target)),
      ("witnesses", toJson (← witnesses target))]

/-- The constant that a shown name stands for here, be it private or not. -/
def findConstant? (shown : String) : CoreM (Option ConstantInfo) := do
  let env ← getEnv
  let name := shown.toName
  if let some info := env.find? name <|> env.find? (mkPrivateName env name) then return info
  let resolved := (← resolveGlobalName (`_root_ ++ name)).find? (·.2.isEmpty)
  return resolved.bind (env.find? ·.1)

def constructorJson (name : Name) : MetaM Json := do
  let info ← getConstInfoCtor name
  forallTelescope info.type fun arguments _ => do
    let fields ← (arguments.extract info.numParams).mapM fun argument => do
      let entry ← argument.fvarId!.getDecl
      let name := if entry.userName.hasMacroScopes then "" else entry.userName.toString
      return Json.mkObj [("name", toJson name), ("is_proof", toJson (← isProp entry.type)),
        ("type", toJson (headName entry.type.getForallBody)),
        ("explicit", toJson entry.binderInfo.isExplicit)]
    return Json.mkObj [("name", toJson name.getString!), ("fields", toJson fields)]

def constantJson (info : ConstantInfo) : MetaM Json := do
  let env ← getEnv
  let name := info.name
  let kind ←
    if info matches .inductInfo _ then pure (if isClass env name then "class" else "inductive")
    else if info matches .ctorInfo _ then pure "constructor"
    else if ← isProp info.type then pure "theorem"
    else if ← isMatcher name then pure "matcher"
    else if env.isProjectionFn name then pure "projection"
    else pure (if info matches .defnInfo _ then "definition" else "opaque")
  let constructors ← match info with
    | .inductInfo type => type.ctors.mapM constructorJson
    | _ => pure []
  let isPredicate := info.type.getForallBody.isProp
  let body ← match info with
    | .inductInfo type => (if isPredicate then type.ctors else []).toArray.flatMapM fun rule =>
      return symbols env (← getConstInfo rule).type
    | .defnInfo { value, all, .. } =>
      pure (if kind == "definition" then symbols env value ++ (all.erase name).toArray else #[])
    | _ => pure #[]
  let spelling ← unresolveNameGlobalAvoidingLocals name
  return Json.mkObj [("name", toJson (shownName name)), ("kind", toJson kind),
    ("spelling", toJson (shownName spelling.eraseMacroScopes)),
    ("module", toJson (((env.getModuleIdxFor? name).map (env.header.moduleNames[·.toNat]!.toString)).getD "")),
    ("recursive", toJson (← isRecursiveDefinition name)),
    ("is_predicate", toJson isPredicate), ("constructors", toJson constructors),
    ("deprecated", toJson (Linter.isDeprecated env name)), ("body", namesJson body)]

/-- `names` are full names; `identifiers` are resolved as if written at the state. -/
def describeConstants (request : Json) (cancel : IO.CancelToken) : IO Json := do
  let names ← field (Array String) request "names"
  let identifiers ← field (Array String) request "identifiers"
  atGoal request cancel fun _ => do
    let resolve (identifier : String) : MetaM (Option ConstantInfo) := do
      let found ← resolveGlobalName identifier.toName
      return (found.head?.map (·.1)).bind (← getEnv).find?
    let found := (← names.mapM (findConstant? ·)) ++ (← identifiers.mapM (resolve ·))
    return Json.mkObj [("constants", toJson (← found.mapM (·.mapM (constantJson ·))))]

end Driver
