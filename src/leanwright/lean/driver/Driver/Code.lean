import Driver.Goal

/-! Terms as untyped code, for evaluation outside Lean. A proposition becomes its truth value, a
type its description, and a proof nothing. What cannot be translated fails only if it is reached. -/

open Lean Meta

namespace Driver.Code

def node (tag : String) (parts : Array Json := #[]) : Json := .arr (#[toJson tag] ++ parts)

def variableId (e : Expr) : Json := toJson e.fvarId!.name.toString

/-- Keeps macro scopes and private prefixes, which `toString` and `toName` would lose. -/
def nameJson (name : Name) : Json :=
  toJson <| name.components.map fun
    | .num _ number => toJson number
    | component => toJson component.getString!

def nameOf (parts : Array Json) : Name :=
  parts.foldl (init := .anonymous) fun name part =>
    match part with
    | .str text => .str name text
    | number => .num name (number.getNat?.toOption.getD 0)

/-- Whether equal values of this type are built alike, so that no instance is needed to compare. -/
partial def isPlain (type : Expr) (seen : List Expr := []) : MetaM Bool := do
  let type ← whnfD type
  if type.isFVar || seen.contains type then return true
  if seen.length > 12 then return false
  matchConstInduct type.getAppFn (fun _ => pure false) fun info levels =>
    info.ctors.allM fun name => do
      let applied := mkAppN (mkConst name levels) (type.getAppArgs.extract 0 info.numParams)
      forallTelescope (← inferType applied) fun fields _ => fields.allM fun field =>
        isProof field <||> do isPlain (← inferType field) (type :: seen)

/-- These must not evaluate all their arguments. -/
def isInlined (name : Name) : MetaM Bool := do
  let env ← getEnv
  return isAuxRecursor env name || isPartialCases env name || isMatcherCore env name ||
    Compiler.hasMacroInlineAttribute env name

mutual

partial def code (e : Expr) : MetaM Json := withIncRecDepth do
  try
    let e := e.consumeMData.headBeta
    if ← isProof e then return node "erased"
    match e with
    | .letE name type value body _ =>
      if ← isProof value <||> isTypeFormer value then return ← code (body.instantiate1 value)
      withLetDecl name type value fun bound =>
        return node "let" #[variableId bound, ← code value, ← code (body.instantiate1 bound)]
    | .lam .. => expanded e
    | .lit (.natVal number) => return node "number" #[toJson (toString number)]
    | .lit (.strVal text) => return node "text" #[toJson text]
    | .proj type index inner => return node "field" #[nameJson type, toJson index, ← code inner]
    | _ =>
      match ← whnfD (← inferType e) with
      | .sort level => if level.isAlwaysZero then truth e else describe e
      | _ => application e
  catch exception => return node "unknown" #[toJson (← exception.toMessageData.toString)]

partial def expanded (function : Expr) : MetaM Json := do
  forallBoundedTelescope (← inferType function) (some 1) fun bound _ => do
    let some argument := bound[0]? | throwError "not a function"
    return node "function" #[variableId argument, ← code (function.beta bound)]

partial def describe (type : Expr) : MetaM Json := do
  match ← whnfD type with
  | .sort .zero => return node "type" #[nameJson `Prop, toJson (#[] : Array Json)]
  | .forallE _ domain body _ =>
    if body.hasLooseBVars then throwError "a dependent function type"
    return node "type" #[nameJson `Function, toJson #[← code domain, ← code body]]
  | type =>
    if type.isFVar then return node "variable" #[variableId type]
    if type.isAppOfArity ``Quot 2 then
      return node "type" #[nameJson ``Quot, toJson #[← code type.appFn!.appArg!]]
    matchConstInduct type.getAppFn (fun _ => throwError "`{type}` is no inductive type") fun info _ =>
      return node "type" #[nameJson info.name, toJson (← type.getAppArgs.mapM code)]

partial def quantified (tag : String) (domain predicate : Expr) : MetaM Json :=
  withLocalDeclD `x domain fun bound => do
    let body ← code (predicate.beta #[bound])
    if ← isProp domain then
      return node (if tag == "all" then "implies" else "and") #[← code domain, body]
    return node tag #[variableId bound, ← code domain, body]

partial def truth (e : Expr) : MetaM Json := do
  match_expr e with
  | True => return node "construct" #[nameJson ``Bool, toJson 1, .arr #[]]
  | False => return node "construct" #[nameJson ``Bool, toJson 0, .arr #[]]
  | And left right => return node "and" #[← code left, ← code right]
  | Or left right => return node "or" #[← code left, ← code right]
  | Iff left right => return node "equal" #[← code left, ← code right]
  | Not inner => return node "not" #[← code inner]
  | Ne _ left right => return node "not" #[← code (← mkEq left right)]
  | Eq type left right =>
    if type.isProp || (← isPlain type) then return node "equal" #[← code left, ← code right]
    if (← whnfD type).isForall then
      return ← forallBoundedTelescope type (some 1) fun bound _ => do
        code (← mkForallFVars bound (← mkEq (left.beta bound) (right.beta bound)))
  | _ => pure ()
  if e.getAppFn.isFVar then return ← application e
  if let .some decision ← trySynthInstance (mkApp (mkConst ``Decidable) e) then
    unless (decision.getUsedConstants.any (`Classical).isPrefixOf) do return ← code decision
  if let .forallE name domain body info := e then
    return ← quantified "all" domain (.lam name domain body info)
  if e.isAppOfArity ``Exists 2 then return ← quantified "any" e.appFn!.appArg! e.appArg!
  -- Only here are the instances known by which the definition's body can be decided.
  if (e.getAppFn.constName?.bind (recursiveBody? (← getEnv))).isNone then
    if let some unfolded ← unfoldDefinition? e then return ← code unfolded
  application e

/-- Only a proposition can depend on its types and predicates. -/
partial def arguments (e : Expr) (given : Array Expr) : MetaM (Array Json) := do
  let keepsTypes ← isTypeFormer e
  given.mapM fun argument => do
    if !keepsTypes && (← isTypeFormer argument) then return node "erased" else code argument

partial def applied (e : Expr) (function : Json) (given : Array Expr) : MetaM Json :=
  return (← arguments e given).foldl (node "apply" #[·, ·]) function

partial def application (e : Expr) : MetaM Json := do
  let given := e.getAppArgs
  if e.getAppFn.isMData || e.getAppFn.isLambda then
    return ← code (e.getAppFn.consumeMData.beta given)
  let .const name levels := e.getAppFn
    | if e.getAppFn.isMVar then throwError "an unknown term"
      applied e (← if e.getAppFn.isFVar then pure (node "variable" #[variableId e.getAppFn])
        else code e.getAppFn) given
  if let some unfolded ← unfoldProjInst? e then return ← code unfolded
  let info ← getConstInfo name
  let arity := match info with
    | .recInfo recursor => recursor.getMajorIdx + 1
    | _ => arityOf info.type
  if given.size < arity then return ← expanded e
  if info.hasValue && (← isInlined name) then
    return ← code ((info.instantiateValueLevelParams! levels).beta given)
  match info with
  | .recInfo recursor => branches recursor levels given
  | .ctorInfo constructor =>
    return node "construct" #[nameJson constructor.induct, toJson constructor.cidx,
      toJson (← arguments e (given.extract constructor.numParams))]
  | .inductInfo _ => throwError "`{name}` has no decision procedure"
  | _ =>
    let call := node "call" #[nameJson name, toJson (← arguments e (given.extract 0 arity))]
    applied e call (given.extract arity)

/-- A recursor serves as a case split. Using its induction hypothesis is not translated. -/
partial def branches (recursor : RecursorVal) (levels : List Level) (given : Array Expr) :
    MetaM Json := do
  let env ← getEnv
  let major := given[recursor.getMajorIdx]!
  let arms ← recursor.rules.mapM fun rule => do
    let body := (rule.rhs.instantiateLevelParams recursor.levelParams levels).replace fun term =>
      if term.constName?.any (isRecCore env) then some (mkConst `recursion) else none
    lambdaBoundedTelescope (body.beta (given.extract 0 recursor.getFirstIndexIdx)) rule.nfields
      fun fields arm => do
        let extra := given.extract (recursor.getMajorIdx + 1)
        return Json.arr #[toJson (fields.map variableId), ← code (arm.headBeta.beta extra)]
  return node "case" #[nameJson recursor.getMajorInduct, ← code major, toJson arms]

end

def definitionJson (info : ConstantInfo) : MetaM Json := do
  let written := recursiveBody? (← getEnv) info.name
  let some value := written <|> info.value? | return Json.mkObj []
  forallBoundedTelescope info.type (arityOf info.type) fun parameters _ =>
    return Json.mkObj [("parameters", toJson (parameters.map variableId)),
      ("body", ← code (value.beta parameters)), ("recursive", toJson written.isSome)]

def datatypeJson (info : InductiveVal) : MetaM Json := do
  let constructors ← info.ctors.mapM fun name => do
    forallTelescope (← getConstInfo name).type fun bound result => do
      let fields ← (bound.extract info.numParams).mapM fun field => do
        let entry ← field.fvarId!.getDecl
        return Json.mkObj [("id", variableId field), ("is_proof", toJson (← isProp entry.type)),
          ("explicit", toJson entry.binderInfo.isExplicit), ("code", ← code entry.type),
          ("name", toJson (if entry.userName.hasMacroScopes then "" else entry.userName.toString))]
      return Json.mkObj [("name", toJson (Name.mkSimple name.getString!).toString),
        ("spelling", toJson (shownName (← unresolveNameGlobal name))),
        ("parameters", toJson ((bound.extract 0 info.numParams).map variableId)),
        ("indices", toJson (← (result.getAppArgs.extract info.numParams).mapM code)),
        ("fields", toJson fields)]
  return Json.mkObj [("constructors", toJson constructors),
    ("spelling", toJson (shownName (← unresolveNameGlobal info.name))),
    ("is_structure", toJson (isStructure (← getEnv) info.name))]

end Code

/-- The code of a definition, or the constructors of an inductive type. -/
def constantCode (request : Json) (cancel : IO.CancelToken) : IO Json := do
  let name := Code.nameOf (← field (Array Json) request "name")
  atGoal request cancel fun _ => withLCtx {} {} do
    match ← getConstInfo name with
    | .inductInfo info => Code.datatypeJson info
    | info => Code.definitionJson info

end Driver
